-- One row per country, and one with none for them all. A parcel is due once it is delivered or overdue.
SELECT
    country,
    count(CASE WHEN delivery_days > $promise_days OR days_open > $promise_days THEN 1 END) AS late,
    ratio(
        count(CASE WHEN delivery_days <= $promise_days THEN 1 END),
        count(CASE WHEN delivery_days IS NOT NULL OR days_open > $promise_days THEN 1 END)
    ) AS kept_share
FROM chosen_shipments
GROUP BY ROLLUP (country)
ORDER BY country NULLS FIRST
