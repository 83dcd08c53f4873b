import pytest

import retail_lake
from retail_lake import SettingsError
from tests.scenarios import history

LINE = "1,A,1,2026-01-05,10,7,UK,York"


@pytest.fixture
def copy(lived, tmp_path):
    return lived.copy(tmp_path / "copy")


@pytest.mark.parametrize("lived", ["sail", pytest.param("spark", marks=pytest.mark.deploy)], indirect=True)
def test_replay_and_withdraw_leave_what_a_clean_run_would(copy, tmp_path):
    copy.configure("web", date_order="dmy")
    assert retail_lake.replay(copy.settings).feeds["web"].no_longer_rejected == 1
    assert retail_lake.withdraw(copy.settings, "web/tuesday.csv").feeds["web"].withdrawn == 9

    never = history.new_shop(tmp_path / "never")
    never.configure("web", date_order="dmy")
    for day in history.DAYS:
        day(never)
    (never.landing / "web/tuesday.csv").unlink()
    never.run()
    assert copy.tables() == never.tables()
    assert copy.rows("SELECT amount FROM fact_sales WHERE invoice_id = 'PRICED'") == [10, 10]
    assert copy.rows("SELECT count(*) FROM bronze_web WHERE _file = 'web/tuesday.csv'") == [9]
    assert copy.run().status == "nothing_new"


def test_replaying_twice_changes_nothing(on_sail, tmp_path):
    shop = on_sail.copy(tmp_path / "copy")
    shop.configure("web", date_order="dmy")
    retail_lake.replay(shop.settings)
    before = shop.versions()
    retail_lake.replay(shop.settings)
    assert shop.versions() == before | {"ops/runs": before["ops/runs"] + 1}


def test_reload_reads_a_file_under_new_settings_and_undoes_a_withdrawal(shop):
    shop.land("web/a.csv", f"{LINE},blue", header=f"{history.WEB},Colour")
    shop.run()
    retail_lake.withdraw(shop.settings, shop.landing / "web/a.csv")
    assert shop.counts("web") == (1, 0, 1, 0)
    assert retail_lake.withdraw(shop.settings, "web/a.csv").status == "nothing_new"
    shop.configure("web", extra_columns=["Colour"])
    retail_lake.reload(shop.settings, "web/a.csv")
    assert shop.counts("web") == (2, 1, 1, 0)
    assert shop.rows("SELECT Colour FROM fact_sales") == ["blue"]
    for action in (retail_lake.withdraw, retail_lake.reload):
        with pytest.raises(SettingsError, match=r"no file web/b\.csv\. Did you mean web/a\.csv\?"):
            action(shop.settings, "web/b.csv")


def test_of_an_overwritten_file_the_last_content_alone_can_be_withdrawn(shop):
    for price in (10, 99):
        shop.land("web/a.csv", f"1,A,1,2026-01-05,{price},7,UK,York")
        shop.run()
    retail_lake.withdraw(shop.settings, "web/a.csv", latest=True)
    assert shop.rows("SELECT amount FROM fact_sales") == [10]


def test_a_setting_that_changes_past_results_asks_for_a_rebuild(shop):
    shop.land("web/a.csv", LINE, LINE)
    shop.run()
    shop.configure("web", identical_lines="keep")
    with pytest.raises(SettingsError, match=r"identical_lines.*retail-lake rebuild"):
        shop.run()
    published = shop.versions()["gold/fact_sales"]
    retail_lake.rebuild(shop.settings)
    assert shop.counts("web") == (2, 2, 0, 0)
    assert shop.versions()["gold/fact_sales"] == published + 1
    assert shop.run().status == "nothing_new"


def test_a_bad_rates_file_is_refused_and_a_rate_that_is_removed_rejects_its_sales(shop):
    shop.configure("web", currency="EUR")
    shop.land("web/a.csv", LINE)
    shop.rates("2026-01-01,EUR,0.8")
    shop.run()
    shop.rates("2026-01-01,EUR,eight")
    [refused] = shop.run().refused_files
    assert (refused.path, refused.reason[:7]) == ("fx_rates.csv", "line 2:")
    shop.rates()
    assert "has no rates" in shop.run().refused_files[0].reason
    assert shop.rows("SELECT reporting_amount FROM fact_sales") == [8]
    shop.rates("2026-02-01,EUR,0.8")
    assert shop.run().feeds["web"].newly_rejected == 1
    assert shop.counts("web") == (1, 0, 0, 1)


@pytest.mark.parametrize(
    ("engine_name", "unit", "column", "values"),
    [
        ("sail", "day", "date_key", {"20260307"}),
        ("sail", "month", "month_key", {"202603"}),
        pytest.param("spark", "month", "month_key", {"202603"}, marks=pytest.mark.slow),
    ],
)
def test_a_corrected_date_leaves_no_row_in_its_old_partition(shop, request, engine_name, unit, column, values):
    if engine_name == "spark":
        request.getfixturevalue("spark")
    shop.options["partition_by"] = unit
    for name, day in (("a", "2026-01-05"), ("b", "2026-03-07")):
        shop.land(f"web/{name}.csv", f"1,A,1,{day},10,7,UK,York,1", header=f"{history.WEB},LineID")
        shop.land(f"inventory/{name}.csv", f"L1,A,INWARD,1,{day},Jar")
        shop.run()
        shop.options["engine"] = engine_name
    for fact in ("fact_sales", "fact_inventory"):
        assert shop.rows(f"SELECT date_key FROM {fact}") == [20260307]
        assert {part[column] for part in shop.delta_tables()[f"gold/{fact}"].partitions()} == values
