-- One row per invoice that has moved since its month was signed, and per month in which that is booked.
SELECT month, feed, invoice_id, scope, before, after, after - before AS adjustment, booked_in, cause, source
FROM (SELECT * FROM signed_entries WHERE booked_in != month UNION ALL SELECT * FROM open_adjustments) AS entries
ORDER BY booked_in, month, feed, invoice_id, scope
