"""The watch on stores."""

import csv
import random
from datetime import date, timedelta

import pytest

import retail_lake
from retail_lake.simulate import simulate
from tests.release.figures import client_of

HEADER = "BillNo,ItemCode,Qty,BillDate,Rate,StoreID"
FIRST = date(2026, 1, 5)
GAPS = "SELECT store, date, status FROM pipeline_store_days WHERE status IN ('missing', 'low') ORDER BY date, store"


def day(number):
    return FIRST + timedelta(number)


def orders(store, number):
    if number == 30 or (store == "WEEKDAYS" and number % 7 == 6) or (store == "SHUT" and number > 35):
        return 0
    odd = {("BIG", 20): 0, ("BIG", 50): 3, ("SMALL", 45): 0, ("BIG", 56): 0, ("SMALL", 56): 0}
    chance = random.Random(number)
    usual = {"SMALL": 2, "QUIET": chance.choice([0, 1, 1, 2, 3]), "NEW": 30 * (number > 25)}
    return odd.get((store, number), usual.get(store, chance.randint(28, 34)))


def test_a_gap_is_told_from_a_closing_a_holiday_a_quiet_store_and_a_day_that_is_not_over(shop, capsys):
    stores = ("BIG", "SMALL", "QUIET", "WEEKDAYS", "SHUT", "NEW")
    lines = [
        f"{n}-{bill},A,1,{day(n)},10,{store}" for n in range(57) for store in stores for bill in range(orders(store, n))
    ]
    shop.land("pos/1.csv", *lines, header=HEADER)
    shop.land("stores/1.csv", f"SHUT,{day(35)}", header="StoreID,ClosedOn")
    shop.configure("stores")
    assert shop.run().alarms == []
    assert shop.rows(GAPS) == [("BIG", day(20), "missing"), ("SMALL", day(45), "missing"), ("BIG", day(50), "low")]
    assert f"SMALL {day(45)} 0 2 " in " ".join(shop.command(capsys, "status")[1].out.split())
    with client_of(shop.settings) as client:
        found = client.get("/api/store-gaps", params={"from": day(40), "store": "SMALL"}).json()
    assert (found["total"], found["shortfall"]) == (1, pytest.approx(20, abs=2))

    shop.configure("pos", watch_stores=True)
    first, second = shop.run().alarms, shop.run().alarms
    assert [(str(day(20)) in alarm, "SMALL" in alarm) for alarm in (*first, *second)] == [
        *[(True, False), (False, True), (False, False), (False, True)]
    ]
    assert "the store SMALL has no sales on 2026-02-19" in second[1]
    assert f"about {found['shortfall']:.0f} GBP too low" in second[1]
    late = [f"late{bill},A,1,{day(50)},10,BIG" for bill in range(25)]
    shop.land("pos/2.csv", *late, f"late,A,1,{day(45)},10,SMALL", header=HEADER)
    assert shop.run().alarms == []


@pytest.mark.slow
def test_it_finds_ten_days_that_are_taken_out_of_a_simulated_year(shop):
    simulate(shop.settings, rows=300_000, days=365, seed=1)
    shop.run()
    traded = shop.rows("SELECT store, date FROM pipeline_store_days WHERE channel = 'pos' AND orders > 0 ORDER BY ALL")
    gone = {*random.Random(1).sample(traded, 10)}
    places = shop.rows("SELECT store, CAST(sold_at AS DATE), invoice_id FROM fact_sales WHERE channel = 'pos'")
    bills = {bill for store, sold_on, bill in places if (store, sold_on) in gone}
    with (file := shop.landing / "pos_billing_data.csv").open(newline="") as lines:
        kept = [line for line in lines if next(csv.reader([line]), [""])[0].upper() not in bills]
    retail_lake.withdraw(shop.settings, file.name)
    file.write_text("".join(kept))
    shop.run()
    flagged = {(store, missing_on) for store, missing_on, _ in shop.rows(GAPS)}
    assert gone <= flagged
    assert len(flagged - gone) <= 2
