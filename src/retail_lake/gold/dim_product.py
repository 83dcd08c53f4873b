"""Products. The name is the catalogue's, else the latest movement's, else the latest sale's."""

from retail_lake.config.kinds import ADDED_TO_DIM_PRODUCT as ADDED
from retail_lake.gold.columns import PRODUCT_KEY, UNKNOWN, UNKNOWN_KEY, extra_columns, or_unknown, product_key
from retail_lake.lakehouse.graph.building import Build, Groups
from retail_lake.lakehouse.graph.declaring import table
from retail_lake.lakehouse.scratch import Found
from retail_lake.lakehouse.search import Relation
from retail_lake.lakehouse.spark import DataFrame, F, Window
from retail_lake.silver.catalogue import in_force
from retail_lake.silver.extras import carried
from retail_lake.silver.products import PRODUCTS


def _first_by(rows: DataFrame, *order: str) -> DataFrame:
    ranked = Window.partitionBy("product_id").orderBy(*[F.col(column).desc_nulls_last() for column in order])
    return rows.withColumn("_rank", F.row_number().over(ranked)).where("_rank = 1")


def _listings(products: DataFrame) -> DataFrame:
    """Each product's last word."""
    extras = [name for name in products.columns if name.startswith(carried(""))]
    return _first_by(in_force(products, ("name", "category", "unit_cost", "cost_currency", *ADDED, *extras)), "_start")


def _with_one_spelling(catalogue: DataFrame) -> DataFrame:
    """Of `Toys`, `TOYS` and `toys`, one in mixed case stands for them all."""
    category = F.col("category")
    is_one_case = (category == F.upper(category)) | (category == F.lower(category))
    spellings = Window.partitionBy(F.upper(category)).orderBy(is_one_case, category)
    return catalogue.withColumn("category", F.first(category).over(spellings))


def _latest_names(inventory: DataFrame, sales: DataFrame) -> DataFrame:
    seen = inventory.selectExpr("product_id", "item_name AS name", "moved_at AS _at", "2 AS _trust").unionByName(
        sales.selectExpr("product_id", "description AS name", "sold_at AS _at", "1 AS _trust")
    )
    names = seen.where("product_id IS NOT NULL").groupBy("product_id", "name", "_trust").agg(F.max("_at").alias("_at"))
    latest = _first_by(names.withColumn("_has_name", F.col("name").isNotNull()), "_has_name", "_trust", "_at", "name")
    return latest.selectExpr("product_id", "name AS _seen_as")


def _touched(build: Build) -> Groups | None:
    """A product that the catalogue names follows from the catalogue alone."""
    search, catalogue = build.search, build.stored("products")
    reads = build.graph["dim_product"].reads
    sources: dict[str, Relation] = {f"touched_{name}": build.touched[name] for name in reads if name in build.touched}
    if not sources:
        return None
    if is_relisted := "products" in build.touched:  # One product's spelling of a category may become the others'.
        sources["all_products"] = catalogue
    named = "SELECT product_id AS _listed FROM catalogue GROUP BY product_id HAVING count(name) = count(*)"
    ids = search.stage(
        f"""SELECT DISTINCT product_id AS _id, _listed IS NULL AS _is_unnamed
        FROM ({" UNION ALL ".join(f"SELECT product_id FROM {name}" for name in sources)}) AS ids
        LEFT JOIN ({named}) AS named ON product_id = _listed
        WHERE product_id IS NOT NULL AND (_listed IS NULL OR {is_relisted})""",
        catalogue=catalogue,
        **sources,
    )
    if not ids.count:
        return None

    def last_seen(source: str, name: str, at: str) -> Found:
        where = "_is_unnamed" if True in ids.distinct("_is_unnamed") else "false"
        sql = f"SELECT product_id, {name}, max({at}) AS {at} FROM seen JOIN ids ON product_id = _id WHERE {where}"
        return search.find(f"{sql} GROUP BY product_id, {name}", seen=build.stored(source), ids=ids)

    def pick(rows: DataFrame) -> DataFrame:
        return rows.join(ids.rows.selectExpr("_id AS product_id"), "product_id", "left_semi")

    seen = {"inventory": ("item_name", "moved_at"), "sales": ("description", "sold_at")}
    inputs = {source: last_seen(source, *columns) for source, columns in seen.items()}
    if "stock" in reads:
        inputs["stock"] = search.find("SELECT DISTINCT product_id FROM stock", stock=build.stored("stock"))
    return Groups(pick, inputs, their_own=pick)


@table(
    key="product_key",
    by="product_id",
    touched=_touched,
    columns={
        "product_key": PRODUCT_KEY,
        **PRODUCTS.fields("product_id", "name", "category", "unit_cost", "is_deleted", *ADDED),
    },
    may_read={"stock": {}},
    passes_on="products",
)
def dim_product(
    products: DataFrame, inventory: DataFrame, sales: DataFrame, stock: DataFrame | None = None
) -> DataFrame:
    """One row per product that any feed names, as the catalogue's last entries have it. Key 0 is Unknown."""
    listed = products.transform(_listings).transform(_with_one_spelling)
    unknown = products.sparkSession.range(1).selectExpr(
        f"{UNKNOWN_KEY}L AS product_key",
        *[f"'{UNKNOWN}' AS {column}" for column in ("product_id", "name", "category")],
        "false AS is_deleted",
    )
    seen = _latest_names(inventory, sales)
    seen = seen if stock is None else seen.join(stock.select("product_id").distinct(), "product_id", "full_outer")
    known = (
        listed.withColumn("currency", F.coalesce("currency", "cost_currency"))
        .join(seen, "product_id", "full_outer")
        .select(
            *(product_key(), "product_id", F.coalesce("name", "_seen_as", F.lit(UNKNOWN)).alias("name")),
            *(or_unknown("category"), "unit_cost", F.coalesce("is_deleted", F.lit(False)).alias("is_deleted")),
            *(*ADDED, *extra_columns(products)),
        )
    )
    return known.unionByName(unknown, allowMissingColumns=True)
