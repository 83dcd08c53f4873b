"""However a history is split, batched and ordered, it ends in the same tables."""

import itertools
import random

import pytest

import retail_lake
from tests.shop import Shop

PLACES = ["UK,York", "UK,Bath", "FR,Lyon", "UK,", ","]


def invoices(rng):
    """Few customers, products and times, so that they collide. No record is in two invoices' lines."""
    for number in range(40):
        invoice = rng.choice([number, number, f"C{number}"])
        price, customer = rng.choice(["2.5", "4", "", "0"]), rng.choice("1234 ")
        head = f"2026-01-0{rng.randint(1, 6)},{price},{customer},{rng.choice(PLACES)}"
        yield (
            "web",
            [f"{invoice},{rng.choice('AB')},{rng.choice([1, 1, 2, -1])},{head}" for _ in range(rng.randint(1, 4))],
        )
        if rng.random() < 0.5:
            yield "shipments", [f"{number},2026-01-07,{rng.choice(['', '2026-01-09', '2026-01-01'])}"]
        if rng.random() < 0.3:
            yield "inventory", [f"L{number},{rng.choice('ABC')},OUTWARD,{rng.randint(0, 3)},2026-01-02,Name {number}"]
        if rng.random() < 0.3:
            yield "pos", [f"{number},A,1,{head}"] * 2


def land(shop, records, name):
    for feed in {feed for feed, _ in records}:
        shop.land(f"{feed}/{name}.csv", *[line for kind, lines in records if kind == feed for line in lines])


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (2, 3))])
def test_incremental_runs_equal_one_run_and_a_rebuild(tmp_path, seed):
    rng = random.Random(seed)
    records = list(invoices(rng))
    at_once, in_steps = Shop(tmp_path / "at_once"), Shop(tmp_path / "in_steps")
    land(at_once, records, "all")
    at_once.run()

    rng.shuffle(records)
    cuts = [0, *sorted(rng.sample(range(1, len(records)), 3)), len(records)]
    for start, end in itertools.pairwise(cuts):
        delivered_again = rng.sample(records[:start], min(start, 5))
        batch = [(feed, rng.sample(lines, len(lines))) for feed, lines in [*records[start:end], *delivered_again]]
        land(in_steps, batch, start)
        in_steps.run()
    incremental = in_steps.tables()
    retail_lake.rebuild(in_steps.settings)
    assert incremental == at_once.tables() == in_steps.tables()


def test_files_in_which_every_row_is_the_same_load_too(shop):
    """An engine may treat their columns as constants."""
    for name, day in (("a", "2026-01-05"), ("b", "2026-01-06")):
        shop.land(f"web/{name}.csv", *[f"{name},A,1,{day},1,7,UK,York"] * 2)
        shop.land(f"pos/{name}.csv", *[f"{name},,1,{day},1,,,"] * 2)
        shop.land(f"shipments/{name}.csv", *[f"{name},{day},2026-01-01"] * 2)
        shop.land(f"inventory/{name}.csv", *[f"{name},A,INWARD,1,{day},Jar"] * 2)
        shop.land(f"products/{name}.csv", *["A,Jar,"] * 2)
        shop.run()
    counts = [shop.counts(feed) for feed in ("web", "pos", "shipments", "inventory", "products")]
    assert counts == [(4, 2, 2, 0), (4, 4, 0, 0), (4, 0, 2, 2), (4, 2, 2, 0), (4, 1, 3, 0)]
