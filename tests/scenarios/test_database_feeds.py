"""Any feed from a database, whole or by a cursor."""

import random
import threading
import time

import pytest
import sqlalchemy as sa

import retail_lake
from retail_lake.intake.database import connection
from tests.frames import D
from tests.postgres import execute

TABLES = (
    "CREATE TABLE orders (id int PRIMARY KEY, placed date, updated_at timestamptz DEFAULT now())",
    "CREATE TABLE lines (id int PRIMARY KEY, order_id int, sku text, qty int, price numeric, "
    "updated_at timestamptz DEFAULT now())",
    "INSERT INTO orders SELECT n, '2026-01-05', now() - n * interval '1 day' FROM generate_series(1, 50) AS n",
    "INSERT INTO lines SELECT n, n / 4 + 1, 'A', 1, n, now() - n * interval '1 day' FROM generate_series(0, 199) AS n",
    "UPDATE lines SET price = 1, updated_at = '2099-01-01' WHERE id = 0",
)
COLUMNS = {"InvoiceNo": "order_id", "StockCode": "sku", "Quantity": "qty", "UnitPrice": "price"}
CONTENT = "SELECT * FROM lines ORDER BY id"
IN_THE_DATABASE = "SELECT count(*), sum(qty * price) FROM lines JOIN orders ON orders.id = order_id"


def assert_as_the_database(shop, url):
    assert shop.rows("SELECT count(*), sum(amount) FROM fact_sales") == execute(url, IN_THE_DATABASE)


@pytest.fixture
def url(shop, new_postgres, monkeypatch):
    execute(url := new_postgres(), *TABLES)
    monkeypatch.setenv("SHOP_URL", url)
    database = {"url_env": "SHOP_URL", "cursor": "updated_at"}
    shop.configure("orders", kind="table", key="id", database=database)
    columns = COLUMNS | {"LineID": "id", "InvoiceDate": "orders.placed"}
    shop.configure(
        "web", database=database | {"table": "lines"}, join={"orders": {"using": "order_id"}}, columns=columns
    )
    assert shop.run().alarms == []
    return url


@pytest.fixture
def fetched(monkeypatch):
    """How many rows each query for rows has read."""
    counts, batches = [], connection.batches

    def counting(*arguments):
        found = [*batches(*arguments)]
        counts.append(sum(len(batch[0]) for batch in found))
        return found

    monkeypatch.setattr(connection, "batches", counting)
    return counts


@pytest.mark.slow
def test_a_cursor_reads_what_changed_and_misses_no_late_commit_or_delete(shop, url, fetched):
    assert (shop.run().status, fetched) == ("nothing_new", [2, 1])

    with sa.create_engine(url, poolclass=sa.NullPool).begin() as slow:
        slow.exec_driver_sql("UPDATE lines SET qty = 7, updated_at = now() WHERE id = 50")
        execute(url, "UPDATE lines SET qty = 2, updated_at = now() WHERE id BETWEEN 100 AND 109")
        assert shop.run().feeds["web"].landed == 10
    assert shop.run().feeds["web"].landed == 1
    assert max(fetched) == 12  # With the row of 2099.
    assert_as_the_database(shop, url)

    execute(url, "DELETE FROM lines WHERE id = 7", "DELETE FROM orders WHERE id = 9")
    execute(url, "UPDATE lines SET order_id = 3, updated_at = now() WHERE id = 60")
    shop.run()
    assert_as_the_database(shop, url)

    execute(url, "UPDATE lines SET qty = 5 WHERE id = 150")
    assert shop.run().status == "nothing_new"
    assert retail_lake.reload(shop.settings, "database:web").feeds["web"].landed == 1
    assert_as_the_database(shop, url)
    assert retail_lake.check(shop.settings).problems == []

    for cursor, cause in {"qty": "holds no times", "changed": "has no column changed"}.items():
        shop.configure("web", database={"url_env": "SHOP_URL", "table": "lines", "cursor": cursor})
        assert cause in shop.run().refused_files[0].reason


@pytest.mark.slow
def test_runs_beside_a_writer_end_as_the_database(shop, url):
    is_done, chance = threading.Event(), random.Random(1)

    def write():
        while not is_done.wait(0.02):
            id_, order = chance.randrange(260), chance.randrange(1, 60)
            change = chance.choice(
                [
                    f"INSERT INTO lines VALUES ({id_}, {order}, 'B', 2, 3) ON CONFLICT DO NOTHING",
                    f"INSERT INTO orders VALUES ({order}, '2026-02-01') ON CONFLICT DO NOTHING",
                    f"UPDATE lines SET qty = qty + 1, updated_at = now() WHERE id = {id_}",
                    f"DELETE FROM lines WHERE id = {id_}",
                ]
            )
            execute(url, f"{change}; SELECT pg_sleep(0.05)")

    def run_after_a_change():
        before, deadline = execute(url, CONTENT), time.monotonic() + 60
        while execute(url, CONTENT) == before:
            assert time.monotonic() < deadline, "The writer has stopped."
        return shop.run().feeds["web"].landed

    (writer := threading.Thread(target=write)).start()
    try:
        landed = [run_after_a_change() for _ in range(4)]
    finally:
        is_done.set()
        writer.join()
    shop.run()
    assert min(landed) > 0
    assert_as_the_database(shop, url)


def test_lines_with_no_id_of_their_own_follow_their_table_and_share_their_orders_discount(shop, monkeypatch):
    monkeypatch.setenv("SHOP_URL", url := f"sqlite:///{shop.root}/shop.db")
    rows = ["(1, 'A', 1, 10, 12)", "(1, 'B', 1, 10, 12)", "(2, 'A', 1, 5, 0)", "(2, 'A', 1, 5, 0)", "(3, 'A', 1, 1, 0)"]
    execute(
        url,
        "CREATE TABLE web (order_id, sku, qty, price, OrderDiscount, InvoiceDate DEFAULT '2026-01-05', at)",
        f"INSERT INTO web (order_id, sku, qty, price, OrderDiscount) VALUES {', '.join(rows)}",
        "UPDATE web SET at = date('2026-01-01', order_id || ' months')",
    )
    shop.configure("web", database={"url_env": "SHOP_URL", "cursor": "at"}, columns=COLUMNS, identical_lines="keep")
    shop.run()
    execute(
        url, "UPDATE web SET sku = 'C', price = 4, at = datetime() WHERE sku = 'B'", "DELETE FROM web WHERE rowid = 3"
    )
    shop.run()
    found = shop.rows(
        "SELECT invoice_id, string_agg(product_id, '' ORDER BY product_id), sum(amount) "
        "FROM sales GROUP BY 1 ORDER BY 1"
    )
    assert found == [("1", "AC", D(2)), ("2", "A", D(5)), ("3", "A", D(1))]
    assert shop.rows("SELECT reasons FROM rejects") == [["excluded"]]
