import pytest
from deltalake import QueryBuilder

import retail_lake
from retail_lake.silver import judging
from tests.frames import D, at
from tests.scenarios import history


def lines(shop, invoice, columns="amount"):
    return shop.rows(f"SELECT {columns} FROM fact_sales WHERE invoice_id = upper('{invoice}') ORDER BY ALL")


def test_every_row_is_accounted_for(lived):
    feeds = retail_lake.status(lived.settings).feeds
    assert {name: (c.landed, c.accepted, c.duplicates, c.rejected) for name, c in feeds.items()} == {
        "web": (36, 24, 7, 5),
        "shop_de": (3, 3, 0, 0),
        "pos": (4, 3, 0, 1),
        "inventory": (5, 3, 1, 1),
        "shipments": (4, 3, 1, 0),
        "products": (1, 1, 0, 0),
    }


def test_each_run_reports_its_own_rows(lived):
    monday, tuesday, wednesday = lived.reports
    assert (monday.feeds["web"].landed, monday.feeds["web"].identical_worth) == (22, {"GBP": 10})
    assert monday.feeds["shop_de"].reject_reasons == {"missing_fx_rate": 1}
    assert (tuesday.feeds["web"].landed, tuesday.feeds["web"].replaced) == (14, 2)
    assert wednesday.feeds["shop_de"].no_longer_rejected == 1
    assert lived.rows("SELECT status FROM runs") == ["published"] * 3


def test_a_second_run_commits_nothing(lived):
    before = lived.versions()
    assert lived.run().status == "nothing_new"
    assert lived.versions() == before


def test_a_file_delivered_again_changes_nothing(lived):
    assert lived.rows("SELECT file, quantity FROM sales WHERE invoice_id = 'AGAIN' ORDER BY 2") == [
        ("web/again.csv", 1),
        ("web/again.csv", 2),
    ]


def test_a_corrected_line_updates_and_leaves_the_invoices_other_lines(lived):
    assert lines(lived, "priced") == [10, 12]


def test_a_line_moves_to_its_corrected_customer(lived):
    joined = "fact_sales JOIN dim_customer USING (customer_key)"
    assert lived.rows(f"SELECT customer_id FROM {joined} WHERE invoice_id = 'REASSIGNED'") == ["88"]
    assert lived.rows("SELECT count(*) FROM dim_customer WHERE customer_id = '77'") == [0]


def test_two_shops_order_1001_are_two_orders_of_two_people(lived):
    assert lines(lived, "1001", "feed, reporting_amount") == [("shop_de", 8), ("web", 10)]
    assert lived.rows("SELECT source FROM dim_customer WHERE customer_id = '2' ORDER BY 1") == ["pos", "shop_de", "web"]


def test_a_cancellation_never_replaces_its_sale(lived):
    found = lived.rows("SELECT invoice_id, amount FROM fact_sales WHERE feed = 'web' AND order_id = '1001' ORDER BY 1")
    assert found == [("1001", 10), ("C1001", -10)]


def test_an_invoice_split_between_appends_keeps_its_lines(lived):
    assert lines(lived, "split") == [3, 3, 6]


def test_a_mended_row_leaves_the_rejects_and_a_spoilt_one_replaces_nothing(lived):
    assert (lines(lived, "mended"), lines(lived, "spoilt")) == ([7], [10])
    assert lived.rows("SELECT file, line, reasons FROM rejects WHERE feed = 'web' ORDER BY 1, 2") == [
        ("web/again_copy.csv", 4, ["invalid_quantity"]),
        ("web/monday.csv", 9, ["negative_quantity", "non_positive_price"]),
        ("web/monday.csv", 10, ["ambiguous_date"]),
        ("web/monday.csv", 11, ["wrong_field_count"]),
        ("web/tuesday.csv", 6, ["invalid_price"]),
    ]


def test_a_sale_with_no_customer_or_product_is_on_the_unknown_members(lived):
    assert lines(lived, "anonymous", "customer_key, product_key, country") == [(0, 0, "Unknown")]


@pytest.mark.parametrize(
    ("customer", "cities"),
    [("late", "York Bath"), ("batch", "York Lyon"), ("back", "York Bath York"), ("blank", "Unknown York")],
)
def test_a_customers_versions_follow_event_time(lived, customer, cities):
    starts = [at(f"2026-01-0{day} 09:00") for day in range(1, len(cities.split()) + 1)]
    ends = [*starts[1:], None]
    mine = f"WHERE customer_id = upper('{customer}')"
    assert lived.rows(f"SELECT city, valid_from, valid_to, is_current FROM dim_customer {mine} ORDER BY 2") == [
        (city, start, end, end is None) for city, start, end in zip(cities.split(), starts, ends, strict=True)
    ]


