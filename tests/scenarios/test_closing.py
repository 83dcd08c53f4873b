"""Closed months stay as they were signed, and what moves them is booked later."""

import csv
import itertools
import json
import random
from collections import defaultdict
from datetime import UTC, datetime
from functools import partial

import httpx
import pytest
from deltalake import DeltaTable

import retail_lake
from retail_lake import LakeError, SettingsError
from retail_lake.serve import serving
from retail_lake.state import runs
from retail_lake.state.lake import open_lake
from tests.frames import D
from tests.scenarios.test_crashes import crashes_after
from tests.shop import Shop

HEADER = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice,Currency"
MONTHS = "SELECT month, feed, net_revenue, adjustments, booked FROM finance_months"
ADJUSTMENTS = "SELECT month, invoice_id, before, after, booked_in, cause, source FROM finance_adjustments"


def open_shop(root, **options):
    shop = Shop(root, **options)
    shop.rates("2025-01-01,USD,0.8")
    lines = ("1,A,1,2026-01-05,10,GBP", "2,A,2,2026-02-05,10,GBP", "3,A,1,2026-02-06,50,USD", "4,A,1,2026-03-01,7,GBP")
    shop.land("web/1.csv", *lines, header=HEADER)
    shop.land("web/mistake.csv", "5,A,1,2026-02-07,3,GBP", header=HEADER)
    shop.land("pos/1.csv", "1,A,1,2026-02-05,4,,UK,York", "1,A,1,2026-02-05,6,,UK,Hull")
    return shop


def move_february(shop, **options):
    shop.land("web/2.csv", "2,A,3,2026-02-05,10,GBP", "6,A,1,2025-12-31,1,GBP", header=HEADER)
    shop.land("pos/2.csv", "1,A,2,2026-02-05,4,,UK,York")
    shop.rates("2025-01-01,USD,0.8", "2026-02-06,USD,0.9")
    return retail_lake.withdraw(shop.settings, "web/mistake.csv", **options)


SIGNED = [("2026-01", "web", 10, 0, 10), ("2026-02", "pos", 10, 0, 10), ("2026-02", "web", 63, 0, 63)]
MOVED = [*SIGNED, ("2026-03", "pos", 0, 4, 4), ("2026-03", "web", 7, 13, 20)]
WHY = [
    ("2025-12", "6", 0, 1, "2026-03", "file", "web/2.csv"),
    ("2026-02", "1", 4, 8, "2026-03", "file", "pos/2.csv"),
    ("2026-02", "2", 20, 30, "2026-03", "file", "web/2.csv"),
    ("2026-02", "3", 40, 45, "2026-03", "rate", "USD 2026-02-06"),
    ("2026-02", "5", 3, 0, "2026-03", "withdrawal", "web/mistake.csv"),
]


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    shop = open_shop(tmp_path_factory.mktemp("closing"))
    shop.run()
    shop.closed = retail_lake.close(shop.settings, "2026-02")
    shop.report = move_february(shop)
    return shop


def test_what_moves_a_closed_month_is_booked_in_the_first_open_one_with_its_cause(moved):
    assert [(month.month, month.run_id, month.booked) for month in moved.closed] == [
        ("2026-01", 1, 10),
        ("2026-02", 1, 73),
    ]
    assert moved.rows(MONTHS) == MOVED
    assert moved.rows(ADJUSTMENTS) == WHY
    assert moved.rows("SELECT sum(reporting_amount) FROM fact_sales") == [sum(row[-1] for row in MOVED)]
    assert [alarm.partition(". That")[0] for alarm in moved.report.alarms] == [
        "web: 2025-12 is closed, and this run moved its net revenue by +1.00 GBP",
        "pos: 2026-02 is closed, and this run moved its net revenue by +4.00 GBP",
        "web: 2026-02 is closed, and this run moved its net revenue by +12.00 GBP",
    ]


def test_reconcile_the_list_and_the_api_show_it(moved, capsys):
    for command in (["reconcile"], ["close", "--list"]):
        status, printed = moved.command(capsys, *command)
        february = [line.split() for line in printed.out.splitlines() if line.strip().startswith("2026-02")][-1]
        assert (status, february[-3:]) == (0, ["73.00", "73.00", "16.00"])
    with (
        serving(moved.settings, port=0) as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client,
    ):
        found = client.get("/api/closed-months").json()
        assert [(month["month"], month["moved"]) for month in found["months"]] == [
            ("2026-02", 16),
            ("2026-01", 0),
            ("2025-12", 1),
        ]
        assert [row["invoice_id"] for row in found["adjustments"]] == ["2", "3", "1", "5", "6"]
        assert len(client.get("/api/csv/finance_adjustments").text.splitlines()) == 6


@pytest.mark.slow
def test_closing_freezes_adjustments_too_and_it_all_outlives_a_rebuild_and_a_vacuum(moved, tmp_path):
    shop = moved.copy(tmp_path / "copy")
    retail_lake.close(shop.settings, "2026-04")
    shop.land("web/3.csv", "2,A,1,2026-02-05,10,GBP", header=HEADER)
    assert "-20.00 GBP. That is booked in 2026-05" in shop.run().alarms[0]
    assert retail_lake.rebuild(shop.settings).alarms == []
    retail_lake.maintain(shop.settings, keep_hours=0)
    assert shop.rows(MONTHS) == [*MOVED, ("2026-05", "web", 0, -20, -20)]
    assert shop.rows(ADJUSTMENTS) == [*WHY, ("2026-02", "2", 30, 10, "2026-05", "file", "web/3.csv")]
    assert retail_lake.check(shop.settings).problems == []

    for last in ("2026-03", "2026-02"):
        assert retail_lake.close(shop.settings, reopen=True)[-1].month == last
    assert shop.rows(MONTHS) == [*MOVED[:-1], ("2026-03", "web", 7, -7, 0)]
    record = "SELECT month, action FROM month_closings WHERE month > '2026-02' ORDER BY closing_id, month"
    assert shop.rows(record) == [
        ("2026-03", "closed"),
        ("2026-04", "closed"),
        ("2026-04", "reopened"),
        ("2026-03", "reopened"),
    ]
    retail_lake.close(shop.settings, reopen=True)
    assert retail_lake.close(shop.settings, reopen=True) == []
    assert shop.rows("SELECT sum(abs(adjustments)), sum(booked) FROM finance_months") == [(0, 87)]


