-- One row per feed. Each figure is counted in its own table; a catalogue's gold rows are its products in the dimension.
WITH placed AS (
    SELECT feed, 'bronze' AS place, count(*) AS lines FROM landed_rows GROUP BY feed
    UNION ALL SELECT feed, place, lines FROM placed_rows
    UNION ALL SELECT feed, 'duplicates', count(*) FROM silver.duplicates GROUP BY feed
    UNION ALL SELECT feed, 'rejected', count(*) FROM silver.rejects GROUP BY feed
    UNION ALL SELECT feed, 'gold', count(*) FROM silver.products WHERE product_id IN (SELECT product_id FROM dim_product) GROUP BY feed
)
SELECT
    feed,
    max(IF(place = 'bronze', lines, 0)) AS bronze,
    max(IF(place = 'duplicates', lines, 0)) AS duplicates,
    max(IF(place = 'rejected', lines, 0)) AS rejected,
    max(IF(place = 'silver', lines, 0)) AS silver,
    max(IF(place = 'gold', lines, 0)) AS gold
FROM placed
GROUP BY feed
ORDER BY bronze DESC, feed
