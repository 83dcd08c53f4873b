-- The stock movements of the chosen store or region. A location is a store's if it has the store's id.
SELECT product_key, warehouse_code AS location, date_key, quantity_change
FROM stock_movements
WHERE ($store IS NULL OR upper(warehouse_code) = upper($store))
    AND ($region IS NULL OR upper(warehouse_code) IN (SELECT store_id FROM store_spans WHERE region = $region))
