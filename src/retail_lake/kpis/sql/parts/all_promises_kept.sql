-- One row, also where Spark rolls no shipments up into none.
SELECT coalesce(max(late), 0) AS late, max(kept_share) AS kept_share FROM kpi_promises_kept WHERE country IS NULL
