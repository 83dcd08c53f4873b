-- One row per fiscal week that the data reaches. Last year is 364 days earlier, which restates it after a 53rd week.
SELECT
    w.fiscal_year * 100 + w.fiscal_week AS week_key, w.fiscal_year, w.fiscal_week, w.first_day, w.last_day,
    least(w.last_day, s.today) AS last_known_day,
    CAST(w.first_day - INTERVAL 364 DAY AS DATE) AS last_years_first_day,
    date_diff('day', s.first_day, w.first_day) >= 364 AS has_last_year
FROM (
    SELECT
        fiscal_year, fiscal_week,
        -- dim_date starts and ends with a calendar year, which may be in the middle of a week.
        CASE
            WHEN min(date) = min(min(date)) OVER () AND NOT $year_is_calendar_year THEN CAST(max(date) - INTERVAL 6 DAY AS DATE)
            ELSE min(date)
        END AS first_day,
        CASE
            WHEN max(date) = max(max(date)) OVER () AND NOT $year_is_calendar_year THEN CAST(min(date) + INTERVAL 6 DAY AS DATE)
            ELSE max(date)
        END AS last_day
    FROM dim_date
    GROUP BY fiscal_year, fiscal_week
) AS w
JOIN data_span AS s ON w.last_day >= s.first_day AND w.first_day <= s.today
