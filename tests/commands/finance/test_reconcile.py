import json
from dataclasses import replace
from datetime import date

import pytest
from deltalake import DeltaTable

import retail_lake
from retail_lake.state.runs import RunLog
from tests.frames import D
from tests.kpis.corner_shop import corner_shop


@pytest.fixture(scope="module")
def corner(tmp_path_factory):
    return corner_shop(tmp_path_factory.getbasetemp())


def lines_of(printed):
    return [" ".join(line.split()) for line in printed.out.splitlines()]


def test_the_real_year_leads_from_landed_to_net_with_nothing_unexplained(real_year):
    found = retail_lake.reconcile(real_year)
    steps = ("landed", "duplicates", "rejected", "net_revenue", "unexplained")
    assert [sum(getattr(month, step) for month in found.bridge) for step in steps] == [
        *map(D, ("9747747.934", "-21740.98", "22124.12", "9748131.074", "0"))
    ]
    assert (len(found.bridge), found.alarms) == (13, [])


def test_each_feed_is_shown_with_the_steps_that_it_has(corner, capsys):
    status, printed = corner.command(capsys, "reconcile")
    assert status == 0
    assert {
        "pos, in EUR; net revenue in GBP",
        "Month Landed Exchange Net revenue",
        "2024-03 66.00 -33.00 33.00",
        "Month Landed Duplicates Net revenue",
        "Total 105.00 -20.00 85.00",
        "Rejected rows whose value cannot be read, and is in no column: 1.",
        "Nothing is unexplained.",
    } <= {*lines_of(printed)}


def test_a_difference_from_finance_beyond_the_tolerance_gives_status_3(corner, capsys, tmp_path):
    totals = tmp_path / "totals.csv"
    totals.write_text("month,feed,net_revenue\n2024-01,web,55.01\n2024-03,,53\n2024-02,pos,9.50\n2024-04,web,0\n")
    status, printed = corner.command(capsys, "reconcile", "--against", totals)
    assert status == 3
    assert lines_of(printed)[-2:] == [
        "Finance gave no total for 2023-03 web, 2024-02 web.",
        "2024-02, pos: our net revenue is 0.50 GBP above finance's.",
    ]
    status, printed = corner.command(capsys, "reconcile", "--against", totals, "--tolerance", "0.5", "--json")
    differences = [D(row["difference"]) for row in json.loads(printed.out)["comparisons"]]
    assert (status, differences) == (0, [D("-0.01"), D("0.5"), 0, 0])
    assert corner.command(capsys, "reconcile", "--tolerance", "1%")[0] == 2


def test_gold_that_lost_a_row_is_unexplained(corner, tmp_path, monkeypatch):
    shop = corner.copy(tmp_path / "copy")
    facts = DeltaTable(shop.lake / "gold/fact_sales")
    facts.delete("invoice_id = '104'")
    published = RunLog.last_published

    def with_the_loss(log, lake):
        run = published(log, lake)
        return replace(run, versions=run.versions | {"gold/fact_sales": facts.version()})

    monkeypatch.setattr(RunLog, "last_published", with_the_loss)
    found = retail_lake.reconcile(shop.settings)
    assert [(row.month, row.unexplained) for row in found.bridge if row.unexplained] == [(date(2024, 3, 1), -20)]
    assert "2024-03, web: -20.0000 is unexplained" in found.alarms[0]
