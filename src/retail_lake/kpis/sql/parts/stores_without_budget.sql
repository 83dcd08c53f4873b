-- The stores with sales and no budget in the chosen days, if those have a budget that is all by store.
WITH budgeted AS (
    SELECT DISTINCT store_id FROM chosen_budget JOIN trading_days USING (date_key)
)
SELECT s.name
FROM (SELECT DISTINCT upper(store) AS store_id FROM (SELECT DISTINCT store FROM chosen_sales) AS spellings) AS sold
JOIN store_spans AS s ON s.store_id = sold.store_id
JOIN (SELECT bool_and(store_id <> 'UNKNOWN') AS is_by_store FROM budgeted) AS whole ON whole.is_by_store
LEFT JOIN budgeted AS b ON b.store_id = sold.store_id
WHERE b.store_id IS NULL
