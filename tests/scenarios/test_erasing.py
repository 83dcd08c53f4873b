"""An erased customer is nowhere under the lake, and no figure or outcome has moved."""

import io
import itertools
import json
from functools import partial

import pyarrow.parquet as pq
import pytest

import retail_lake
from retail_lake import SettingsError
from retail_lake.audit import receipts
from retail_lake.intake.formats.personal import hashed
from retail_lake.lakehouse.storage import Folder
from tests.postgres import execute
from tests.scenarios import test_crashes
from tests.scenarios.test_checks import write_check
from tests.shop import Shop

ID, NAME = "ZQ7-CUSTOMER-0F3A9C51", "Wilhelmina"
HEADER = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice,CustomerID,Country,Note"
EXPORT = (
    f"1,A,1,2026-01-05,10,{ID},UK,{NAME}",
    f"1,A,1,2026-01-05,10,{ID},UK,{NAME}",  # Identical.
    f"1,A,1,2026-01-05,10,{ID},UK,{NAME} again",  # Not so, by its note alone.
    "1,A,1,2026-01-05,10,,UK,",  # Nor by its customer alone.
    f"2,B,2,2026-01-06,5, {ID.lower()} ,France,",
    f"3,B,many,2026-01-06,5,{ID},UK,{NAME}",
    f"4,B,1,2026-01-07,5,oops,{ID},UK,{NAME}",
    f"{ID},{NAME}",
    "5,B,1,2026-01-07,5,OTHER,UK,stays",
    "6,B,1,2026-01-07,5,oops,OTHER,UK,stays",
)
OWN_TABLE = """
import retail_lake

@retail_lake.table(key=["customer_id"])
def spenders(sales):
    return sales.where("customer_id IS NOT NULL").groupBy("customer_id").count()
"""
OUTCOMES = """SELECT feed, source_row, 'accepted', amount FROM sales UNION ALL SELECT feed, source_row, reason, amount
    FROM duplicates UNION ALL SELECT feed, source_row, reasons::VARCHAR, amount FROM rejects ORDER BY ALL"""


def traces(lake, *texts):
    """The files that have one of the texts, in their bytes or once decoded."""
    found = []
    for file in (file for file in lake.rglob("*") if file.is_file()):
        content = file.read_bytes()
        if content[:4] == b"PAR1":
            content += repr([pq.read_table(io.BytesIO(content)).to_pylist(), pq.read_metadata(file).to_dict()]).encode()
        if any(str(text).lower().encode() in content.lower() for text in texts):
            found.append(file.relative_to(lake).as_posix())
    return found


def planted(root, **options):
    shop = Shop(root, max_reject_share=1, tables=str(root / "tables"), **options)
    (root / "tables").mkdir()
    (root / "tables/spenders.py").write_text(OWN_TABLE)
    write_check(shop, "notes", "SELECT customer_id, Note FROM sales WHERE Note IS NOT NULL ORDER BY source_row")
    shop.configure("web", extra_columns=["Note"])
    shop.land("web/1.csv", *EXPORT, header=HEADER)
    shop.land("shipments/1.csv", "1,2026-01-06,2026-01-08")
    return shop


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    shop = planted(tmp_path_factory.mktemp("planted"))
    shop.run()
    return shop


@pytest.fixture
def lake(start, tmp_path):
    return start.copy(tmp_path / "copy")


