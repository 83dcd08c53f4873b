"""What must hold of any sound lake, whatever its rows: unique keys, references that resolve, whole histories."""

from collections.abc import Iterable, Iterator

from retail_lake.audit.counts import SET_ASIDE, SILVER, landed_in
from retail_lake.lakehouse.readers.query import Reader

KEYS = {
    "gold.fact_sales": "sales_key",
    "gold.fact_inventory": "feed, log_id",
    "gold.fact_shipments": "shipment_key",
    "gold.dim_customer": "customer_key",
    "gold.dim_product": "product_key",
    "gold.dim_date": "date_key",
}
DIMENSION_OF = {"customer_key": "dim_customer", "product_key": "dim_product", "date_key": "dim_date"}
REFERENCES = {
    "gold.fact_sales": ("customer_key", "product_key", "date_key"),
    "gold.fact_inventory": ("product_key", "date_key"),
    "gold.fact_shipments": ("customer_key", "date_key"),
}
_VERSIONS = """(
    SELECT *, lead(valid_from) OVER (PARTITION BY source, customer_id ORDER BY valid_from) AS next_from
    FROM dim_customer)"""


def _faults(feeds: Iterable[str]) -> Iterator[tuple[str, str]]:
    """What is wrong, and the rows that show it."""
    for table, key in {**{f"bronze.{feed}": "_row" for feed in feeds}, **KEYS}.items():
        yield f"{table}: keys that occur twice", f"SELECT 1 FROM {table} GROUP BY {key} HAVING count(*) > 1"
    outcomes = " UNION ALL ".join(f"SELECT feed, source_row FROM {landed_in(n)}" for n in (*SILVER, *SET_ASIDE))
    yield (
        "silver: bronze rows that occur twice",
        f"SELECT 1 FROM ({outcomes}) AS outcomes GROUP BY feed, source_row HAVING count(*) > 1",
    )
    for fact, keys in REFERENCES.items():
        for key in keys:
            yield (
                f"{fact}: rows whose {key} is not in {DIMENSION_OF[key]}",
                f"SELECT 1 FROM {fact} AS f LEFT JOIN {DIMENSION_OF[key]} AS d ON f.{key} = d.{key} "
                f"WHERE d.{key} IS NULL",
            )
        if "customer_key" in keys:
            yield (
                f"{fact}: rows on a customer's version that was not valid at their time",
                f"SELECT 1 FROM {fact} AS f JOIN dim_customer AS d ON f.customer_key = d.customer_key "
                "WHERE f.sold_at < d.valid_from OR f.sold_at >= d.valid_to",
            )
    yield (
        "gold.dim_customer: versions that overlap the next",
        f"SELECT 1 FROM {_VERSIONS} AS v WHERE next_from IS NOT NULL AND (valid_to IS NULL OR valid_to > next_from)",
    )
    yield "gold.dim_customer: gaps between versions", f"SELECT 1 FROM {_VERSIONS} AS v WHERE valid_to < next_from"
    yield (
        "gold.dim_customer: versions that are wrongly current, or wrongly not",
        f"SELECT 1 FROM {_VERSIONS} AS v WHERE is_current != (next_from IS NULL) OR is_current != (valid_to IS NULL)",
    )
    yield (
        "gold.dim_date: gaps",
        "SELECT 1 FROM (SELECT date, lag(date) OVER (ORDER BY date) AS before FROM dim_date) AS days "
        "WHERE date_diff('day', before, date) > 1",
    )


def broken_structure(reader: Reader, feeds: Iterable[str]) -> Iterator[str]:
    for fault, rows in _faults(feeds):
        [found] = reader.rows(f"SELECT count(*) AS found FROM ({rows}) AS faulty")
        if found["found"]:
            yield f"{fault}: {found['found']:,}"
