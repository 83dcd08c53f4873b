-- One row per store that a sale or a list names, with the days between which it traded.
-- Those are the list's, or else of its first and last sale. A listed store with only an opening date is still open.
WITH by_feed AS (
    SELECT
        upper(store) AS store_id,
        min(store) AS store,
        min(CASE WHEN NOT is_return THEN sold_at END) AS first_sale,
        max(CASE WHEN NOT is_return THEN sold_at END) AS last_sale,
        min(min(sold_at)) OVER (PARTITION BY feed) AS feed_starts
    FROM fact_sales
    GROUP BY upper(store), feed
),
sold AS (
    SELECT
        store_id,
        min(store) AS store,
        CAST(min(first_sale) AS DATE) AS first_sale,
        CAST(max(last_sale) AS DATE) AS last_sale,
        CAST(min(feed_starts) AS DATE) AS feed_starts
    FROM by_feed
    GROUP BY store_id
)
SELECT
    coalesce(s.store_id, n.store_id) AS store_id,
    coalesce(s.store, n.store_id) AS store,
    coalesce(n.name, s.store) AS name,
    coalesce(n.region, 'Unknown') AS region,
    -- Before its feed starts the lake knows nothing of it, however long it had been open.
    greatest(coalesce(n.opened_on, s.first_sale), s.feed_starts) AS opens,
    CASE WHEN n.opened_on IS NOT NULL OR n.closed_on IS NOT NULL THEN n.closed_on ELSE s.last_sale END AS closes,
    n.opened_on, n.closed_on,
    s.store_id IS NOT NULL AS has_sales
FROM sold AS s
FULL JOIN store_names AS n ON n.store_id = s.store_id
