"""Products: one row per product that the catalogue, a movement or a sale names."""

from retail_lake.gold.columns import UNKNOWN, UNKNOWN_KEY, or_unknown, product_key
from retail_lake.lakehouse.spark import DataFrame, F, SparkSession, Window
from retail_lake.silver.values.numbers import NUMBER


def _first_by(rows: DataFrame, *order: str) -> DataFrame:
    ranked = Window.partitionBy("product_id").orderBy(*[F.col(column).desc_nulls_last() for column in order])
    return rows.withColumn("_rank", F.row_number().over(ranked)).where("_rank = 1")


def _with_one_spelling(catalogue: DataFrame) -> DataFrame:
    """Of `Toys`, `TOYS` and `toys`, one in mixed case stands for them all."""
    category = F.col("category")
    is_one_case = (category == F.upper(category)) | (category == F.lower(category))
    spellings = Window.partitionBy(F.upper(category)).orderBy(is_one_case, category)
    return catalogue.withColumn("category", F.first(category).over(spellings))


def dim_product(
    catalogue: DataFrame, movements: DataFrame, sales: DataFrame, wanted: DataFrame | None = None
) -> DataFrame:
    """The name is the catalogue's, else the latest movement's, else the latest sale's. `wanted` limits the products."""
    # Rows that an earlier release wrote have no flag. Of two catalogues, one that still lists the product wins.
    is_listed = F.expr("NOT coalesce(is_deleted, false)" if "is_deleted" in catalogue.columns else "true")
    listed = _first_by(catalogue.withColumn("_is_listed", is_listed), "_is_listed", "load_id", "feed")
    listed = _with_one_spelling(listed).selectExpr(
        "product_id", "name", "category", "unit_cost", "NOT _is_listed AS is_deleted"
    )
    seen = movements.selectExpr("product_id", "item_name AS name", "moved_at AS _at", "2 AS _trust").unionByName(
        sales.selectExpr("product_id", "description AS name", "sold_at AS _at", "1 AS _trust")
    )
    if wanted is not None:
        listed = listed.join(wanted, "product_id", "left_semi")
        # When the catalogue names them all this is empty, and history is not read.
        unnamed = wanted.join(listed.where("name IS NOT NULL"), "product_id", "left_anti")
        seen = seen.join(unnamed, "product_id", "left_semi")
    names = seen.where("product_id IS NOT NULL").groupBy("product_id", "name", "_trust").agg(F.max("_at").alias("_at"))
    latest = _first_by(names.withColumn("_has_name", F.col("name").isNotNull()), "_has_name", "_trust", "_at", "name")
    return listed.join(latest.selectExpr("product_id", "name AS _seen_as"), "product_id", "full_outer").select(
        product_key(),
        "product_id",
        F.coalesce("name", "_seen_as", F.lit(UNKNOWN)).alias("name"),
        or_unknown("category"),
        "unit_cost",
        F.coalesce("is_deleted", F.lit(False)).alias("is_deleted"),
    )


def unknown_product(spark: SparkSession) -> DataFrame:
    return spark.range(1).selectExpr(
        f"{UNKNOWN_KEY}L AS product_key",
        *[f"'{UNKNOWN}' AS {column}" for column in ("product_id", "name", "category")],
        f"CAST(NULL AS {NUMBER}) AS unit_cost",
        "false AS is_deleted",
    )
