-- The stores with sales and no budget in the chosen days, if those have a budget that is all by store.
SELECT name
FROM (SELECT *, count(budget) OVER () AS budgeted, count(CASE WHEN store_id = 'UNKNOWN' THEN budget END) OVER () AS unplaced FROM trading_of_stores) AS stores
WHERE budgeted > 0 AND unplaced = 0 AND budget IS NULL AND orders > 0
