"""Deterministic keys: the same values give the same key on every engine and in every run."""

from retail_lake.lakehouse.spark import Column, DataFrame, F


def key_text(*parts: Column) -> Column:
    """Each part carries its length, so (NULL, 'a') and ('a', NULL), or ('ab', 'c') and ('a', 'bc'), stay apart."""
    texts = [part.cast("string") for part in parts]
    return F.concat_ws(
        "|", *[F.coalesce(F.concat(F.length(t).cast("string"), F.lit(":"), t), F.lit("-")) for t in texts]
    )


def dimension_key(*parts: Column) -> Column:
    """64 bits. Pass a time as `unix_micros`, since engines print timestamps differently."""
    return F.xxhash64(key_text(*parts))


def fact_key(*parts: Column) -> Column:
    """128 bits, as hexadecimal text."""
    return F.md5(key_text(*parts))


def with_row_hash(rows: DataFrame) -> DataFrame:
    """`row_hash` is the SHA-256 of all the other columns, so it changes exactly when one of them does."""
    parts = [F.unix_micros(name) if kind == "timestamp" else F.col(name) for name, kind in rows.dtypes]
    return rows.withColumn("row_hash", F.sha2(key_text(*parts), 256))
