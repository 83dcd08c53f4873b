-- One row per store with sales, then or a year before, in chosen weeks in which it is not like for like.
SELECT s.store, s.name, l.standing, l.weeks, s.opens, s.closes, s.opened_on, s.closed_on
FROM (
    SELECT store_id, standing, count(DISTINCT week_key) AS weeks
    FROM trading_lines
    WHERE standing <> 'like_for_like' AND budget IS NULL
    GROUP BY store_id, standing
) AS l
JOIN store_spans AS s ON s.store_id = l.store_id
