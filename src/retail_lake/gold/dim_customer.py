"""Customers, and the version of one that a fact belongs to."""

from retail_lake.gold.columns import CUSTOMER_KEYS, UNKNOWN, UNKNOWN_KEY, extra_columns, or_unknown
from retail_lake.gold.facts import no_rows_of, with_amended
from retail_lake.lakehouse.frames.joins import among
from retail_lake.lakehouse.frames.keys import dimension_key, key_text
from retail_lake.lakehouse.frames.ranges import Ranges
from retail_lake.lakehouse.frames.scd2 import scd2, with_version_in_force
from retail_lake.lakehouse.graph.building import Build, Groups
from retail_lake.lakehouse.graph.declaring import table
from retail_lake.lakehouse.scratch import Found, Staged
from retail_lake.lakehouse.search import Stored
from retail_lake.lakehouse.spark import DataFrame, F, Window
from retail_lake.lakehouse.tables.declaration import Flag, Personal, Text, Timestamp
from retail_lake.silver.entries import FOR_EVER

INSTANT = ["person_key", "sold_at"]
_VERSIONS = """SELECT 1 FROM (
    SELECT *, lead(valid_from) OVER (PARTITION BY source, customer_id ORDER BY valid_from) AS next_from
    FROM dim_customer) AS versions"""
# Each touched customer, with the time of the first touched sale.
_SINCE = """(SELECT person_key AS _person, min(sold_at) AS _since
    FROM touched WHERE sold_at IS NOT NULL GROUP BY person_key) AS people"""
# In `Build.touched`: what stands in for the touched sales in a lake with a list of customers.
_PEOPLE = "_people"


def _people(build: Build) -> Staged | None:
    """Each touched `person_key`, with a `sold_at` before which nothing of theirs has changed."""
    return build.touched.get(_PEOPLE) or build.touched.get("sales")


def _since_the_first(people: Staged, rows: Stored) -> Stored:
    return rows.within("sold_at", Ranges.covering(people.batches("sold_at")).onward())


def versions_since(build: Build) -> Found:
    """Those that the touched sales can alter: of their customers, from the last one that began before them."""
    if not (people := _people(build)):
        return no_rows_of(build, "dim_customer")
    return build.search.find(
        f"SELECT held.* FROM held JOIN {_SINCE} ON person_key = _person WHERE valid_to IS NULL OR valid_to >= _since "
        f"UNION ALL SELECT * FROM held WHERE customer_key = {UNKNOWN_KEY}",
        held=build.stored("dim_customer"),
        touched=people,
    )


def _touched_with_a_list(build: Build) -> Groups:
    """An entry that comes or goes changes all of a customer's versions."""
    search, touched = (
        build.search,
        {f"new_{name}": build.touched[name] for name in ("sales", "customers") if name in build.touched},
    )
    keys = " UNION ".join(f"SELECT DISTINCT person_key FROM {name}" for name in touched)
    people = build.touched[_PEOPLE] = search.stage(
        f"SELECT person_key, CAST({FOR_EVER} AS TIMESTAMPTZ) - INTERVAL 1 DAY AS sold_at FROM ({keys}) AS keys",
        **touched,
    )
    theirs = "JOIN (SELECT person_key AS _person FROM people) AS touched ON person_key = _person"
    customers = search.find(f"SELECT listed.* FROM listed {theirs}", listed=build.stored("customers"), people=people)
    sales = search.find(
        f"""SELECT customer_source, customer_id, sold_at, country, city FROM sales {theirs}
        LEFT JOIN (SELECT DISTINCT person_key AS _listed FROM listed) AS known ON person_key = _listed
        WHERE _listed IS NULL""",
        sales=build.stored("sales"),
        listed=customers,
        people=people,
    )
    return Groups(versions_since(build), {"sales": sales, "customers": customers})


def _touched(build: Build) -> Groups:
    """A version follows from the sales up to its start, so the last untouched one stands in for all of those."""
    if "customers" in build.graph["dim_customer"].reads:
        return _touched_with_a_list(build)
    held = versions_since(build)
    sales = build.search.find(
        f"""SELECT customer_source, customer_id, sold_at, country, city
        FROM sales JOIN {_SINCE} ON person_key = _person WHERE sold_at >= _since
        UNION ALL SELECT source, customer_id, valid_from, country, city
        FROM held JOIN {_SINCE} ON person_key = _person WHERE valid_from < _since""",
        sales=_since_the_first(build.touched["sales"], build.stored("sales")),
        held=held,
        touched=build.touched["sales"],
    )
    return Groups(held, {"sales": sales})


