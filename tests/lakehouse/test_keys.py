from pyspark.sql import functions as F

from retail_lake.lakehouse.frames.keys import dimension_key, fact_key


def test_nulls_and_field_boundaries_stay_apart(engine):
    pairs = [(None, "a"), ("a", None), ("", "a"), ("-", "a"), ("ab", "c"), ("a", "bc"), ("a|1:b", None), ("a", "b")]
    parts = F.col("x"), F.col("y")
    keys = engine.createDataFrame(pairs, "x string, y string").select(dimension_key(*parts), fact_key(*parts)).collect()
    assert len({key[0] for key in keys}) == len({key[1] for key in keys}) == len(pairs)
