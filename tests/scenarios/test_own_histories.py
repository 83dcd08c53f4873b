"""Whatever the order of files, corrections, withdrawals and crashes, own tables end as a clean run's do."""

import itertools
import random
import shutil
from functools import partial

import pytest

import retail_lake
from retail_lake.state.lake import LAYERS
from tests import own_tables
from tests.scenarios.test_crashes import crashes_after
from tests.shop import Shop

HEADER = "BillNo,LineID,StoreID,ItemCode,Qty,BillDate,Rate,LoyaltyID"


def bill(rng, number, store):
    day, price = rng.randint(1, 6), rng.choice(["2.5", "4", "7", ""])
    return f"{number},1,{store},{rng.choice('ABC')},1,2026-01-0{day},{price},{rng.choice(['1', '2', ''])}"


def files_of(seed):
    """In the order in which they land. The correction moves bills to other days, and the mistake is withdrawn."""
    rng = random.Random(seed)
    stores = {number: rng.choice(["Leeds", "York", "Bath"]) for number in range(18)}
    bills = [bill(rng, number, store) for number, store in stores.items()]
    files = [(f"pos/{start}.csv", bills[start::2]) for start in range(2)]
    files.append(("pos/fix.csv", [bill(rng, number, stores[number]) for number in rng.sample([*stores], 6)]))
    files.append(("pos/mistake.csv", ["99,1,Hull,Z,1,2026-02-01,9,9", bill(rng, 0, stores[0])]))
    rng.shuffle(files)
    return files


def clean_run(root, files):
    shop = own_tables.declare(Shop(root))
    for place, (name, lines) in enumerate(files):
        if "mistake" not in name:
            shop.land(f"pos/{place}.csv", *lines, header=HEADER)
    shop.run()
    return own_tables.checked_rows(shop)


@pytest.mark.parametrize(("seed", "on"), [(1, "sail"), pytest.param(3, "spark", marks=pytest.mark.deploy)])
def test_a_history_with_crashes_ends_as_a_clean_run(request, tmp_path, seed, on):
    if on == "spark":
        request.getfixturevalue("spark")
    files, rng = files_of(seed), random.Random(seed)
    shop = own_tables.declare(Shop(tmp_path / "lived", engine=on))
    for place, (name, lines) in enumerate(files):
        shop.land(name, *lines, header=HEADER)
        if place == 2:  # The next file lands on a run that is half done.
            assert crashes_after(rng.randint(3, 7), shop.run)
        elif place:
            shop.run()
            own_tables.checked_rows(shop)
    retail_lake.withdraw(shop.settings, "pos/mistake.csv")
    assert own_tables.checked_rows(shop) == clean_run(tmp_path / "clean", files)


@pytest.mark.deploy
def test_a_history_in_a_catalog_with_each_repair_ends_as_a_clean_run(spark, tmp_path):
    for layer in LAYERS:
        spark.sql(f"CREATE SCHEMA history_{layer} LOCATION '{tmp_path / layer}'")
    files = files_of(5)
    clean = clean_run(tmp_path / "clean", files)
    shop = Shop(tmp_path / "lived", engine="spark", catalog="spark_catalog", schema_prefix="history_")
    own_tables.declare(shop)
    for name, lines in files:
        shop.land(name, *lines, header=HEADER)
    shop.run()
    assert shop.rows("SELECT days FROM best_days WHERE store = 'HULL'") == [1]

    assert crashes_after(8, partial(retail_lake.withdraw, shop.settings, "pos/mistake.csv"))
    last = next(name for name, _ in reversed(files) if "mistake" not in name)
    assert retail_lake.reload(shop.settings, last).status == "published"
    assert own_tables.rows(shop) == clean

    spark.sql("DELETE FROM history_gold.store_days WHERE store = 'YORK'")
    assert spark.table("history_gold.store_days").count() < len(next(iter(clean.values())))
    retail_lake.rebuild(shop.settings)
    assert own_tables.rows(shop) == clean
    assert spark.catalog.getTable("history_gold.store_days").description == "One row per store and day."


@pytest.mark.slow
@pytest.mark.parametrize("is_withdrawn", [pytest.param(False, marks=pytest.mark.deploy), True])
def test_a_crash_after_each_commit_is_finished_or_undone(tmp_path, is_withdrawn):
    """Withdrawn, the inputs are again as published, and only the own table shows what the dead run did."""
    files = sorted(files_of(4), key=lambda file: "mistake" in file[0])
    start = own_tables.declare(Shop(tmp_path / "start"))
    for name, lines in files:
        if "mistake" in name:
            start.run()
        start.land(name, *lines, header=HEADER)
    before, clean = own_tables.checked_rows(start), start.copy(tmp_path / "clean")
    clean.run()
    after = own_tables.checked_rows(clean)
    assert before != after
    for commits in itertools.count(6, 2) if is_withdrawn else itertools.count(1):
        shop = start.copy(tmp_path / str(commits))
        if not crashes_after(commits, shop.run):
            break
        assert own_tables.checked_rows(shop) in (before, after)
        (partial(retail_lake.withdraw, file="pos/mistake.csv") if is_withdrawn else retail_lake.run)(shop.settings)
        assert own_tables.checked_rows(shop) == (before if is_withdrawn else after), f"after commit {commits}"
        shutil.rmtree(shop.root)
    assert commits > 10
