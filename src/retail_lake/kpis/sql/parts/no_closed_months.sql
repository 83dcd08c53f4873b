-- Stands in for closed_months in a lake that has never closed one.
SELECT CAST(NULL AS VARCHAR) AS month, CAST(NULL AS BIGINT) AS closing_id, CAST(NULL AS BIGINT) AS run_id,
    CAST(NULL AS BIGINT) AS through_load, CAST(NULL AS TIMESTAMP) AS closed_at
WHERE false
