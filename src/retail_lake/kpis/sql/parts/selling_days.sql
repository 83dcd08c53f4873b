-- The days that a rate of sale is taken over: the last 30 up to the last chosen day, as far as the data reaches.
WITH known AS (
    SELECT d.date_key, d.date FROM dim_date AS d JOIN data_span AS s ON d.date BETWEEN s.first_day AND s.today
    WHERE d.date_key <= $last_key
)
SELECT date_key, date FROM known ORDER BY date_key DESC LIMIT 30
