from dataclasses import replace

from pytest import approx  # noqa: PT013


def test_rows_by_layer_and_feed(pick):
    assert pick("feed, bronze, duplicates, rejected, silver, gold", "pipeline_rows") == [
        ("web", 12, 1, 2, 9, 9),
        ("inventory", 7, 0, 0, 7, 7),
        ("shipments", 5, 0, 0, 5, 5),
        ("products", 4, 0, 0, 4, 4),
        ("pos", 3, 0, 0, 3, 3),
    ]
    assert pick("*", "pipeline_duplicates") == [("web", "identical", 1)]


def test_a_row_counts_under_each_of_its_reasons(pick):
    assert pick("reason, lines, share_of_rejects, share_of_landed", "pipeline_rejects") == [
        (reason, 1, 1 / 2, approx(1 / 12)) for reason in ("invalid_price", "negative_quantity", "non_positive_price")
    ]


def test_freshness_is_by_the_day_of_loading(pick, corner):
    [(started, finished)] = corner.rows("SELECT started_at, finished_at FROM runs")
    [(day, lines, at)] = pick("load_day, lines, last_loaded_at", "pipeline_freshness WHERE feed = 'web'")
    assert started <= at <= finished
    assert (day, lines) == (at.date(), 12)


def test_the_summary(pick):
    columns = "feeds, bronze, duplicates, rejected, silver, gold, reject_share, is_reconciled"
    assert pick(columns, "pipeline_summary") == [(5, 31, 1, 2, 28, 28, approx(2 / 31), True)]


def test_the_summary_shows_rows_missing_from_gold(kpis):
    damaged = replace(kpis, reader=kpis.reader.holding("fact_sales", "FROM gold.fact_sales WHERE feed = 'web'"))
    assert damaged.row("pipeline_summary")["is_reconciled"] is False