def test_what_cannot_be_closed_changes_nothing(moved, tmp_path, capsys):
    shop, this_month = moved.copy(tmp_path / "copy"), f"{datetime.now(UTC):%Y-%m}"
    versions = shop.versions()
    for arguments, said in [
        ([this_month], "is not over"),
        (["2026-13"], "written as 2026-02"),
        (["February"], "written as 2026-02"),
        (["2026-01", "--reopen"], "that is 2026-02"),
        ([], "Give one of"),
        (["--list", "--reopen"], "Give one of"),
    ]:
        status, printed = shop.command(capsys, "close", *arguments)
        assert (status, said in printed.err) == (2, True), printed.err
    assert json.loads(shop.command(capsys, "close", "2026-01", "--json")[1].out)[-1]["month"] == "2026-02"
    with pytest.raises(SettingsError, match="signed in GBP"):
        retail_lake.rebuild(Shop(shop.root, currency="USD").settings)
    assert shop.versions() == versions

    DeltaTable(shop.lake / "gold/fact_sales").update({"reporting_amount": "99"}, predicate="invoice_id = '4'")
    tables = open_lake(shop.settings).tables
    log = runs.RunLog.read(tables)
    runs.publish_again(tables, log, log.published, "run", tables.versions(["gold/fact_sales"]))
    with pytest.raises(LakeError, match=r"92.0000 of web in 2026-03 is unexplained"):
        retail_lake.close(shop.settings, "2026-04")
    assert retail_lake.close(shop.settings)[-1].month == "2026-02"


def test_a_period_that_is_delivered_without_an_invoice_is_named(shop):
    shop.configure("web", redelivery="period")
    shop.land("web/1.csv", "1,A,1,2026-01-05,10,GBP", "2,A,1,2026-01-05,5,GBP", header=HEADER)
    shop.run()
    retail_lake.close(shop.settings, "2026-01")
    shop.land("web/2.csv", "2,A,1,2026-01-05,5,GBP", header=HEADER)
    shop.run()
    assert shop.rows(ADJUSTMENTS) == [("2026-01", "1", 10, 0, "2026-02", "file", "web/2.csv")]


@pytest.mark.slow
def test_a_closing_that_is_killed_is_finished_by_the_next_run_and_a_reopening_is_not_doubled(tmp_path):
    start = open_shop(tmp_path / "start")
    start.run()
    for commits in itertools.count(1):
        shop = start.copy(tmp_path / str(commits))
        if not crashes_after(commits, partial(retail_lake.close, shop.settings, "2026-02")):
            break
        move_february(shop)
        assert (shop.rows(MONTHS), shop.rows(ADJUSTMENTS)) == (MOVED, WHY), commits
        if commits < 4:
            assert crashes_after(commits, partial(retail_lake.close, shop.settings, reopen=True))
            assert retail_lake.close(shop.settings, reopen=True)[-1].month == "2026-01"
    assert commits > 5


@pytest.mark.slow
def test_on_the_real_year_each_closed_month_stays_put_and_all_add_up(real_landing, shop):
    """A tenth of the days come a month late, and a tenth come again with a line corrected."""
    shop.configure("web", identical_lines="keep")
    (shop.landing / "web").mkdir()
    pick, by_month, later = random.Random(18), defaultdict(list), []
    for file in sorted((real_landing / "web").iterdir()):
        header, *rows = csv.reader(file.read_text("utf-8").splitlines())
        by_month[rows[0][4][:7]].append((file.name, rows))
    truth, signed = {}, {}

    def deliver(name, rows):
        with (shop.landing / "web" / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
        truth[name] = sum(D(row[3]) * D(row[5]) for row in rows if D(row[5]) > 0)

    for month, days in [*by_month.items(), ("2012-01", [])]:
        due, later, before = later, [], sum(truth.values())
        for name, rows in due:
            deliver(name, rows)
        adjusted = sum(truth.values()) - before
        for name, rows in days:
            if (luck := pick.random()) >= 0.1:
                deliver(name, rows)
            if luck < 0.2:
                line = next(row for row in rows if D(row[5]) > 0 and int(row[3]) > 0)
                later.append(
                    (name, [[*row[:3], str(int(row[3]) + 5), *row[4:]] if row is line else row for row in rows])
                )
        alarms = shop.run().alarms
        assert sum("is closed, and this run moved" in alarm for alarm in alarms) == bool(adjusted)
        retail_lake.close(shop.settings, month)
        signed[month] = (sum(truth.values()) - before - adjusted, adjusted, sum(truth.values()) - before)
        booked = shop.rows("SELECT month, net_revenue, adjustments, booked FROM finance_months")
        assert {row[0]: row[1:] for row in booked} == {
            month: figures for month, figures in signed.items() if any(figures)
        }
        assert shop.rows("SELECT sum(reporting_amount) FROM fact_sales") == [sum(truth.values())]
    assert sum(bool(adjusted) for _, adjusted, _ in signed.values()) > 10
    assert shop.rows("SELECT DISTINCT cause FROM finance_adjustments") == ["file"]
