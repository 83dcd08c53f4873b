"""Delta may drop a published version that is a month old from its log, even during a run. The lake carries on."""

import os
import time
from unittest.mock import patch

import pytest

import retail_lake
from retail_lake import LakeError
from retail_lake.lakehouse.tables.folder import FolderTables
from tests.scenarios.linked import FILES, Retailer
from tests.scenarios.test_linked_histories import MONEY

ORDERS = ("silver/orders", "silver/products")


@pytest.mark.parametrize("is_at_hand", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_a_feed_that_was_quiet_for_a_month_does_not_stop_spark(spark, shop, is_at_hand):
    shop.land("web/a.csv", "1,A,1,2026-01-05,10,7,UK,York", "1,B,x,2026-01-05,10,7,UK,York")
    shop.options["max_reject_share"] = 1
    shop.run()
    for name in ("bronze/web", "silver/rejects"):
        shop.delta_tables()[name].alter.set_table_properties({"delta.checkpointInterval": "1"})
    for file in shop.lake.glob("*/*/_delta_log/*"):
        os.utime(file, (time.time() - 40 * 86_400,) * 2)
    shop.land("web/b.csv", "2,A,1,2026-02-15,5,7,UK,York", "2,B,x,2026-02-15,5,7,UK,York")
    shop.options["engine"] = "spark"
    with patch.object(FolderTables, "is_at_hand", is_at_hand):
        shop.run()
    assert not (shop.lake / f"{'bronze/web' if is_at_hand else 'silver/rejects'}/_delta_log/{0:020}.json").exists()
    assert (shop.rows("SELECT sum(amount) FROM fact_sales"), shop.counts("web")) == ([15], (4, 2, 0, 2))


def test_readers_say_what_to_do_and_a_run_says_what_it_cannot_tell(shop):
    shop.land("web/a.csv", "1,A,1,2026-01-05,10,7,UK,York")
    shop.run()
    retail_lake.close(shop.settings, "2026-01")
    shop.expire("gold/fact_sales")
    with pytest.raises(LakeError, match=r"too old for Delta to read\. Run the pipeline"):
        shop.rows("SELECT 1")
    shop.land("web/late.csv", "2,A,1,2026-01-06,5,7,UK,York")
    [alarm] = shop.run().alarms
    assert "cannot tell whether it moved a closed month" in alarm
    assert shop.rows("SELECT sum(amount) FROM fact_sales") == [15]


@pytest.mark.parametrize("name", ["silver/sales", "gold/fact_sales"])
def test_a_file_that_the_newest_version_has_lost_is_no_expiry(shop, name):
    shop.land("web/a.csv", "1,A,1,2026-01-05,10,7,UK,York")
    shop.run()
    for file in (shop.lake / name).glob("*.parquet"):
        file.unlink()
    shop.land("web/b.csv", "2,A,1,2026-01-05,5,7,UK,York")
    with pytest.raises(LakeError, match=f"{name}/.* is gone"):
        shop.run()
    retail_lake.rebuild(shop.settings)
    assert shop.rows("SELECT sum(amount) FROM fact_sales") == [15]


@pytest.mark.slow
@pytest.mark.parametrize("when", ["before_the_run", "before_each_layer", "as_a_partner_is_written"])
def test_linked_tables_end_with_the_right_money(tmp_path, caplog, when):
    shop = (retailer := Retailer(tmp_path, seed=5)).shop
    for feed in FILES:
        retailer.deliver(feed, 12)
    shop.run()
    for feed in ("web", "orders", "products"):
        retailer.deliver(feed, 5)
    if when == "as_a_partner_is_written":
        # As in a bucket, where the version has not been opened already.
        with patch.object(FolderTables, "is_at_hand", False):
            shop.run(on_step=lambda step, seconds: seconds and step in ORDERS and shop.cut_log(step))
    else:
        shop.expire(*(shop.delta_tables() if when == "before_the_run" else ORDERS))
        for layer in [None] if when == "before_the_run" else ["bronze", "silver", "gold"]:
            shop.run(only=layer)
    assert "all rows are judged again" in caplog.text
    assert shop.rows(MONEY) == [retailer.money()]
    assert retail_lake.check(shop.settings).problems == []


def test_withdrawn_rows_are_reported_though_the_published_run_has_expired(shop):
    shop.land("web/a.csv", "1,A,1,2026-01-05,10,7,UK,York")
    shop.land("web/b.csv", "2,A,1,2026-01-05,5,7,UK,York")
    shop.run()
    shop.expire("silver/duplicates")
    assert retail_lake.withdraw(shop.settings, "web/b.csv").feeds["web"].withdrawn == 1
    assert shop.rows("SELECT sum(amount) FROM fact_sales") == [10]
