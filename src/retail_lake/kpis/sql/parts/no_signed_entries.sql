-- Stands in for signed_entries in a lake that has never closed a month.
SELECT CAST(NULL AS VARCHAR) AS booked_in, CAST(NULL AS VARCHAR) AS month, CAST(NULL AS VARCHAR) AS feed,
    CAST(NULL AS VARCHAR) AS invoice_id, CAST(NULL AS VARCHAR) AS scope, CAST(NULL AS DECIMAL(28, 4)) AS before,
    CAST(NULL AS DECIMAL(28, 4)) AS after, CAST(NULL AS DECIMAL(28, 4)) AS amount_change,
    CAST(NULL AS BIGINT) AS withdrawn_change, CAST(NULL AS VARCHAR) AS cause, CAST(NULL AS VARCHAR) AS source
WHERE false
