"""A public month of three tills' receipts, loaded as a new user would, against answers that were counted separately."""

import subprocess
import sys
import tarfile

import pytest
import yaml

import retail_lake
from tests.frames import D
from tests.shop import Shop


@pytest.mark.parametrize("engine_name", ["sail", pytest.param("spark", marks=pytest.mark.deploy)])
def test_the_settings_that_inspect_prints_give_the_shops_totals(real_data, tmp_path, capsys, engine_name):
    with tarfile.open(real_data / "coffee_shops.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    [receipts] = tmp_path.glob("coffee_shops/*sales*.csv")
    shop = Shop(tmp_path / "shop", engine=engine_name)

    printed = shop.command(capsys, "inspect", receipts)[1].out
    pasted = printed[printed.index("feeds:") :]
    # The one choice is left as it is printed, since the answers are at quantity times price.
    assert [line.strip() for line in pasted.splitlines() if "#" in line] == ["# LineAmount: line_item_amount"]
    shop.options |= yaml.safe_load(pasted)
    (shop.landing / "pos").mkdir()
    receipts.rename(shop.landing / "pos" / receipts.name)
    # In a process of its own, so that Spark is sized for the month. An alarm would give another exit status.
    subprocess.run([sys.executable, "-m", "retail_lake", "run", "--config", shop.config], check=True)

    assert shop.counts("pos") == (49_894, 49_888, 0, 6)
    totals = shop.rows("SELECT count(*), count(DISTINCT order_key), sum(amount) FROM fact_sales")
    assert totals == [(49_888, 39_265, D("234182.40"))]
    by_store = dict(shop.rows("SELECT store, sum(amount) FROM fact_sales GROUP BY store"))
    assert by_store == {"3": D("77453.58"), "5": D("77200.57"), "8": D("79528.25")}
    assert shop.rows("SELECT count(*) FROM dim_customer WHERE customer_id = '0'") == [0]
    assert retail_lake.reconcile(shop.settings).alarms == []
