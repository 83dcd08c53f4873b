import json
from collections import Counter
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest

from retail_lake import SettingsError, load_settings
from retail_lake.config.kinds import KINDS
from retail_lake.simulate import pacing, recorded_truth, simulate
from tests.simulate.exports import contents, read


def test_the_same_seed_and_calls_give_the_same_files(tmp_path):
    for name, seed in {"a": 1, "b": 1, "c": 2}.items():
        simulate(tmp_path / name, rows=2000, seed=seed)
        simulate(tmp_path / name, rows=500)
    same, other = contents(tmp_path / "b"), contents(tmp_path / "c")
    assert contents(tmp_path / "a") == same
    assert all(same[name] != other[name] for name in same)


def test_the_default_is_fifteen_months_of_about_100_000_rows(demo_landing, exports):
    assert sum(map(len, exports.values())) == pytest.approx(100_000, rel=0.05)
    assert recorded_truth(demo_landing).until == datetime(2026, 12, 1)
    written = json.loads((demo_landing / ".simulator/truth.json").read_text())
    assert {feed: counts["landed"] for feed, counts in written["feeds"].items()} == {
        feed: len(rows) for feed, rows in exports.items()
    }


def test_a_later_call_carries_on(tmp_path):
    first = simulate(tmp_path, rows=20_000, days=30, start=date(2024, 2, 1))
    before, old = contents(tmp_path), {feed: read(tmp_path, feed) for feed in KINDS}
    second = simulate(tmp_path, rows=10_000)
    new = {feed: read(tmp_path, feed)[len(rows) :] for feed, rows in old.items()}

    assert first.end == second.start == datetime(2024, 3, 2)
    assert sum(second.rows.values()) == pytest.approx(10_000, rel=0.1)
    assert timedelta(days=12) < second.end - second.start < timedelta(days=18)
    assert second.rows == {feed: len(rows) for feed, rows in new.items()}
    assert all(contents(tmp_path)[name].startswith(content) for name, content in before.items())
    assert all(str(second.start) <= row["InvoiceDate"] < str(second.end) for row in new["web"])

    def shared(feed, column):
        return {row[column] for row in old[feed]} & {row[column] for row in new[feed]}

    assert not shared("pos", "BillNo") | shared("inventory", "LogID")
    assert all(invoice.startswith("C") for invoice in shared("web", "InvoiceNo"))
    assert len(shared("web", "CustomerID")) > 100
    was_open = {row["invoice_id"] for row in old["shipments"] if not row["delivery_timestamp"]}
    assert len(was_open) == first.truth.open_shipments > 0
    assert was_open == shared("shipments", "invoice_id")
    assert all(row["delivery_timestamp"] for row in new["shipments"] if row["invoice_id"] in was_open)


def test_a_large_call_is_made_in_batches_that_report_a_parcel_once(tmp_path, monkeypatch):
    monkeypatch.setattr(pacing, "ROWS_A_BATCH", 2000)
    so_far = [0]
    simulate(tmp_path, rows=20_000, days=40, on_batch=lambda _, rows: so_far.append(rows))
    assert len(so_far) > 9
    assert so_far[-1] == pytest.approx(20_000, rel=0.1)
    assert max(Counter(row["invoice_id"] for row in read(tmp_path, "shipments")).values()) == 1


def test_many_short_calls_keep_the_pace_and_the_cancellations(tmp_path):
    for name in ("once", "often"):
        simulate(tmp_path / name, rows=30_000, days=30)
    expected = simulate(tmp_path / "once", days=5).rows["web"]
    written = sum(simulate(tmp_path / "often", days=1 / 12).rows["web"] for _ in range(60))
    assert written == pytest.approx(expected, rel=0.1)
    cancelled = sum(row["InvoiceNo"].startswith("C") for row in read(tmp_path / "often", "web")[-written:])
    assert cancelled / written == pytest.approx(0.1, abs=0.01)


@pytest.mark.parametrize(("rows", "days"), [(1, 1 / 86400), (1, 3000), (50, 0.01), (5000, 0.001)])
def test_odd_sizes_work_and_can_be_carried_on(tmp_path, rows, days):
    simulate(tmp_path, rows=rows, days=days)
    simulate(tmp_path, days=1 / 86400)
    truth = simulate(tmp_path, rows=2000, days=2).truth
    assert all(0 < counts.landed == len(read(tmp_path, feed)) for feed, counts in truth.feeds.items())


@pytest.mark.parametrize(
    "options",
    [
        {"rows": 0},
        {"rows": 10**10},
        {"days": -1},
        {"days": float("nan")},
        {"days": 30_000},
        {"days": 0.001, "rows": 10**6},
        {"seed": -1},
        {"products": 5},
        {"products": 21},
        {"start": date(1900, 1, 1)},
    ],
    ids=str,
)
def test_impossible_sizes_are_refused_by_name(tmp_path, options):
    with pytest.raises(SettingsError, match=f"^--{next(iter(options))}: "):
        simulate(tmp_path, **options)
    assert not contents(tmp_path)


def test_a_pace_that_cannot_be_kept_is_refused(tmp_path):
    simulate(tmp_path, rows=100)
    with pytest.raises(SettingsError, match=r"^--rows: .* past the year 2099"):
        simulate(tmp_path, rows=10**6)
    simulate(tmp_path, rows=500, days=1 / 86400)
    with pytest.raises(SettingsError, match=r"^--days: .* more than a billion rows"):
        simulate(tmp_path, days=300)


@pytest.mark.parametrize("option", [{"new_files": True}, {"products": 40}, {"start": date(2020, 1, 1)}], ids=str)
def test_what_the_first_call_fixed_stays(tmp_path, option):
    simulate(tmp_path, rows=100)
    with pytest.raises(SettingsError, match="cannot change"):
        simulate(tmp_path, **option)


def test_another_reporting_currency_is_refused_since_the_rates_would_be_wrong(tmp_path):
    with pytest.raises(SettingsError, match="`currency` is EUR"):
        simulate(load_settings(landing=tmp_path, currency="EUR"))


def test_the_sample_has_each_feed_with_todays_columns(exports):
    sample = Path(__file__).parents[2] / "data/sample"
    assert all(read(sample, feed)[0].keys() == exports[feed][0].keys() for feed in KINDS)
