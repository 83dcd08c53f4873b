"""A lake that the release wrote, and left in the middle of a run, is read and carried on by today's code."""

import itertools
import shutil
from functools import partial

import pytest

import retail_lake
from tests.release import figures, story
from tests.release.figures import in_any_order, narrowed
from tests.scenarios.test_crashes import crashes_after


def test_before_any_run_the_functions_give_the_releases_figures(untouched, released_figures):
    wanted = released_figures["functions"]
    assert narrowed(figures.from_functions(untouched.settings), wanted) == wanted
    assert wanted["status"]["waiting"] == {"web": 2, "pos": 2, "inventory": 1, "shipments": 1}


def test_before_any_run_each_table_and_view_has_the_releases_rows(untouched, released_figures):
    wanted = released_figures["relations"]
    # The release took the rate of sale over 30 days, though this lake has only 12.
    cover = [
        row
        | {
            "days_of_cover": row["days_of_cover"]
            and round(float(row["on_hand"]) * 12 / float(row["sold_in_30_days"]), 8)
        }
        for row in wanted["kpi_stock_cover"]
    ]
    wanted = wanted | {"kpi_stock_cover": cover}
    found = narrowed(figures.rows_of(untouched.settings, wanted), wanted)
    for name, rows in wanted.items():
        assert in_any_order(found[name]) == in_any_order(rows), name


def test_before_any_run_the_routes_give_the_releases_figures(untouched, released_figures):
    found = figures.from_routes(untouched.settings)
    for route, wanted in released_figures["routes"].items():
        assert narrowed(found[route], wanted) == wanted, route


@pytest.fixture(scope="module", params=["sail", pytest.param("spark", marks=pytest.mark.deploy)])
def carried_on(request, released):
    """After the run that finishes the release's, and another with the fourth week."""
    if request.param == "spark":
        request.getfixturevalue("spark")
    shop = released(engine=request.param)
    shop.run()
    story.fourth_week(shop.landing)
    shop.run()
    return shop


def test_it_ends_equal_to_a_new_lake(carried_on, new_lake):
    found = carried_on.tables()
    for name, rows in new_lake.tables().items():
        assert found[name] == rows, name


def test_it_ends_sound_and_with_nothing_left_to_do(carried_on):
    assert retail_lake.check(carried_on.settings.model_copy(update={"engine": "sail"})).problems == []
    assert retail_lake.reconcile(carried_on.settings).alarms == []
    assert retail_lake.status(carried_on.settings).waiting == {}
    assert carried_on.run().status == "nothing_new"


def revenue(shop, feed, *invoices):
    rows = shop.rows(f"SELECT invoice_id, sum(reporting_amount) FROM fact_sales WHERE feed = '{feed}' GROUP BY ALL")
    return {invoice: float(amount) for invoice, amount in rows if invoice in invoices}


def test_what_the_release_did_and_left_undone_holds(carried_on):
    corrected, withdrawn, half_done = {"1002": 16, "1007": 30}, {"1006": 10}, {"1003": 15, "1008": 10}
    wanted = corrected | withdrawn | half_done
    assert revenue(carried_on, "web", "MISTAKE", *wanted) == wanted
    assert revenue(carried_on, "shop_de", "1001", "UNRATED") == {"1001": 10, "UNRATED": 9}


def test_the_bills_that_the_release_took_for_one_are_two_orders(carried_on):
    query = "SELECT invoice_id, count(DISTINCT _order_key), sum(amount) FROM fact_sales WHERE feed = 'pos' GROUP BY ALL"
    assert {("1", 2, 30), ("4", 2, 17)} <= {*carried_on.rows(query)}


def test_the_money_that_the_release_misread_is_restated(carried_on):
    assert revenue(carried_on, "web", "PERCENT", "EURO") == {"PERCENT": 90}
    [reasons] = carried_on.rows("SELECT reasons::VARCHAR FROM rejects WHERE contains(record::VARCHAR, 'EURO')")
    assert "currency" in reasons
    assert revenue(carried_on, "shopify", "#1", "#2") == {"#1": 45, "#2": 93}


def test_the_files_that_are_read_again_do_not_undo_their_corrections(carried_on):
    query = "SELECT invoice_id, product_id, amount, customer_id FROM sales WHERE invoice_id SIMILAR TO 'BOOK.|RATED'"
    assert sorted(carried_on.rows(query)) == [
        ("BOOK1", "A", 90, "7"),  # Its discount is a cell shown as 10%.
        ("BOOK1", "B", 40, "7"),  # Its invoice, date and customer are merged cells.
        ("BOOK2", "A", 60, "7"),  # Corrected by a later file.
        ("RATED", "A", 50, "6"),  # Likewise.
        ("RATED", "B", 80, "6"),  # The release left DiscountRate out.
    ]


def test_composed_and_decomposed_letters_become_one_product_and_place(carried_on):
    assert carried_on.rows("SELECT product_id FROM dim_product WHERE product_id LIKE 'CAF%'") == ["CAFÉ"]
    assert carried_on.rows("SELECT city FROM dim_customer WHERE customer_id = '5'") == ["München"]


def test_the_users_columns_keep_their_names_and_meaning(carried_on):
    query = "SELECT order_key, DiscountRate, amount FROM fact_sales WHERE feed = 'outlet' ORDER BY ALL"
    assert carried_on.rows(query) == [("K-1", "0.25", 100), ("K-1", "0.5", 100), ("K-2", "staff", 100)]
    assert carried_on.rows("SELECT count(DISTINCT _order_key) FROM fact_sales WHERE feed = 'outlet'") == [2]


def killed_and_run_again(released, new_lake, commits):
    """False if the first run has fewer commits than that."""
    shop = released()
    story.fourth_week(shop.landing)
    whole_runs = [shop.tables(), new_lake.tables()]
    if was_killed := crashes_after(commits, partial(retail_lake.run, shop.settings)):
        assert shop.tables() in whole_runs, f"after commit {commits}"
        shop.run()
    assert shop.tables() == whole_runs[-1], f"after commit {commits}"
    shutil.rmtree(shop.root)
    return was_killed


def test_a_first_run_that_is_killed_half_way_is_finished_by_the_next(released, new_lake):
    assert killed_and_run_again(released, new_lake, commits=14)


@pytest.mark.deploy
def test_a_first_run_that_is_killed_at_any_stage_is_finished_by_the_next(released, new_lake):
    # Each of the first commits changes the inbox. The later ones are a table each, and much alike.
    stages = itertools.chain([1, 2, 3], itertools.count(7, 5))
    survived = list(itertools.takewhile(partial(killed_and_run_again, released, new_lake), stages))
    assert len(survived) > 5
