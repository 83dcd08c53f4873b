"""Papers: one row per paper that the application has ever had."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from evidentia_lake.silver.text import normalised, trimmed
from retail_lake.lakehouse.frames.keys import with_row_hash


def papers(raw: DataFrame) -> DataFrame:
    cleaned = raw.select(
        F.col("id").alias("paper_id"),
        *[trimmed(column).alias(column) for column in ("title", "source_filename")],
        *[normalised(column).alias(column) for column in ("ingest_status", "ingest_error")],
        "created_at",
        "is_deleted",
    )
    return with_row_hash(with_canonical_paper(cleaned))


def with_canonical_paper(papers: DataFrame) -> DataFrame:
    """Of the uploads of one paper, the live one with the lowest id stands for them all."""
    uploads = Window.partitionBy(F.lower("source_filename"), F.lower("title"))
    # Two papers are not the same for both lacking a title.
    can_stand = F.col("source_filename").isNotNull() & F.col("title").isNotNull() & ~F.col("is_deleted")
    canonical = F.coalesce(F.min(F.when(can_stand, F.col("paper_id"))).over(uploads), "paper_id")
    is_duplicate = ~F.col("is_deleted") & (F.col("canonical_paper_id") != F.col("paper_id"))
    return papers.withColumn("canonical_paper_id", canonical).withColumn("is_duplicate", is_duplicate)
