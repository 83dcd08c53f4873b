-- The months that are closed now, each with the closing that signed it.
SELECT month, closing_id, run_id, through_load, recorded_at AS closed_at
FROM (SELECT *, row_number() OVER (PARTITION BY month ORDER BY closing_id DESC) AS turn FROM ops.month_closings) AS events
WHERE turn = 1 AND action = 'closed'
