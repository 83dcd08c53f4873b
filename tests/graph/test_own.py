"""What is wrong with an own table, and can be known before anything is written."""

import pytest

from retail_lake import SettingsError
from retail_lake.graph.own import own_tables

HEAD = "import retail_lake\n\n"


def marked(signature, arguments='key=["id"]'):
    return f"@retail_lake.table({arguments})\ndef {signature}:\n    pass\n"


def with_files(shop, **texts):
    folder = shop.root / "tables"
    folder.mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.py").write_bytes(text if isinstance(text, bytes) else (HEAD + text).encode())
    shop.options["tables"] = str(folder)
    return shop


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("x = 1\nimport no_such_library", "line 4: it cannot be imported: ModuleNotFoundError"),
        ("def broken(:", "line 3: it cannot be imported: SyntaxError"),
        ("raise SystemExit(0)", "line 3: it cannot be imported: SystemExit"),
        ("# café".encode("cp1252") + b"\nx = '\xe9'", r"line \d: it cannot be imported: SyntaxError"),
        ("@retail_lake.table\ndef a(sales): pass", "line 3: it cannot be imported: TypeError"),
        (marked("a(sales)", "key=[]"), "line 3: .* `key` takes a list of columns"),
        (marked("a(sales)", 'key=["id"], by=["x", "y"]'), "line 3: .* `by` takes one column"),
        (marked("a(sales)", 'keys=["id"]'), "line 3: it cannot be imported: TypeError"),
        (marked("a(fact_sale)"), "line 3: `a` reads an unknown table `fact_sale`; did you mean `fact_sales`"),
        (marked("a(kpi_summary)"), "line 3: `a` reads an unknown table `kpi_summary`"),
        (marked("a()"), "line 3: `a` reads no table"),
        (marked("a(a)"), "line 3: .* cycle: a reads a"),
        (marked("a(b)") + marked("b(c)") + marked("c(a, sales)"), "line 3: .* cycle: a reads b reads c reads a"),
        *[(marked(f"{name}(sales)"), f"line 3: the name `{name}` is taken") for name in ("fact_sales", "rejects")],
        *[(marked(f"{name}(sales)"), "line 3: the name .* is taken") for name in ("runs", "bronze_x", "kpi_summary")],
        (marked("Totals(sales)"), "line 3: `Totals` becomes a table's name"),
    ],
)
def test_a_wrong_one_is_a_settings_error_with_its_file_and_line(shop, text, said):
    shop.land("web/1.csv", "1,A,1,2026-01-05,10,,,")
    with pytest.raises(SettingsError, match=rf"^tables: .*/tables/mine.py, {said}"):
        with_files(shop, mine=text).run()
    assert not shop.lake.exists()


@pytest.mark.parametrize("name", ["days.PY", "days.old.py"])
def test_a_file_that_python_cannot_import_by_its_name_is_named(shop, name):
    (shop.root / name).write_text("")
    shop.options["tables"] = shop.root
    with pytest.raises(SettingsError, match=f"{name}, line 1: rename it"):
        shop.run()


def test_two_files_cannot_declare_one_name_but_one_may_import_the_others(shop):
    with_files(shop, first=marked("a(sales)"), second="from first import a\nfrom .first import a as b\n")
    assert [*own_tables(shop.settings)] == ["a"]
    with pytest.raises(SettingsError, match=r"second.py, line 3: the name `a` is taken by .*first.py, line 3"):
        own_tables(with_files(shop, second=marked("a(sales)")).settings)


def test_a_source_is_its_file_and_what_that_imports(shop):
    def sources(**texts):
        return {name: own.source for name, own in own_tables(with_files(shop, **texts).settings).items()}

    uses = "from rates_of_mine import RATE\n" + marked("a(sales, rate=RATE)")
    first = sources(uses=uses, rates_of_mine="RATE = 1", calendar=marked("b(sales)"), test_a="raise ValueError")
    second = sources(rates_of_mine="RATE = 2")
    assert (first["a"] != second["a"], first["b"] == second["b"]) == (True, True)
    assert own_tables(shop.settings)["a"].table.transform.__defaults__ == (2,)
    assert sources(uses=(HEAD + uses).replace("\n", "\r\n").encode()) == second
    assert [*sources(uses=(HEAD + uses).encode("utf-8-sig"))] == ["b", "a"]