@pytest.mark.parametrize("fact", ["fact_sales", "fact_shipments"])
def test_every_fact_is_on_the_version_valid_at_its_time(lived, fact):
    is_valid = "sold_at >= valid_from AND (valid_to IS NULL OR sold_at < valid_to)"
    assert lived.rows(f"SELECT DISTINCT {is_valid} FROM {fact} LEFT JOIN dim_customer USING (customer_key)") == [True]


def test_shipments_wait_for_their_order_and_their_delivery(lived):
    joined = "fact_shipments JOIN dim_customer USING (customer_key)"
    assert lived.rows(f"SELECT invoice_id, source, customer_id, delivery_days FROM {joined} ORDER BY 1") == [
        ("1001", "web", "2", 3),
        ("FUTURE", "web", "6", None),
        ("LATE3", "web", "LATE", 2),
    ]


def test_a_corrected_movement_moves_and_takes_its_mistaken_product_with_it(lived):
    assert lived.rows("SELECT log_id, date_key, quantity_change FROM fact_inventory ORDER BY 1") == [
        ("L1", 20260102, 50),
        ("L2", 20260105, -5),
        ("L4", 20260205, 1),
    ]
    assert lived.rows("SELECT name FROM dim_product ORDER BY product_id") == ["Jam jar", "Stored lid", "Unknown"]


def test_late_and_corrected_rates_restate_the_sales_that_they_cover(lived):
    assert lived.rows("SELECT fx_rate FROM fact_sales WHERE feed = 'shop_de' ORDER BY sold_at") == [
        D("0.7"),
        D("0.8"),
        D("0.9"),
    ]
    assert lived.rows("SELECT min(date_key), max(date_key), count(*) FROM dim_date") == [(20250101, 20261231, 730)]


def test_an_extra_column_reaches_the_fact_and_an_unknown_one_stays_out_of_the_lake(lived):
    notes = lived.rows("SELECT Gift_note FROM fact_sales WHERE feed = 'shop_de' ORDER BY sold_at")
    assert notes == [None, None, "Alles Gute"]
    assert lived.reports[1].unknown_columns == {"shop_de": ["Phone"]}
    assert "0171" not in str(lived.rows("SELECT * FROM bronze_shop_de"))


def test_deltalake_reads_every_table(lived):
    counted = retail_lake.status(lived.settings).tables | {"ops/runs": 3}
    assert lived.delta_tables().keys() == counted.keys()
    for name, table in lived.delta_tables().items():
        assert table.protocol().min_reader_version == 1
        assert name == "ops/runs" or table.metadata().configuration["delta.enableDeletionVectors"] == "false"
        assert QueryBuilder().register("t", table).execute("SELECT * FROM t").read_all().num_rows == counted[name]


def test_on_spark_bronze_is_streamed_and_the_rest_merged(on_spark):
    tables = on_spark.delta_tables()
    assert {entry["operation"] for entry in tables["bronze/web"].history()} == {"CREATE TABLE", "STREAMING UPDATE"}
    for name in ("silver/sales", "gold/dim_customer", "gold/fact_sales"):
        assert next(iter(tables[name].history()))["operation"] == "MERGE"


@pytest.mark.deploy
def test_the_engines_may_take_turns(on_sail, on_both):
    assert on_both.tables() == on_sail.tables()


def test_the_engines_give_the_same_tables(on_spark, on_sail):
    assert on_spark.tables() == on_sail.tables()
    for ours, theirs in zip(on_spark.delta_tables().values(), on_sail.delta_tables().values(), strict=True):
        columns = [[(f.name, f.type, f.nullable) for f in table.schema().fields] for table in (ours, theirs)]
        assert columns[0] == columns[1]


def test_one_run_and_a_rebuild_give_the_same_tables_as_three_runs(on_sail, tmp_path):
    at_once = history.new_shop(tmp_path / "at_once")
    for day in history.DAYS:
        day(at_once)
    at_once.run()
    rebuilt = on_sail.copy(tmp_path / "rebuilt")
    retail_lake.rebuild(rebuilt.settings)
    assert at_once.tables() == rebuilt.tables() == on_sail.tables()


def test_rows_judged_as_in_a_large_run_give_the_same_tables(lived, tmp_path, monkeypatch):
    monkeypatch.setattr(judging, "MANY_ROWS", 0)
    rebuilt = lived.copy(tmp_path / "rebuilt")
    retail_lake.rebuild(rebuilt.settings)
    set_aside = "SELECT feed, source_row, reason, detail FROM duplicates ORDER BY 1, 2"
    assert rebuilt.tables() == lived.tables()
    assert rebuilt.rows(set_aside) == lived.rows(set_aside)
