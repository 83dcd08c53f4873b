-- The invoices of closed months that have moved since the last closing, each with the likeliest cause.
-- A file's line that counts comes first. One that does not count may still have taken another out.
WITH later_lines AS (
    SELECT feed, invoice_id, _scope AS scope, sold_at AS at_time, file, source_row, true AS counts
    FROM silver.sales CROSS JOIN first_open_month WHERE load_id > signed_load
    UNION ALL
    SELECT feed, group_id, NULL, occurred_at, file, source_row, false
    FROM silver.rejects CROSS JOIN first_open_month WHERE load_id > signed_load
    UNION ALL
    SELECT feed, group_id, NULL, occurred_at, file, source_row, false
    FROM silver.duplicates CROSS JOIN first_open_month WHERE load_id > signed_load AND reason != 'withdrawn'
),
counting AS (
    SELECT feed, invoice_id, scope, arg_max(file, source_row) AS file FROM later_lines WHERE counts GROUP BY 1, 2, 3
),
mentioning AS (
    SELECT feed, invoice_id, arg_max(file, source_row) AS file FROM later_lines GROUP BY 1, 2
),
-- Under `redelivery: period`, the file that took an invoice out does not name it.
covering AS (
    SELECT gone.feed, gone.group_id AS invoice_id, arg_max(days.file, days.last_row) AS file
    FROM silver.duplicates AS gone
    JOIN (
        SELECT feed, CAST(at_time AS DATE) AS on_day, arg_max(file, source_row) AS file, max(source_row) AS last_row
        FROM later_lines GROUP BY 1, 2
    ) AS days ON gone.feed = days.feed AND CAST(gone.occurred_at AS DATE) = on_day
    WHERE gone.detail = 'removed'
    GROUP BY 1, 2
),
moved AS (
    SELECT first_open AS booked_in, month, feed, invoice_id, scope, before, after, amount_change, withdrawn_change,
        rate, withdrawn_file, coalesce(counting.file, mentioning.file, covering.file) AS file,
        CASE
            WHEN counting.file IS NOT NULL THEN 'file'
            WHEN withdrawn_change > 0 THEN 'withdrawal'
            WHEN rate IS NOT NULL AND (amount_change = 0 OR before = 0) THEN 'rate'
            WHEN coalesce(mentioning.file, covering.file) IS NOT NULL THEN 'file'
            ELSE 'restated'
        END AS cause
    FROM unsigned_invoices
    LEFT JOIN counting USING (feed, invoice_id, scope)
    LEFT JOIN mentioning USING (feed, invoice_id)
    LEFT JOIN covering USING (feed, invoice_id)
    CROSS JOIN first_open_month
    WHERE month < first_open
)
SELECT booked_in, month, feed, invoice_id, scope, before, after, amount_change, withdrawn_change, cause,
    CASE cause WHEN 'file' THEN file WHEN 'withdrawal' THEN withdrawn_file WHEN 'rate' THEN rate END AS source
FROM moved
