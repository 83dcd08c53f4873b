"""The gold step: for the touched groups, the dimensions and then the facts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from retail_lake.gold import dim_customer, dim_product
from retail_lake.gold.dim_date import dim_date
from retail_lake.gold.fact_inventory import count_changes, fact_inventory
from retail_lake.gold.fact_sales import fact_sales
from retail_lake.gold.fact_shipments import ORDER, fact_shipments
from retail_lake.lakehouse.frames.joins import among
from retail_lake.lakehouse.frames.ranges import Ranges
from retail_lake.lakehouse.merge import Merger, Part, Target
from retail_lake.lakehouse.readers import reader_for
from retail_lake.lakehouse.scratch import Staged
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.steps import Steps
from retail_lake.silver.extras import carried, extras_of, with_carried_names, with_own_names
from retail_lake.silver.touched import Touched, union
from retail_lake.state.lake import Lake
from retail_lake.state.work import Work

SALES, INVENTORY, SHIPMENTS, PRODUCTS = "silver/sales", "silver/inventory", "silver/shipments", "silver/products"
DIM_CUSTOMER = Target("gold/dim_customer", ("customer_key",))
DIM_PRODUCT = Target("gold/dim_product", ("product_key",))
DIM_DATE = Target("gold/dim_date", ("date_key",))
FACT_SALES = Target("gold/fact_sales", ("sales_key",), "sold_at", in_step=("date_key",))
FACT_INVENTORY = Target("gold/fact_inventory", ("feed", "log_id"), "moved_at", in_step=("date_key",))
FACT_SHIPMENTS = Target("gold/fact_shipments", ("shipment_key",), "shipped_at", in_step=("date_key",))
PARTITIONS: dict[str, tuple[str, ...]] = {"none": (), "month": ("month_key",), "day": ("date_key",)}

ANY_COUNT = "SELECT log_id FROM silver.inventory WHERE counted IS NOT NULL LIMIT 1"
YEARS = """
    SELECT year(min(earliest)) AS first_year, year(max(latest)) AS last_year FROM (
        SELECT min(sold_at) AS earliest, max(sold_at) AS latest FROM silver.sales
        UNION ALL SELECT min(moved_at), max(moved_at) FROM silver.inventory
        UNION ALL SELECT min(shipped_at), max(greatest(shipped_at, delivered_at)) FROM silver.shipments
    )"""


def _groups_in(groups: Staged, group_id: str, at: str) -> Part:
    """Picks the rows of `groups`, which holds their `feed`, their `group_id` and every time that they have had."""
    nearby = Ranges.covering(groups.batches(at)).sql(at)
    ids = groups.rows.select("feed", F.col("group_id").alias("_group"))
    return lambda rows: among(rows.where(nearby).withColumn("_group", F.expr(group_id)), ids, "feed", "_group").drop(
        "_group"
    )


@dataclass(frozen=True)
class Gold:
    lake: Lake
    work: Work
    touched: Mapping[str, Touched]
    merger: Merger

    def build(self, steps: Steps) -> None:
        has_sales = SALES in self.touched
        dimensions: dict[str, Callable[[], DataFrame | None]] = (
            {DIM_CUSTOMER.name: self._customers} if has_sales else {}
        )
        if self.touched.keys() - {SHIPMENTS}:
            dimensions[DIM_PRODUCT.name] = self._products
        dimensions[DIM_DATE.name] = self._dates
        instants = steps.side_by_side(dimensions).get(DIM_CUSTOMER.name)

        facts: dict[str, Callable[[], None]] = {}
        if instants is not None:
            facts[FACT_SALES.name] = lambda: self._sales(instants)
        if INVENTORY in self.touched:
            facts[FACT_INVENTORY.name] = self._inventory
        steps.side_by_side(facts)

        has_shipments = any(self.lake.settings.feeds[feed].kind == "shipments" for feed in self.work.ledger.rows)
        if SHIPMENTS in self.touched or (has_sales and has_shipments):
            steps.run(FACT_SHIPMENTS.name, lambda: self._shipments(instants))

    def _read(self, name: str) -> DataFrame:
        return self.lake.tables.read(name)

    def _customers(self) -> DataFrame:
        """Returns the touched customers' timeline."""

        def of_people(rows: DataFrame) -> DataFrame:
            return rows if self.work.is_everything else among(rows, self.touched[SALES].rows, "person_key")

        instants = self.merger.scratch.stage(dim_customer.timeline(of_people(self._read(SALES)))).rows
        versions = dim_customer.dim_customer(instants)
        if self.work.is_everything:
            self.merger.match(
                DIM_CUSTOMER, versions.unionByName(dim_customer.unknown_customer(self.lake.tables.spark)), None
            )
        else:
            self.merger.match(DIM_CUSTOMER, versions, of_people)
        return instants

    def _products(self) -> None:
        sources = self._read(PRODUCTS), self._read(INVENTORY), self._read(SALES)
        if self.work.is_everything:
            unknown = dim_product.unknown_product(self.lake.tables.spark)
            self.merger.match(DIM_PRODUCT, dim_product.dim_product(*sources).unionByName(unknown), None)
            return
        ids = union([groups.rows.select("product_id") for name, groups in self.touched.items() if name != SHIPMENTS])
        if PRODUCTS in self.touched:  # One product's spelling of a category may become the others'.
            ids = ids.union(sources[0].select("product_id"))
        ids = ids.distinct()
        self.merger.match(
            DIM_PRODUCT, dim_product.dim_product(*sources, ids), lambda held: held.join(ids, "product_id", "left_semi")
        )

    def _dates(self) -> None:
        tables = self.lake.tables
        names = [SALES, INVENTORY, SHIPMENTS] + ([] if self.work.is_everything else [DIM_DATE.name])
        reader = reader_for(tables, tables.versions(names))
        [needed] = reader.rows(YEARS)
        held = "SELECT min(year) AS first_year, max(year) AS last_year FROM dim_date"
        if self.work.is_everything or reader.rows(held) != [needed]:
            # With no facts the table has no rows, but Spark Connect makes no DataFrame of none.
            days = tables.spark.createDataFrame(
                dim_date(range(needed["first_year"] or 1970, (needed["last_year"] or 1970) + 1))
            )
            self.merger.match(DIM_DATE, (days if needed["first_year"] else days.limit(0)).coalesce(1), None)

    def _match_fact(
        self, target: Target, source: str, part: Part | None, fact: Callable[[DataFrame, list[str]], DataFrame]
    ) -> None:
        kinds = ("web", "pos") if source == SALES else (source.split("/")[1],)
        extras = extras_of([feed for feed in self.lake.settings.feeds.values() if feed.kind in kinds], self.work.ledger)
        rows = with_carried_names(self._read(source), extras)
        wanted = fact(part(rows) if part else rows, [*map(carried, extras)])
        partition_by = PARTITIONS[self.lake.settings.partition_by]
        if "month_key" in partition_by:
            wanted = wanted.withColumn("month_key", F.expr("CAST(date_key DIV 100 AS INT)"))
        self.merger.match(replace(target, partition_by=partition_by), with_own_names(wanted, extras), part)

    def _rekey(self, target: Target, instants: DataFrame | None) -> None:
        """A late sale can move the start of a version, and so the key of facts that the run did not touch."""
        if instants is not None and not self.work.is_everything:
            stale = dim_customer.stale_keys(self._read(target.name), instants)
            self.merger.update(target, stale, on=["person_key", "sold_at"])

    def _sales(self, instants: DataFrame) -> None:
        part = None if self.work.is_everything else _groups_in(self.touched[SALES].staged, "invoice_id", "sold_at")
        self._match_fact(FACT_SALES, SALES, part, lambda sales, extras: fact_sales(sales, instants, extras))
        self._rekey(FACT_SALES, instants)

    def _inventory(self) -> None:
        groups, changes, tables = self.touched[INVENTORY].staged, None, self.lake.tables
        if reader_for(tables, tables.versions([INVENTORY])).rows(ANY_COUNT):
            # A movement changes what the later counts of its product had to correct.
            movements = among(self._read(INVENTORY), groups.rows, "product_id")
            changes = count_changes(movements)
            if not self.work.is_everything:
                counts = movements.where("counted IS NOT NULL").selectExpr("feed", "log_id AS group_id", "moved_at")
                groups = self.merger.scratch.stage(counts.union(groups.rows.select("feed", "group_id", "moved_at")))
        part = None if self.work.is_everything else _groups_in(groups, "log_id", "moved_at")
        self._match_fact(FACT_INVENTORY, INVENTORY, part, lambda rows, extras: fact_inventory(rows, extras, changes))

    def _shipments(self, instants: DataFrame | None) -> None:
        part = None if self.work.is_everything else self._touched_shipments()
        ours = self.work.ledger.notes["rules"].get(f"{FACT_SALES.name}.order_key", "order_key")
        orders = self._read(FACT_SALES.name).withColumn("order_key", F.col(ours))
        self._match_fact(FACT_SHIPMENTS, SHIPMENTS, part, lambda rows, extras: fact_shipments(rows, orders, extras))
        self._rekey(FACT_SHIPMENTS, instants)

    def _touched_shipments(self) -> Part:
        """Those that changed, and those whose order did."""
        group_id = "coalesce(shipment_id, invoice_id)"
        groups = [self.touched[SHIPMENTS].rows] if SHIPMENTS in self.touched else []
        if SALES in self.touched:
            orders = self.touched[SALES].rows.selectExpr("feed AS order_feed", "invoice_id")
            groups.append(among(self._read(SHIPMENTS), orders, *ORDER).withColumn("group_id", F.expr(group_id)))
        staged = self.merger.scratch.stage(union([rows.select("feed", "group_id", "shipped_at") for rows in groups]))
        return _groups_in(staged, group_id, "shipped_at")
