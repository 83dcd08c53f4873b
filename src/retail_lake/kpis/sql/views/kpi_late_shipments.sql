-- One row per shipment that was delivered after the promised days, or is undelivered after them. The slowest first.
SELECT invoice_id, shipment_id, shipped_at, city, country, coalesce(delivery_days, days_open) AS days_taken,
    delivery_days IS NOT NULL AS is_delivered
FROM chosen_shipments
WHERE coalesce(delivery_days, days_open) > $promise_days
ORDER BY days_taken DESC, shipped_at, invoice_id, shipment_id