def _as_listed(customers: DataFrame) -> DataFrame:
    """An entry is the whole truth from its date; the first holds before it too. Of two feeds, the first by name."""
    values, whose = ["country", "city", *extra_columns(customers)], Window.partitionBy("customer_source", "customer_id")
    entries = customers.withColumn("_start", F.expr(f"coalesce(valid_from, {FOR_EVER})"))
    in_turn = whose.orderBy("_start", F.col("feed").desc(), F.col("valid_from").isNotNull())
    entries = entries.withColumn("_wins", ~F.lead("_start").over(in_turn).eqNullSafe(F.col("_start"))).where("_wins")
    content = key_text(*map(F.col, values))
    entries = entries.withColumn("_before", F.lag(content).over(in_turn)).where(~F.col("_before").eqNullSafe(content))
    return (
        entries.select(
            *("customer_source", "customer_id", *values),
            F.expr(f"IF(_before IS NULL, {FOR_EVER}, _start) AS _from"),
            F.lead("_start").over(in_turn).alias("valid_to"),
        )
        .withColumnRenamed("_from", "valid_from")
        .withColumn("is_current", F.col("valid_to").isNull())
    )


@table(
    key="customer_key",
    by="person_key",
    touched=_touched,
    may_read={"customers": {}},
    passes_on="customers",
    columns={
        **CUSTOMER_KEYS,
        "source": Text("The namespace of customer_id."),
        "customer_id": Personal("The source's id for the customer."),
        **dict.fromkeys(
            ("city", "country"), Personal("Where the list says that they live, or else where they bought from.")
        ),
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
def dim_customer(sales: DataFrame, customers: DataFrame | None = None) -> DataFrame:
    """One row per version of a customer. A changed entry in their list starts a version or, for one who is not listed,
    buying from another place does. Key 0 is Unknown."""
    source, customer = F.col("customer_source"), F.col("customer_id")
    places = {name: F.expr(f"nullif({name}, '{UNKNOWN}')") for name in ("country", "city")}
    versions = scd2(sales.withColumns(places), ["customer_source", "customer_id"], "sold_at", [*places], nested=True)
    if customers is not None:
        customers = customers.where(source.isNotNull())  # An erased customer's entry is nobody's.
        listed = customers.select("customer_source", "customer_id").distinct()
        others = versions.join(listed, listed.columns, "left_anti")
        versions = _as_listed(customers).unionByName(others, allowMissingColumns=True)
    unknown = sales.sparkSession.range(1).selectExpr(
        *[f"{UNKNOWN_KEY}L AS {column}" for column in CUSTOMER_KEYS],
        *[f"'{UNKNOWN}' AS {column}" for column in ("source", "customer_id", "city", "country")],
        *("TIMESTAMP '1970-01-01' AS valid_from", "CAST(NULL AS TIMESTAMP) AS valid_to", "true AS is_current"),
    )
    return versions.select(
        dimension_key(source, customer, F.unix_micros("valid_from")).alias("customer_key"),
        dimension_key(source, customer).alias("person_key"),
        *(source.alias("source"), customer, or_unknown("city"), or_unknown("country")),
        *("valid_from", "valid_to", "is_current", *([] if customers is None else extra_columns(customers))),
    ).unionByName(unknown, allowMissingColumns=True)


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
    if not (people := _people(build)):
        return groups
    search, customers, [key] = build.search, versions_since(build), build.graph[name].key
    stale = search.stage(
        f"""SELECT f.{key} AS _stale, sold_at FROM facts AS f JOIN {_SINCE} ON f.person_key = _person
        LEFT JOIN customers AS c ON f.customer_key = c.customer_key
        LEFT JOIN (SELECT {key} AS _touched FROM held) AS h ON f.{key} = _touched
        WHERE sold_at >= _since AND _touched IS NULL AND (c.customer_key IS NULL OR sold_at >= c.valid_to)""",
        facts=_since_the_first(people, build.stored(name)),
        customers=customers,
        held=held,
        touched=people,
    )
    return with_amended(build, name, groups, stale, lambda rows: rekeyed(rows, customers.rows))


def on_the_wrong_version(fact: str) -> dict[str, str]:
    return {
        "rows on a customer's version that was not valid at their time": f"SELECT 1 FROM {fact} AS f "
        "JOIN dim_customer AS d USING (customer_key) WHERE f.sold_at < d.valid_from OR f.sold_at >= d.valid_to"
    }