@pytest.mark.parametrize("engine_name", ["sail", pytest.param("spark", marks=pytest.mark.slow)])
def test_the_id_is_nowhere_and_stays_so_when_the_export_lands_again(request, tmp_path, engine_name):
    on = {"spark": request.getfixturevalue("spark")} if engine_name == "spark" else {}
    shop = planted(tmp_path, engine=engine_name)
    shop.run(**on)
    retail_lake.close(shop.settings, "2026-01")
    outcomes, months = shop.rows(OUTCOMES), shop.rows("FROM finance_months")
    keys = shop.rows(f"SELECT person_key, customer_key FROM dim_customer WHERE customer_id = '{ID}'")
    theirs = (ID, NAME, *itertools.chain(*keys))
    assert {"_inbox", "_standing.json", "bronze", "silver", "gold", "ops"} == {
        f.split("/")[0] for f in traces(shop.lake, ID)
    }

    receipt = retail_lake.erase(shop.settings, ID, **on)

    assert traces(shop.lake, *theirs) == []
    assert (receipt.status, receipt.landing_files, receipt.remaining) == ("erased", ["web/1.csv"], [])
    assert receipt.rows == {
        **{"bronze/web": 7, "silver/sales": 3, "silver/rejects": 3, "silver/duplicates": 1},
        **{"gold/dim_customer": 2, "gold/fact_sales": 3, "gold/fact_shipments": 1, "gold/spenders": 1},
    }
    assert (shop.rows(OUTCOMES), shop.rows("FROM finance_months")) == (outcomes, months)
    assert shop.rows("SELECT customer_id, Note FROM sales WHERE customer_id IS NOT NULL OR Note IS NOT NULL") == [
        ("OTHER", "stays")
    ]
    assert shop.rows("SELECT record FROM rejects WHERE group_id = '6'") == [EXPORT[-1]]

    shop.land(
        "web/again.csv", *EXPORT, "7,A,1,2026-02-01,1,OTHER,UK,", f"8,A,1,2026-02-01,2,'{ID},UK,{NAME}", header=HEADER
    )
    report = shop.run(**on)

    assert traces(shop.lake, *theirs) == []
    assert (report.feeds["web"].replaced, report.feeds["web"].accepted, report.totals["web"].rejected) == (0, 2, 4)
    assert shop.rows("SELECT count(*), sum(amount) FROM fact_sales WHERE person_key = 0") == [(5, 42)]
    assert retail_lake.check(shop.settings, **on).problems == []


@pytest.mark.slow
def test_reload_a_second_erasure_and_a_new_namespace_bring_nothing_back(lake):
    first = retail_lake.erase(lake.settings, ID.lower())
    lake.land("web/1.csv", *EXPORT[:2], header=HEADER)
    assert "only the start" in lake.run().skipped_files[0].reason
    lake.land("web/1.csv", *EXPORT, header=HEADER)
    retail_lake.reload(lake.settings, "web/1.csv")
    retail_lake.maintain(lake.settings)
    again = retail_lake.erase(lake.settings, ID)
    assert (again.erasure_id, again.erased_at, again.landing_files) == (
        first.erasure_id,
        first.erased_at,
        ["web/1.csv"],
    )
    assert retail_lake.erase(lake.settings, [ID, "other"]).erasure_id > first.erasure_id
    lake.configure("web", customer_namespace="everyone")
    lake.land("web/2.csv", *EXPORT[::-1], header=HEADER)
    retail_lake.rebuild(lake.settings)
    assert traces(lake.lake, ID, NAME, "stays") == []
    assert lake.rows("SELECT count(*), sum(amount), max(person_key) FROM fact_sales") == [(5, 45, 0)]


