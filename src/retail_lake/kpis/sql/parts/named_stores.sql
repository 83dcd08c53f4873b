-- kpi_stores, with each store's name.
SELECT s.*, coalesce(n.name, s.store) AS name
FROM kpi_stores AS s
LEFT JOIN store_names AS n ON n.store_id = upper(s.store)
