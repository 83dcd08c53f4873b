"""A real year of a gift shop's invoices, against answers that were counted separately."""

import os
import random
import shutil
import subprocess
import sys

import pytest

import retail_lake
from tests.frames import D
from tests.shop import Shop

FIGURES = """SELECT
    count(*), sum(amount), sum(amount) FILTER (NOT is_return), count(*) FILTER (customer_key = 0),
    count(DISTINCT invoice_id) FILTER (NOT is_return),
    count(DISTINCT person_key) FILTER (NOT is_return AND person_key != 0)
FROM fact_sales"""
ANSWERS = {
    "collapse": (5_263, (534_129, D("9748131.074"), D("10642110.804"), 132_565, 19_960, 4_338)),
    "keep": (0, (539_392, D("9769872.054"), D("10666684.544"), 132_603, 19_960, 4_338)),
}
# By file: its date order, records, rejects and the sum of `amount`.
AS_SAVED = {
    "mdy_crlf": ("mdy", 1_037, 1, D("24619.92")),
    "mdy_2digit_year": ("mdy", 999, 1, D("24503.75")),
    "retail_ii_headers": ("mdy", 99, 0, D("3109.73")),
    "dmy_unpadded": ("dmy", 149, 0, D("3949.99")),
    "semicolon_decimal_comma": ("dmy", 10_000, 46, D("180667.75")),
}


@pytest.mark.parametrize(
    ("engine_name", "mode", "runs"),
    [
        pytest.param("sail", "collapse", 3, marks=pytest.mark.slow),
        ("sail", "keep", 1),
        pytest.param("spark", "collapse", 2, marks=pytest.mark.deploy),
    ],
)
def test_the_year_gives_its_answers_in_any_order(real_landing, tmp_path, engine_name, mode, runs):
    shop = Shop(tmp_path, engine=engine_name, feeds={"web": {"identical_lines": mode}})
    files = sorted((real_landing / "web").iterdir())
    random.Random(7).shuffle(files)
    (shop.landing / "web").mkdir()
    for run in range(runs):
        for file in files[run::runs]:
            shutil.copy(file, shop.landing / "web")
        # In a process of its own, so that Spark is sized for the year, and Sail can be shown to need no Java.
        no_java = {"PATH": "", "JAVA_HOME": ""} if engine_name == "sail" else {}
        command = [sys.executable, "-m", "retail_lake", "run", "--config", shop.config]
        subprocess.run(command, check=True, env=os.environ | no_java)

    duplicates, figures = ANSWERS[mode]
    assert len(files) == 305
    assert shop.counts("web") == (541_909, figures[0], duplicates, 2_517)
    assert shop.rows(FIGURES) == [figures]
    assert shop.rows("SELECT sum(amount) FROM rejects") == [D("-22124.12")]
    customers = "SELECT count(DISTINCT customer_id), count(*) FROM dim_customer WHERE customer_key != 0"
    assert shop.rows(customers) == [(4_371, 4_387)]
    assert shop.rows("SELECT count(*) FROM dim_product WHERE product_key != 0") == [3_828]
    moves = shop.rows("SELECT country FROM dim_customer WHERE customer_id = '12431' ORDER BY valid_from")
    assert moves == ["Australia", "Belgium", "Australia", "Belgium", "Australia"]
    assert shop.rows("SELECT count(*) FROM fact_sales WHERE unit_price = 0.001") == [4]
    assert shop.rows("SELECT count(*) FROM fact_sales GROUP BY invoice_id ORDER BY 1 DESC LIMIT 1") == [1_114]
    if runs > 1 and engine_name == "sail":
        assert retail_lake.check(shop.settings).problems == []


def test_files_as_people_saved_them_need_only_their_date_order(real_data, shop, capsys, no_wait):
    for name in AS_SAVED:
        shutil.copy(real_data / "online_retail_as_saved" / f"{name}.csv", shop.landing)
        shop.configure(name, kind="web", paths=[f"{name}.csv"], identical_lines="keep")
    status, printed = shop.command(capsys, "run")
    assert status == 3
    assert "`date_order`" in printed.out
    assert shop.rows("SELECT count(*) FROM fact_sales") == [0]

    for name, (date_order, *_) in AS_SAVED.items():
        shop.configure(name, date_order=date_order)
    assert shop.command(capsys, "replay")[0] == 0
    for name, (_, records, rejected, amount) in AS_SAVED.items():
        assert shop.counts(name) == (records, records - rejected, 0, rejected)
        assert shop.rows(f"SELECT sum(amount), min(date_key) FROM fact_sales WHERE feed = '{name}'") == [
            (amount, 20101201)
        ]
