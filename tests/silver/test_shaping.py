"""Expressions, on both engines. Each case is an extra line of one file, or a column of its own."""

import pytest

from retail_lake import SettingsError, load_settings
from retail_lake.expressions import compiled, input_name
from retail_lake.silver.sales import SALES
from retail_lake.silver.shaping import value_of, with_steps
from retail_lake.silver.values.layers import with_sql
from tests.frames import assert_rows, feed_of, parse

ROW = {"a": "£1,200.50", "n": "4", "word": "Tea pot", "blank": "", "day": "03/02/2026", "zero": "0"}
FAILS = "fails"
CASES = {
    "a / n": "300.1250",
    "n * 25 - -1": "101",
    "n / 3": "1.333333",
    "round(a / 7, 2) + abs(-n)": "175.5",
    "floor(a) + ceil(n / 3) + sign(-n) + CAST(a AS INT)": "2401",
    "blank + 1": "",
    "word + 1": FAILS,
    "n / zero": FAILS,
    "a * 1000000 * 1000000": FAILS,
    "IF(zero = 0, NULL, n / zero)": "",
    "CASE n WHEN 4 THEN 'four' ELSE word + 1 || '' END": "four",
    "coalesce(blank, n, word) + greatest(blank, 1, -2)": "5",
    "try_cast(word AS DOUBLE)": "",
    "word || blank || '-' || n / 8": "Tea pot-0.5",
    "concat_ws('/', upper(left(word, 3)), right(word, 1), substr(word, length(word) - 2))": "TEA/t/pot",
    r"regexp_extract(day, '(\d{4})') || regexp_replace(word, '(\w+) .*', '$1')": "2026Tea",
    "split_part(day, '/', -2) || lpad(n, 3, '0')": "02004",
    "replace(word, ' ', '''${env:HOME}')": "Tea'${env:HOME}pot",
    "to_timestamp(day || ' 1:05 PM', 'dd/MM/yyyy h:mm a')": "2026-02-03 13:05:00",
    "to_date(word, 'dd/MM/yyyy')": FAILS,
    "IF(n < a AND word ILIKE 'tea%' AND word NOT LIKE 'x%' AND blank IS NULL AND blank = '', 'y', 'n')": "y",
    "IF(n IN (3, 4.0) AND word NOT IN ('a') AND n BETWEEN 1 AND 10 AND word RLIKE '^T', 'y', 'n')": "y",
    "IF(zero = 0 OR n / zero > 1, left(sha2(word, 256), 0), 'n')": "",
    "sum(n * 2)": "8",
}
WEB = "InvoiceNo|StockCode|Quantity|InvoiceDate|UnitPrice"


def test_an_expression_has_one_answer_or_fails_without_failing_the_job(engine):
    names = ", ".join(f"{input_name(key)} string" for key in ROW)
    columns = f"{names}, _separator string, _fault string, _delivery long, _invoice string"
    expressions = [compiled(written, "value") for written in CASES]
    bronze = engine.createDataFrame([(*ROW.values(), ",", None, 1, "1")], columns)
    rows = with_steps(bronze, feed_of("web"), expressions)
    results = {f"r{i}": f"IF({e.fails or 'false'}, '{FAILS}', {value_of(e)})" for i, e in enumerate(expressions)}
    [found] = with_sql(rows, **results).select(*results).collect()
    assert dict(zip(CASES, found, strict=True)) == CASES


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"derive": {"Quantity": "Net Sales / 2"}}, "derive: Quantity: .* backticks"),
        ({"derive": {"Quantity": "n +"}}, "derive: Quantity: .* not one SQL expression"),
        ({"derive": {"Quantity": "1; DROP SALES x"}}, "not one SQL expression"),
        ({"derive": {"Quantity": "(SELECT 1)"}}, "not supported"),
        ({"derive": {"Quantity": "uper(n)"}}, "did you mean upper"),
        ({"derive": {"Quantity": "rand()"}}, "no function rand"),
        ({"derive": {"Quantity": "left(n)"}}, "left does not take 1 argument"),
        ({"derive": {"Quantity": "regexp_extract(n, '(', 1)"}}, "not a regular expression"),
        ({"derive": {"Quantity": "regexp_extract(n, 'a', 1)"}}, "no group 1"),
        ({"derive": {"InvoiceDate": "to_date(n, 'YYYY')"}}, "needs a format"),
        ({"derive": {"Qantity": "1"}}, "did you mean `Quantity`"),
        ({"derive": {"InvoiceNo": "sum(n)"}}, "derive.InvoiceNo: `sum`"),
        ({"derive": {"Quantity": "1"}, "columns": {"Quantity": "n"}}, "in both"),
        ({"exclude": "Status"}, "exclude: it has text where a condition is needed"),
        ({"movement_types": {"IN": "INWARD"}}, "is for feeds of the kind inventory"),
        ({"preset": "shopfy"}, "did you mean `shopify`"),
        ({"preset": "square"}, "kept for the kind `web`"),
    ],
)
def test_a_wrong_expression_is_named_when_the_settings_load(settings, message):
    with pytest.raises(SettingsError, match=f"feeds.web.*{message}"):
        load_settings(feeds={"web": settings})


def test_own_settings_replace_a_presets_columns_and_add_to_its_lists():
    feed = feed_of("web", preset="shopify", columns={"StockCode": "Variant"}, exclude="Tags = 'test'")
    assert (feed.columns["StockCode"], "StockCode" in feed.derive) == ("Variant", False)
    assert {*feed.exclude} == {*feed_of("web", preset="shopify").exclude, "Tags = 'test'"}
    assert feed_of("web", **feed.model_dump(mode="json", exclude={"name"})) == feed


def test_order_columns_are_filled_within_a_delivery_before_expressions_see_them(spark):
    feed = feed_of(
        "web", order_columns=["InvoiceDate", "Status"], exclude="Status = 'void'", derive={"Quantity": "Quantity * 2"}
    )
    lines = [
        "1|A|1|2026-02-03|5|void",
        "1|B|1||5|",
        "2:1|B|1||5|",
        "2|A|x|2026-02-03|5|",
        "3|A|2|2026-02-04|5|",
        "3|B|3||5|",
    ]
    assert_rows(
        parse(spark, SALES, feed, f"{WEB}|file_status", *lines),
        "line long, amount money, reasons string",
        *[(1, 10, "excluded"), (2, 10, "excluded"), (3, 10, "invalid_date")],
        *[(4, None, "expression_failed,invalid_quantity"), (5, 20, ""), (6, 30, "")],
    )
