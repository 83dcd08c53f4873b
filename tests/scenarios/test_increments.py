"""What a small run reads, writes and proves."""

from dataclasses import replace

import pyarrow.parquet as pq
import pytest

import retail_lake
from retail_lake import LakeError
from retail_lake.audit import publication
from retail_lake.audit.counts import Tally
from retail_lake.lakehouse.engines import local_sail
from retail_lake.lakehouse.tables.folder import FolderTables
from retail_lake.state import runs
from retail_lake.state.lake import open_lake
from tests.scenarios import history

NEW_SALE = "new,A,1,2026-01-09,1,newcomer,UK,York"


def operations_since(shop, versions):
    return {
        name: [commit["operation"] for commit in table.history(table.version() - versions[name])]
        for name, table in shop.delta_tables().items()
        if table.version() > versions[name]
    }


def test_a_new_order_is_appended_and_proved_without_counting_the_lake(copy, monkeypatch):
    monkeypatch.delattr(publication, "_by_counting_all")
    before = copy.versions()
    copy.land("web/new.csv", NEW_SALE)
    copy.run()
    changed = ("bronze/web", "silver/sales", "gold/dim_customer", "gold/fact_sales", "ops/runs")
    assert operations_since(copy, before) == {name: ["WRITE"] for name in changed}


def test_a_run_with_every_kind_of_change_commits_once_a_table_and_keeps_a_true_tally(copy, monkeypatch):
    monkeypatch.delattr(publication, "_by_counting_all")
    before = copy.versions()
    copy.land(
        "web/thursday.csv",
        *(NEW_SALE, NEW_SALE, "priced,A,1,2026-01-05 09:00,13,3,UK,York", "spoilt,A,1,2026-01-05 09:00,9,4,UK,York"),
        "late0,A,1,2025-12-31 09:00,1,late,FR,Lyon",
    )
    copy.run()
    operations = operations_since(copy, before)
    assert {len(commits) for commits in operations.values()} == {1}
    assert operations["silver/sales"] == operations["gold/fact_sales"] == ["MERGE"]
    status = retail_lake.status(copy.settings)
    assert Tally(runs.RunLog.read(open_lake(copy.settings).tables).published.tally).by_feed() == status.feeds


def _cut_short(table):
    [file, *_] = table.file_uris()
    pq.write_table(pq.read_table(file).slice(1), file)


@pytest.mark.parametrize(
    ("name", "damage", "finding"),
    [
        ("gold/fact_sales", lambda t: t.update({"amount": "amount + 1"}, predicate="invoice_id = 'MENDED'"), "amount"),
        ("gold/fact_sales", _cut_short, "row_count"),
        ("silver/rejects", lambda t: t.delete("group_id = 'BAD'"), "rows landed, but"),
        ("bronze/pos", lambda t: t.delete("_line = 2"), "intake took 4 rows"),
    ],
    ids=["changed_fact", "file_cut_behind_the_log", "lost_reject", "lost_in_bronze"],
)
def test_a_row_that_was_changed_or_lost_fails_the_next_audit(copy, name, damage, finding):
    damage(copy.delta_tables()[name])
    copy.land("web/new.csv", NEW_SALE)
    with pytest.raises(LakeError, match=f"not published: .*{finding}"):
        copy.run()


def test_a_row_with_no_id_does_not_bring_the_others_back_to_be_judged(shop):
    shop.land("web/1.csv", ",A,1,2026-01-05,1,7,UK,York", ",B,1,2026-01-05,1,7,UK,York")
    shop.run()
    shop.land("web/2.csv", ",B,1,2026-01-05,1,7,UK,York", ",C,1,2026-01-05,1,7,UK,York")
    shop.run()
    assert shop.counts("web") == (4, 0, 1, 3)
    assert shop.rows("SELECT count(DISTINCT _group) FROM rejects") == [3]
    assert retail_lake.check(shop.settings).problems == []


def test_an_engine_that_is_elsewhere_gives_the_same_tables_and_reports(tmp_path, on_sail, monkeypatch):
    """As on a cluster, where the engine itself looks rows up. The catalog's tests do the same on Spark."""
    monkeypatch.setattr(FolderTables, "is_at_hand", False)
    shop = history.new_shop(tmp_path)
    for day, expected in zip(history.DAYS, on_sail.reports, strict=True):
        day(shop)
        assert shop.run().feeds == expected.feeds
    assert shop.tables() == on_sail.tables()


def test_sail_on_one_core_gives_the_same_tables(tmp_path, on_sail, monkeypatch):
    """It plans otherwise when it has no reason to split a query's rows."""
    monkeypatch.setenv("SAIL_EXECUTION__DEFAULT_PARALLELISM", "1")
    monkeypatch.setattr(local_sail, "_uses", iter(()))
    shop = history.new_shop(tmp_path)
    for day in history.DAYS:
        day(shop)
        shop.run()
    assert shop.tables() == on_sail.tables()


def test_a_parcel_passes_over_another_feeds_order_with_its_number(shop):
    shop.land("web/1.csv", "5,A,1,2026-01-05 10:00,1,online,UK,York")
    shop.land("pos/1.csv", "5,A,1,2026-01-05 09:00,1,in_store,UK,York", "6,A,1,2026-01-05 09:00,1,in_store,UK,York")
    shop.run()
    shop.land("shipments/1.csv", "5,2026-01-06,", "6,2026-01-06,")
    shop.run()
    parcels = "SELECT invoice_id, customer_id FROM fact_shipments JOIN dim_customer USING (customer_key) ORDER BY 1"
    assert shop.rows(parcels) == [("5", "ONLINE"), ("6", "Unknown")]


def test_a_bill_on_two_days_is_noticed_when_its_lines_come_in_different_runs(shop):
    shop.land("pos/1.csv", "5,A,1,2026-01-05 10:00,1,,UK,York", "6,A,1,2026-02-05 10:00,1,,UK,York")
    assert shop.run().alarms == []
    shop.land("pos/2.csv", "5,B,2,2026-03-09 10:00,1,,UK,York")
    assert any("1 of the bills, worth 3.00" in alarm for alarm in shop.run().alarms)


def test_only_the_runs_that_matter_are_read(copy, monkeypatch):
    monkeypatch.setattr(runs, "RECENT", 2)
    tables = open_lake(copy.settings).tables
    published = runs.RunLog.read(tables).published
    for run_id in range(4, 9):
        runs.record(tables, replace(published, run_id=run_id, status="failed"))
    log = runs.RunLog.read(tables)
    assert [row["run_id"] for row in log.rows] == [8, 7, 3, 1]
    assert (log.published, log.next_id) == (published, 9)
