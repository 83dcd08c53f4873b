import pyarrow.parquet as pq
import pytest
from deltalake import write_deltalake

import retail_lake
from retail_lake import LakeError
from retail_lake.lakehouse.tables import upkeep


def test_the_history_is_sound(lived):
    before = lived.versions()
    assert retail_lake.check(lived.settings).problems == []
    assert lived.versions() == before


def _doubled(table):
    write_deltalake(table, table.to_pyarrow_dataset().head(1), mode="append")


@pytest.mark.parametrize(
    ("names", "damage", "finding"),
    [
        (["gold/fact_sales"], lambda t: t.delete("invoice_id = 'MENDED'"), "gold/fact_sales: rows that are missing: 1"),
        (["gold/fact_sales"], _doubled, "gold.fact_sales: keys that occur twice: 1"),
        (["silver/rejects"], _doubled, "silver: bronze rows that occur twice: 1"),
        (
            ["gold/fact_sales", "silver/sales"],
            lambda t: t.update({"amount": "amount + 1"}, predicate="invoice_id = 'MENDED'"),
            "silver/sales: rows that have other values: 1",
        ),
        (
            ["gold/dim_customer"],
            lambda t: t.update({"valid_to": "valid_to + INTERVAL '1 day'"}, predicate="customer_id = 'LATE'"),
            "gold.dim_customer: versions that overlap the next: 1",
        ),
        (["gold/dim_date"], lambda t: t.delete("date_key = 20260105"), "gold.dim_date: gaps: 1"),
    ],
    ids=["deleted_fact", "doubled_fact", "doubled_reject", "changed_amount", "overlapping_versions", "missing_day"],
)
def test_check_finds_damage_and_a_rebuild_mends_it(copy, on_sail, capsys, names, damage, finding):
    for name in names:
        damage(copy.delta_tables()[name])
    status, printed = copy.command(capsys, "check")
    assert status == 1
    assert finding in printed.out
    retail_lake.rebuild(copy.settings)
    assert copy.tables() == on_sail.tables()


def test_a_run_that_does_not_reconcile_is_not_published(copy):
    before = copy.tables()
    copy.delta_tables()["gold/fact_sales"].delete("invoice_id = 'MENDED'")
    copy.land("web/new.csv", "new,A,1,2026-01-09,1,1,UK,York")
    with pytest.raises(LakeError, match=r"not published: web: row_count is 24 in gold\.fact_sales, but 25"):
        copy.run()
    assert copy.tables() == before
    assert retail_lake.status(copy.settings).waiting == {"web": 1}
    with pytest.raises(LakeError, match="no run has published"):
        retail_lake.check(copy.settings)


def test_maintain_leaves_a_file_a_table_and_a_lake_that_carries_on(lived, tmp_path):
    shop = lived.copy(tmp_path / "copy")
    report = retail_lake.maintain(shop.settings, keep_hours=0)
    assert report.inbox_files_deleted == 10
    assert not list(shop.lake.glob("_inbox/[!_]*/**/*.parquet"))
    for name in lived.delta_tables().keys() - {"ops/runs"}:
        assert len(list((shop.lake / name).glob("*.parquet"))) == report.tables[name].files_after == 1
        assert (shop.lake / name / "_delta_log/_last_checkpoint").exists()
    assert shop.tables() == lived.tables()
    shop.land("web/new.csv", "priced,A,1,2026-01-05 09:00,13,3,UK,York")
    shop.run()
    assert shop.rows("SELECT amount FROM fact_sales WHERE invoice_id = 'PRICED' ORDER BY 1") == [10, 13]


def test_maintain_sorts_tables_whose_files_overlap_and_they_stay_the_same(lived, tmp_path, monkeypatch):
    monkeypatch.setattr(upkeep, "TARGET_BYTES", 1_000)
    shop = lived.copy(tmp_path / "copy")
    retail_lake.maintain(shop.settings)
    for name, column in (("gold/fact_sales", "sold_at"), ("silver/sales", "source_row")):
        table = shop.delta_tables()[name]
        files = sorted(pq.read_table(file)[column].to_pylist() for file in table.file_uris())
        values = [value for file in files for value in file]
        assert values == sorted(values)
    assert shop.tables() == lived.tables()


@pytest.mark.parametrize(
    ("bounds", "is_sorted_again"),
    [
        ([(0, 100)] * 3, True),
        ([(0, 100)] * 2, False),
        ([(day, day + 1) for day in range(100)] + [(0, 100)] * 3, False),
        ([(None, None), (5, 5), (5, 5), (5, 5)], False),
    ],
    ids=["a_first_load", "a_small_table", "a_few_late_rows", "one_value"],
)
def test_a_table_is_sorted_only_when_that_spares_much_reading(bounds, is_sorted_again):
    assert upkeep.is_scattered([(upkeep.TARGET_BYTES, *file) for file in bounds]) == is_sorted_again


def test_vacuum_spares_the_published_versions_under_an_unfinished_run(copy, on_sail):
    copy.land("web/new.csv", "priced,A,1,2026-01-05 09:00,13,3,UK,York")
    copy.run(only="bronze")
    copy.run(only="silver")
    copy.land("web/newer.csv", "newer,A,1,2026-01-05 09:00,1,3,UK,York")
    retail_lake.maintain(copy.settings, keep_hours=0)
    assert copy.tables() == on_sail.tables()
    assert copy.run().feeds["web"].accepted == 2


@pytest.mark.slow
def test_runs_compact_by_themselves(shop, monkeypatch):
    monkeypatch.setattr(upkeep, "MOST_SMALL_FILES", 2)
    for day in range(1, 7):
        shop.land(f"web/{day}.csv", f"{day},P{day},1,2026-01-0{day},1,{day},UK,York")
        shop.run()
    files = {name: len(table.file_uris()) for name, table in shop.delta_tables().items()}
    assert max(files.values()) <= 4, files
    assert shop.counts("web") == (6, 6, 0, 0)
