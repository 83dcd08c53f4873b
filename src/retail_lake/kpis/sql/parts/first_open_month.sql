-- One row. Any earlier month is closed; while none is, the month is the empty text.
SELECT coalesce(strftime(CAST(max(month) || '-01' AS DATE) + INTERVAL 1 MONTH, '%Y-%m'), '') AS first_open,
    coalesce(max(through_load), 0) AS signed_load
FROM closed_months
