"""Users' own checks, of rows and of the result."""

import json

import pytest

import retail_lake
from retail_lake import LakeError, SettingsError
from tests.shop import HEADERS, Shop

REVENUE = "SELECT total_revenue FROM kpi_summary"
TOO_MANY = "-- action: stop\nSELECT quantity, file, line FROM sales WHERE quantity > 100;"


def sale(invoice, quantity=1, price=10):
    return f"{invoice},A,{quantity},2026-01-05,{price},7,UK,York"


def write_check(shop, name, query):
    (folder := shop.root / "checks").mkdir(exist_ok=True)
    (folder / f"{name}.sql").write_text(query)
    shop.options["checks"] = str(folder)


@pytest.mark.parametrize("engine_name", ["sail", pytest.param("spark", marks=pytest.mark.slow)])
def test_a_row_that_a_check_rejects_is_accounted_for(request, tmp_path, engine_name):
    spark = request.getfixturevalue("spark") if engine_name == "spark" else None
    shop = Shop(tmp_path, engine=engine_name, max_reject_share=0.5)
    checks = {"too_dear": {"when": "unit_price > 500"}, "heavy": {"when": "Weight > 20", "action": "warn"}}
    shop.configure("web", checks=checks, extra_columns=["Weight"])
    shop.land("web/1.csv", f"{sale(1)},25", f"{sale(2, 2, 600)},30", f"{sale(3)},", header=f"{HEADERS['web']},Weight")
    report = shop.run(spark=spark)
    assert (shop.counts("web"), report.feeds["web"].reject_reasons) == ((3, 2, 0, 1), {"too_dear": 1})
    assert report.notes == [
        "web: the check `heavy` warns of 1 of the rows. They count, and `sales._warnings` marks them."
    ]
    [reject] = retail_lake.rejects(shop.settings, reason="too_dear").to_pylist()
    assert (reject["line"], "own check" in reject["remedy"]) == (3, True)
    assert shop.rows("SELECT landed, rejected, net_revenue, unexplained FROM pipeline_bridge") == [(1220, -1200, 20, 0)]
    assert retail_lake.reconcile(shop.settings).alarms == []

    shop.options["engine"] = "sail"
    shop.configure("web", checks={"too_dear": "unit_price > 1000"})
    with pytest.raises(SettingsError, match="run `retail-lake rebuild`"):
        shop.run()
    retail_lake.rebuild(shop.settings)
    assert shop.rows(REVENUE) == [1220]


@pytest.mark.slow
def test_a_check_stops_a_run_until_one_of_the_ways_out_is_taken(shop, capsys):
    write_check(shop, "too_many", TOO_MANY)
    write_check(shop, "no_failures", "SELECT run_id FROM runs WHERE command = 'unheard of'")
    shop.land("web/1.csv", sale(1))
    assert shop.run().alarms == []

    shop.land("web/2.csv", sale(2), sale(3, 1000))
    for _ in range(2):
        status, printed = shop.command(capsys, "run")
        assert (status, "--accept too_many" in printed.err, shop.rows(REVENUE)) == (1, True, [10])
        assert printed.out.split()[-3:] == ["web/2.csv", "3", "1000.0000"]
    assert "1000.0000" in shop.command(capsys, "status")[1].out
    assert "1000.0" not in str(shop.rows("SELECT error FROM runs"))
    shop.land("web/3.csv", sale(3, 10))
    assert (shop.run().alarms, shop.rows(REVENUE)) == ([], [120])

    shop.land("web/4.csv", sale(4, 500))
    with pytest.raises(LakeError, match="too_many"):
        retail_lake.withdraw(shop.settings, "web/1.csv")
    assert shop.rows("SELECT count(*) FROM runs WHERE command = 'withdraw'") == [1]
    retail_lake.withdraw(shop.settings, "web/4.csv")
    assert shop.rows(REVENUE) == [110]

    shop.land("web/5.csv", sale(5, 200))
    assert shop.command(capsys, "run", "--accept", "too_meny")[0] == 2
    assert (shop.command(capsys, "run", "--accept", "too_many")[0], shop.rows(REVENUE)) == (3, [2110])
    [recorded] = shop.rows("SELECT checks FROM runs ORDER BY run_id DESC LIMIT 1")
    assert [(one["rows"], one["is_accepted"]) for one in json.loads(recorded)] == [(0, False), (1, True)]
    assert shop.run().alarms == ["The check `too_many` gives 1 row."]

    shop.land("web/6.csv", sale(6))
    assert shop.command(capsys, "run")[0] == 1
    write_check(shop, "too_many", TOO_MANY.replace("100", "999"))
    assert (shop.run().alarms, shop.rows(REVENUE)) == ([], [2120])


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("SELEC 1", "syntax error"),
        ("SELECT quantty FROM sales", "quantty"),
        ("DELETE FROM sales", "one SELECT"),
        ("COPY sales TO 'out.csv'", "one SELECT"),
        ("SELECT * FROM read_csv('landing/web/1.csv')", "disabled"),
        ("SELECT * FROM mine, read_csv('landing/web/1.csv')", "mine"),
        ("-- action: halt\nSELECT 1", "should be stop or alarm"),
    ],
)
def test_a_wrong_check_is_named_before_anything_is_written(shop, query, said):
    (tables := shop.root / "tables").mkdir()
    (tables / "mine.py").write_text("import retail_lake\n@retail_lake.table(key='a')\ndef mine(sales): ...")
    shop.options["tables"] = tables
    write_check(shop, "wrong", query)
    shop.land("web/1.csv", sale(1))
    with pytest.raises(SettingsError, match=f"checks: .*wrong.sql: .*{said}"):
        shop.run()
    assert not shop.lake.exists()
