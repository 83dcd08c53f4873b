-- Each invoice, by month, whose net revenue is not what has been signed for it. In an open month that is nothing.
WITH entries AS (
    SELECT strftime(sold_at, '%Y-%m') AS month, feed, invoice_id, _scope AS scope, 0 AS before, reporting_amount AS after,
        amount AS amount_change, 0 AS was_withdrawn,
        CASE WHEN currency != $currency THEN currency || ' ' || strftime(sold_at, '%Y-%m-%d') END AS rate
    FROM silver.sales
    UNION ALL
    SELECT month, feed, invoice_id, scope, after - before, 0, -amount_change, withdrawn_change, NULL
    FROM signed_entries
),
invoices AS (
    SELECT month, feed, invoice_id, scope, CAST(sum(before) AS DECIMAL(28, 4)) AS before,
        CAST(sum(after) AS DECIMAL(28, 4)) AS after, CAST(sum(amount_change) AS DECIMAL(28, 4)) AS amount_change,
        sum(was_withdrawn) AS was_withdrawn, min(rate) AS rate
    FROM entries
    GROUP BY month, feed, invoice_id, scope
),
withdrawn AS (
    SELECT strftime(occurred_at, '%Y-%m') AS month, feed, group_id AS invoice_id, count(*) AS lines,
        arg_max(file, source_row) AS file
    FROM silver.duplicates
    WHERE reason = 'withdrawn'
    GROUP BY 1, 2, 3
)
SELECT month, feed, invoice_id, scope, before, after, amount_change, rate, withdrawn.file AS withdrawn_file,
    CAST(coalesce(withdrawn.lines, 0) - was_withdrawn AS BIGINT) AS withdrawn_change
FROM invoices LEFT JOIN withdrawn USING (month, feed, invoice_id)
WHERE before != after
