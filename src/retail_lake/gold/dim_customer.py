"""Customers, and the version of one that a fact belongs to."""

from functools import partial

from retail_lake.gold.columns import CUSTOMER_KEYS, UNKNOWN, UNKNOWN_KEY, or_unknown
from retail_lake.lakehouse.frames.joins import among
from retail_lake.lakehouse.frames.keys import dimension_key
from retail_lake.lakehouse.frames.scd2 import scd2, with_version_in_force
from retail_lake.lakehouse.graph.building import Build, Groups
from retail_lake.lakehouse.graph.declaring import table
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.tables.declaration import Flag, Table, Text, Timestamp

INSTANT = ["person_key", "sold_at"]
_VERSIONS = """SELECT 1 FROM (
    SELECT *, lead(valid_from) OVER (PARTITION BY source, customer_id ORDER BY valid_from) AS next_from
    FROM dim_customer) AS versions"""


def of_touched_people(build: Build, rows: DataFrame) -> DataFrame:
    return among(rows, build.touched["sales"].rows, "person_key")


def _touched(build: Build) -> Groups:
    pick = partial(of_touched_people, build)
    return Groups(pick, {"sales": pick}, give_others=True)


@table(
    key="customer_key",
    by="person_key",
    touched=_touched,
    columns={
        **CUSTOMER_KEYS,
        "source": Text("The namespace of customer_id."),
        "customer_id": Text("The source's id for the customer."),
        **dict.fromkeys(("city", "country"), Text("Where the customer bought from during this version.")),
        "valid_from": Timestamp("The first instant of this version."),
        "valid_to": Timestamp("The first instant of the next version; null while this is current."),
        "is_current": Flag("Whether this is the customer's latest version."),
    },
    never={
        "versions that overlap the next": f"{_VERSIONS} WHERE next_from IS NOT NULL "
        "AND (valid_to IS NULL OR valid_to > next_from)",
        "gaps between versions": f"{_VERSIONS} WHERE valid_to < next_from",
        "versions that are wrongly current, or wrongly not": f"{_VERSIONS} WHERE is_current != (next_from IS NULL) "
        "OR is_current != (valid_to IS NULL)",
    },
)
def dim_customer(sales: DataFrame) -> DataFrame:
    """One row per version of a customer; buying from another place starts a version. Key 0 is Unknown."""
    source, customer = F.col("customer_source"), F.col("customer_id")
    versions = sales.transform(scd2, ["customer_source", "customer_id"], "sold_at", ["country", "city"], nested=True)
    unknown = sales.sparkSession.range(1).selectExpr(
        *[f"{UNKNOWN_KEY}L AS {column}" for column in CUSTOMER_KEYS],
        *[f"'{UNKNOWN}' AS {column}" for column in ("source", "customer_id", "city", "country")],
        *("TIMESTAMP '1970-01-01' AS valid_from", "CAST(NULL AS TIMESTAMP) AS valid_to", "true AS is_current"),
    )
    return versions.select(
        dimension_key(source, customer, F.unix_micros("valid_from")).alias("customer_key"),
        dimension_key(source, customer).alias("person_key"),
        *(source.alias("source"), customer, or_unknown("city"), or_unknown("country")),
        *("valid_from", "valid_to", "is_current"),
    ).unionByName(unknown)


def with_customer_key(rows: DataFrame, customers: DataFrame, instants: DataFrame) -> DataFrame:
    """`instants` has each `person_key` and `sold_at` of `rows`. Most customers have one version, and need no search."""
    versions = customers.select("person_key", "customer_key", "valid_from", "valid_to")
    of_movers = among(instants.select(*INSTANT), versions.where("valid_to IS NOT NULL"), "person_key").distinct()
    then = of_movers.transform(with_version_in_force, versions, "person_key", "sold_at")
    now = versions.where("valid_to IS NULL").selectExpr("person_key", "customer_key AS _current")
    joined = rows.join(now, "person_key", "left").join(then.select(*INSTANT, "customer_key"), INSTANT, "left")
    return joined.withColumn("customer_key", F.coalesce("customer_key", "_current")).drop("_current")


def stale_keys(facts: DataFrame, customers: DataFrame) -> DataFrame:
    """The right `customer_key` for each of these customers, and each time at which a fact has another."""
    held = among(facts.select(*INSTANT, F.col("customer_key").alias("_held")), customers, "person_key")
    return held.transform(with_customer_key, customers, held).where("_held != customer_key").drop("_held").distinct()


def rekey(build: Build, fact: Table) -> None:
    """A late sale can move the start of a version, and so the key of facts that the run did not touch."""
    if "sales" in build.touched:
        customers = of_touched_people(build, build.read("dim_customer"))
        build.merger.update(fact, stale_keys(build.read(fact.bare_name), customers), on=INSTANT)


def on_the_wrong_version(fact: str) -> dict[str, str]:
    return {
        "rows on a customer's version that was not valid at their time": f"SELECT 1 FROM {fact} AS f "
        "JOIN dim_customer AS d USING (customer_key) WHERE f.sold_at < d.valid_from OR f.sold_at >= d.valid_to"
    }