def test_the_command_asks_exports_and_refuses_without_changing_anything(lake, capsys, monkeypatch, tmp_path):
    lake.land("pos/1.csv", "1,A,1,2026-01-05,4,OTHER,UK,York")
    lake.land("notes.txt", f"Ring {ID}", header="To do")
    lake.run()
    (listed := tmp_path / "ids.csv").write_text(f"CustomerID\r\n{ID}\r\n\r\nnobody\r\n", "utf-8-sig")
    (wide := tmp_path / "wide.txt").write_text(ID, "utf-16")
    files = {file: file.read_bytes() for file in lake.root.rglob("*") if file.is_file()}
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    for arguments, status, said in [
        (["nobody", "--yes"], 2, "no customer with that id"),
        (["N/A", "--yes"], 2, "stands for no customer"),
        (["other", "--yes"], 2, "namespaces pos and web"),
        ([ID, "--namespace", "pos", "--yes"], 2, "in the namespace pos"),
        ([ID, "--namespace", "wbe", "--yes"], 2, "web"),
        (["--from", listed, "--yes"], 2, "place 2 of the list"),
        (["--from", wide, "--yes"], 2, "as UTF-8"),
        ([], 2, "Give either"),
        ([ID], 1, "notes.txt\n  web/1.csv"),
        ([ID, "--export", tmp_path / "theirs.json"], 0, "Nothing was erased"),
    ]:
        code, printed = lake.command(capsys, "erase", *arguments)
        assert (code, said in printed.out + printed.err, ID in printed.out + printed.err) == (status, True, False), (
            printed
        )
    assert {file: file.read_bytes() for file in files} == files
    exported = json.loads((tmp_path / "theirs.json").read_text())
    assert [row["Note"] for row in exported["gold/fact_sales"] if row["Note"]] in (
        [NAME, f"{NAME} again"],
        [f"{NAME} again", NAME],
    )
    assert "OTHER" not in json.dumps(exported)

    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    assert "Receipt" in lake.command(capsys, "erase", "other", "--namespace", "pos")[1].out
    assert lake.rows("SELECT DISTINCT feed FROM sales WHERE customer_id = 'OTHER'") == ["web"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "check", ["-- action: stop\nFROM sales", "SELECT nonsense", "SELECT error('no') FROM sales WHERE error('no')"]
)
def test_no_check_holds_it_up_and_rows_that_wait_in_the_inbox_go_too(lake, check):
    lake.land("web/2.csv", f"9,A,1,2026-01-09,1,LATECOMER-123,UK,{NAME}", header=HEADER)
    assert test_crashes.crashes_after(1, lake.run)
    write_check(lake, "notes", check)
    receipt = retail_lake.erase(lake.settings, [ID, "LATECOMER-123"])
    assert "check" in receipt.alarms[0]
    assert traces(lake.lake, ID, NAME, "LATECOMER") == []
    assert lake.rows("SELECT sum(amount) FROM fact_sales") == [46]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"exclude": "CustomerID = '17850.0'"}, "line 2 would be accepted, where it is excluded"),
        ({"derive": {"CustomerID": "concat('C', CustomerID)"}}, "`derive` makes another id"),
    ],
)
def test_an_erasure_that_would_change_an_outcome_is_refused(shop, settings, said):
    shop.configure("web", **settings)
    shop.land("web/1.csv", "1,A,1,2026-01-05,10,17850.0,UK,York")
    shop.run()
    with pytest.raises(SettingsError, match=said):
        retail_lake.erase(shop.settings, 17850)


def test_a_short_id_is_not_taken_for_a_quantity_or_an_invoice(shop):
    broken = ["7,A,7,2026-01-05,7,8,UK,York,oops", "2,A,7,2026-01-05,1,7,UK,York,oops"]
    shop.land("web/1.csv", "7,7,7,2026-01-05,7,8,UK,York", "1,A,7,2026-01-05,1,7.0,UK,York", *broken)
    shop.run()
    assert retail_lake.erase(shop.settings, 7).rows["bronze/web"] == 2
    assert shop.rows("SELECT invoice_id, amount, customer_id FROM sales ORDER BY 1") == [("1", 7, None), ("7", 49, "8")]
    assert shop.rows("SELECT group_id, contains(record, 'York') FROM rejects ORDER BY 1") == [("2", False), ("7", True)]


@pytest.mark.slow
def test_an_address_that_is_kept_as_a_hash_goes_with_all_the_lines_of_its_orders(shop):
    shop.configure("web", preset="shopify", extra_columns=["Gift", "Billing Name"])
    header = "Name,Email,Financial Status,Created at,Lineitem quantity,Lineitem name,Lineitem price,Billing Name,Gift"
    lines = [
        f"#1,Mina@Example.com,paid,2026-01-05,1,Mug,10,{NAME},",
        f"#1,,,,1,Cup,5,,For {NAME}",
        "#2,,paid,2026-01-05,1,Cup,5,,For a guest",
    ]
    shop.land("web/1.csv", *lines, header=header)
    shop.run()
    assert retail_lake.erase(shop.settings, " mina@example.COM").rows["bronze/web"] == 2
    shop.land("web/2.csv", *lines, *(line.replace("#1", "#3") for line in lines[:2]), header=header)
    assert shop.run().feeds["web"].replaced == 0
    assert traces(shop.lake, NAME, hashed(NAME), hashed("mina@example.com")) == []
    assert shop.rows("SELECT sum(amount), max(Gift), max(person_key) FROM fact_sales") == [(35, "For a guest", 0)]


