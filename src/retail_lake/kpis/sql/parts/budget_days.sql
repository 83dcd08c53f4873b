-- The budget, by day, store and category.
SELECT date_key, store, category, budget
FROM fact_budget
