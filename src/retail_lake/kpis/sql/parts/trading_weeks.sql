-- One row per fiscal week that the data reaches, with where its month and its year start, as far back as the data goes.
SELECT
    w.fiscal_year, w.fiscal_week, w.first_day, w.last_known_day AS last_day, w.last_day = w.last_known_day AS is_whole,
    d.month_starts, d.year_starts
FROM fiscal_weeks AS w
JOIN (
    SELECT
        date,
        min(date) OVER (PARTITION BY fiscal_year, fiscal_month) AS month_starts,
        min(date) OVER (PARTITION BY fiscal_year) AS year_starts
    FROM dim_date
    JOIN data_span AS s ON date BETWEEN s.first_day AND s.today
) AS d ON d.date = w.last_known_day
