"""A landing folder and its lake, for scenarios."""

import json
import shutil
from pathlib import Path

import pytest
from deltalake import DeltaTable

import retail_lake
from retail_lake.cli import main

HEADERS = {
    "web": "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice,CustomerID,Country,City",
    "pos": "BillNo,ItemCode,Qty,BillDate,Rate,LoyaltyID,Nation,StoreCity",
    "inventory": "LogID,SKU_ID,MovementType,Quantity_Change,EventDate,Item_Name",
    "shipments": "invoice_id,ship_timestamp,delivery_timestamp",
    "products": "StockCode,Name,Category",
}
LINEAGE = {"file", "line", "load_id", "source_row"}
BUSINESS_TABLES = (
    *("sales", "inventory", "shipments", "products"),
    *("fact_sales", "fact_inventory", "fact_shipments", "dim_customer", "dim_product", "dim_date"),
)


class Shop:
    def __init__(self, root, **options):
        self.root = Path(root)
        self.landing, self.lake = self.root / "landing", self.root / "lake"
        self.landing.mkdir(parents=True, exist_ok=True)
        self.options = {"engine": "sail", **options}

    @property
    def settings(self):
        return retail_lake.load_settings(landing=self.landing, lake=self.lake, **self.options)

    def configure(self, feed, **settings):
        feeds = self.options.get("feeds", {})
        self.options["feeds"] = feeds | {feed: feeds.get(feed, {}) | settings}

    def copy(self, root):
        """The copy's files have new change times, so intake reads them again and finds nothing new."""
        shutil.copytree(self.root, root)
        return Shop(root, **self.options)

    def land(self, name, *lines, header=None):
        path = self.landing / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{line}\n" for line in (header or HEADERS[name.split("/")[0]], *lines)))

    def append(self, name, *lines):
        with (self.landing / name).open("a") as file:
            file.writelines(f"{line}\n" for line in lines)

    def rates(self, *lines):
        self.land("fx_rates.csv", *lines, header="date,currency,rate")

    def run(self, **options):
        return retail_lake.run(self.settings, **options)

    def rows(self, query):
        """Values for one column, tuples for several."""
        columns = [column.to_pylist() for column in retail_lake.sql(self.settings, query).columns]
        return columns[0] if len(columns) == 1 else list(zip(*columns, strict=True))

    def counts(self, feed):
        """Landed, accepted, duplicates, rejected."""
        found = retail_lake.status(self.settings).feeds[feed]
        return found.landed, found.accepted, found.duplicates, found.rejected

    def tables(self, *more):
        """The business columns of silver and gold, keys included."""
        from retail_lake.audit.publication import published_reader
        from retail_lake.state.lake import open_lake

        reader = published_reader(open_lake(self.settings))
        found = {name: reader.rows(f"SELECT * FROM {name}") for name in (*BUSINESS_TABLES, *more)}
        found["rejects"] = reader.rows("SELECT feed, reasons, record FROM rejects")
        return {
            name: sorted(({k: v for k, v in sorted(row.items()) if k not in LINEAGE} for row in rows), key=repr)
            for name, rows in found.items()
        }

    def delta_tables(self):
        logs = sorted(self.lake.glob("*/*/_delta_log"))
        return {log.parent.relative_to(self.lake).as_posix(): DeltaTable(log.parent) for log in logs}

    def cut_log(self, name):
        """As Spark does at a checkpoint."""
        (table := self.delta_tables()[name]).create_checkpoint()
        for file in (self.lake / name / "_delta_log").glob("0*"):
            if int(file.name[:20]) < table.version():
                file.unlink()

    def expire(self, *names):
        """Delta can no longer read the versions that these tables have now."""
        for name in names:
            self.delta_tables()[name].alter.set_table_properties({"note": "newer"}, raise_if_not_exists=False)
            self.cut_log(name)

    def versions(self):
        return {name: table.version() for name, table in self.delta_tables().items()}

    @property
    def config(self):
        """A settings file for the command line."""
        draft = self.root / "retail-lake.yml.new"
        draft.write_text(json.dumps({"landing": "landing", "lake": "lake", **self.options}))
        return str(draft.replace(self.root / "retail-lake.yml"))

    def command(self, capsys, *arguments):
        """The exit status, and what was printed."""
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([*map(str, arguments), "--config", self.config])
        return stopped.value.code, capsys.readouterr()
