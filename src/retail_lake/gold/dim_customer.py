"""Customers, and the version of one that a fact belongs to."""

from dataclasses import replace

from retail_lake.gold.columns import CUSTOMER_KEYS, UNKNOWN, UNKNOWN_KEY, or_unknown
from retail_lake.lakehouse.frames.joins import among
from retail_lake.lakehouse.frames.keys import dimension_key
from retail_lake.lakehouse.frames.ranges import Ranges
from retail_lake.lakehouse.frames.scd2 import scd2, with_version_in_force
from retail_lake.lakehouse.graph.building import Build, Groups
from retail_lake.lakehouse.graph.declaring import table
from retail_lake.lakehouse.scratch import Found
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.tables.declaration import Flag, Text, Timestamp

INSTANT = ["person_key", "sold_at"]
_VERSIONS = """SELECT 1 FROM (
    SELECT *, lead(valid_from) OVER (PARTITION BY source, customer_id ORDER BY valid_from) AS next_from
    FROM dim_customer) AS versions"""
# Each touched customer, with the time of the first touched sale.
_SINCE = """(SELECT person_key AS _person, min(sold_at) AS _since
    FROM touched WHERE sold_at IS NOT NULL GROUP BY person_key) AS people"""


def _onward(build: Build) -> str:
    return Ranges.covering(build.touched["sales"].batches("sold_at")).onward("sold_at")


def versions_since(build: Build) -> Found:
    """Those that the touched sales can alter: of their customers, from the last one that began before them."""
    return build.search.find(
        f"SELECT held.* FROM held JOIN {_SINCE} ON person_key = _person WHERE valid_to IS NULL OR valid_to >= _since "
        f"UNION ALL SELECT * FROM held WHERE customer_key = {UNKNOWN_KEY}",
        held=build.stored("dim_customer"),
        touched=build.touched["sales"],
    )


def _touched(build: Build) -> Groups:
    """A version follows from the sales up to its start, so the last untouched one stands in for all of those."""
    held = versions_since(build)
    sales = build.search.find(
        f"""SELECT customer_source, customer_id, sold_at, country, city
        FROM sales JOIN {_SINCE} ON person_key = _person WHERE sold_at >= _since AND {_onward(build)}
        UNION ALL SELECT source, customer_id, valid_from, country, city
        FROM held JOIN {_SINCE} ON person_key = _person WHERE valid_from < _since""",
        sales=build.stored("sales"),
        held=held,
        touched=build.touched["sales"],
    )
    return Groups(held, {"sales": sales})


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
    places = {name: F.expr(f"nullif({name}, '{UNKNOWN}')") for name in ("country", "city")}
    versions = scd2(sales.withColumns(places), ["customer_source", "customer_id"], "sold_at", [*places], nested=True)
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


def rekeyed(facts: DataFrame, customers: DataFrame) -> DataFrame:
    return facts.drop("customer_key").transform(with_customer_key, customers, facts)


def with_stale_keys(build: Build, name: str, groups: Groups, held: Found) -> Groups:
    """A late sale can move the start of a version, and so the key of facts outside the touched groups."""
    if "sales" not in build.touched:
        return groups
    search, facts, customers, [key] = build.search, build.stored(name), versions_since(build), build.graph[name].key
    stale = search.stage(
        f"""SELECT f.{key} AS _key, sold_at FROM facts AS f JOIN {_SINCE} ON f.person_key = _person
        LEFT JOIN customers AS c ON f.customer_key = c.customer_key
        LEFT JOIN (SELECT {key} AS _touched FROM held) AS h ON f.{key} = _touched
        WHERE sold_at >= _since AND {_onward(build)} AND _touched IS NULL
            AND (c.customer_key IS NULL OR sold_at >= c.valid_to)""",
        facts=facts,
        customers=customers,
        held=held,
        touched=build.touched["sales"],
    )
    if not stale.count:
        return groups
    nearby = Ranges.covering(stale.batches("sold_at")).sql("sold_at")
    sql = f"SELECT facts.* FROM facts JOIN (SELECT _key FROM stale) AS keys ON {key} = _key WHERE {nearby}"
    rows = search.stage(sql, facts=facts, stale=stale)
    both = search.find("SELECT * FROM held UNION ALL SELECT * FROM stale", held=held, stale=rows)
    return replace(groups, held=both, amended=rekeyed(rows.rows, customers.rows))


def on_the_wrong_version(fact: str) -> dict[str, str]:
    return {
        "rows on a customer's version that was not valid at their time": f"SELECT 1 FROM {fact} AS f "
        "JOIN dim_customer AS d USING (customer_key) WHERE f.sold_at < d.valid_from OR f.sold_at >= d.valid_to"
    }
