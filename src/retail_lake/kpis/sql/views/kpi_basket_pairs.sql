-- One row per pair of products that share at least two orders, and one order in a thousand. The surest lift is first.
SELECT product_id, name, with_product_id, with_name, orders, support, confidence, reverse_confidence, lift
FROM basket_pairs
ORDER BY sure_lift DESC, orders DESC, lift DESC, product_id, with_product_id
