-- One row: whether the lake has a budget at all, and one by store or by category.
SELECT
    count(*) > 0 AS has_budget,
    coalesce(bool_or(store <> 'Unknown'), false) AS is_by_store,
    coalesce(bool_or(category <> 'Unknown'), false) AS is_by_category
FROM budget_days