@pytest.mark.slow
def test_joined_tables_lists_and_the_copy_of_a_database_lose_the_customer_too(shop, new_postgres, monkeypatch):
    execute(
        url := new_postgres(),
        "CREATE TABLE orders (id int PRIMARY KEY, placed date, buyer text, note text)",
        f"INSERT INTO orders VALUES (1, '2026-01-05', '{ID}', '{NAME}'), (2, '2026-01-05', 'OTHER', 'stays')",
    )
    monkeypatch.setenv("SHOP_URL", url)
    shop.configure("orders", kind="table", key="id", extra_columns=["note"], database={"url_env": "SHOP_URL"})
    shop.configure("people", kind="table", key="id", extra_columns=["name"])
    shop.configure("customers", customer_namespace="web", extra_columns=["Name"])
    joins = {"orders": {"using": "InvoiceNo"}, "people": {"using": "orders.buyer"}}
    columns = {"InvoiceDate": "orders.placed", "CustomerID": "orders.buyer", "Country": "people.country"}
    shop.configure("web", join=joins, columns=columns, extra_columns=["Gift"])
    shop.land("web/1.csv", f"1,A,1,10,{NAME}", "2,A,1,5,stays", header="InvoiceNo,StockCode,Quantity,UnitPrice,Gift")
    shop.land("people/1.csv", f"{ID},UK,{NAME}", "OTHER,UK,stays", header="id,country,name")
    shop.land("customers/1.csv", f"{ID},Hamletville,{NAME}", "OTHER,York,stays", header="CustomerID,City,Name")
    shop.run()
    counts = retail_lake.status(shop.settings).feeds

    receipt = retail_lake.erase(shop.settings, ID)

    assert receipt.landing_files == ["customers/1.csv", "database:orders", "people/1.csv", "web/1.csv"]
    assert "those of any later order of theirs keep their extra columns (Gift)" in receipt.remaining[0]
    assert retail_lake.status(shop.settings).feeds == counts
    assert shop.run().status == "nothing_new"
    execute(url, f"INSERT INTO orders VALUES (3, '2026-01-06', '{ID}', '{NAME}')")
    shop.land("web/2.csv", "3,A,1,1,", f"1,A,1,10,{NAME}", header="InvoiceNo,StockCode,Quantity,UnitPrice,Gift")
    shop.land("customers/2.csv", f"{ID},Hamletville,{NAME} B", header="CustomerID,City,Name")
    assert shop.run().feeds["orders"].landed == 1
    assert traces(shop.lake, ID, NAME, "Hamletville") == []
    assert shop.rows("SELECT amount, person_key = 0, Gift FROM fact_sales ORDER BY 1") == [
        (1, True, None),
        (5, False, "stays"),
        (10, True, None),
    ]
    assert shop.rows("SELECT customer_id, Name FROM dim_customer WHERE customer_key != 0") == [("OTHER", "stays")]
    assert retail_lake.check(shop.settings).problems == []


@pytest.mark.slow
def test_after_a_kill_there_is_no_receipt_while_anything_is_left_and_a_plain_run_finishes_it(
    start, tmp_path, monkeypatch
):
    """Of the hundred or so commits and deletions, every eleventh is tried."""
    steps = [
        *test_crashes.COMMITS,
        (receipts, "mark"),
        (Folder, "delete"),
        (test_crashes.FolderTables, "replace_small"),
    ]
    monkeypatch.setattr(test_crashes, "COMMITS", steps)
    outcomes = start.rows(OUTCOMES)
    for commits in itertools.chain([1, 2], itertools.count(11, 11)):
        shop = start.copy(tmp_path / str(commits))
        if not test_crashes.crashes_after(commits, partial(retail_lake.erase, shop.settings, ID)):
            break
        assert not ((shop.lake / "_receipts").exists() and traces(shop.lake, ID))
        assert shop.rows(OUTCOMES) == outcomes
        if commits % 2:
            shop.run()
        else:
            assert retail_lake.erase(shop.settings, ID).status == "erased"
        assert (traces(shop.lake, ID, NAME), shop.rows(OUTCOMES)) == ([], outcomes), commits
        assert len([*(shop.lake / "_receipts").iterdir()]) == 1
    assert commits > 60
