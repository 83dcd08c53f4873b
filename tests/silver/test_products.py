from retail_lake.silver.catalogue import periods
from retail_lake.silver.products import PRODUCTS
from tests.frames import assert_rows, feed_of, parse


def test_a_product_needs_only_its_code(spark):
    assert_rows(
        parse(spark, PRODUCTS, feed_of("products"), "StockCode|Name|Cost", "a1| Jar |£2", "a2||", "|Lid|1"),
        "product_id string, name string, unit_cost money, reasons string, record string",
        ("A1", "Jar", 2, "", None),
        ("A2", None, None, "", None),
        (None, "Lid", 1, "missing_product", '{"StockCode":"","Name":"Lid","Cost":"1"}'),
    )


def test_a_product_is_deleted_only_if_it_plainly_says_so(spark):
    assert_rows(
        parse(spark, PRODUCTS, feed_of("products"), "StockCode|IsDeleted", "a| True", "b|0", "c|", "d|soon"),
        "product_id string, is_deleted boolean, bad_values string",
        ("A", True, None),
        ("B", False, None),
        ("C", False, None),
        ("D", False, "IsDeleted"),
    )


def test_an_entry_may_have_a_price_and_a_date_even_one_to_come(engine):
    lines = "a|$3|2030-03-01", "b|€3|", "c|-1|1900-01-01", "d|3|soon", "e|3|03/04/2026"
    assert_rows(
        parse(engine, PRODUCTS, feed_of("products", currency="USD"), "StockCode|Price|ValidFrom", *lines),
        "product_id string, unit_price money, currency string, valid_from timestamp, bad_values string, reasons string",
        ("A", 3, "USD", "2030-03-01", None, ""),
        ("B", None, "USD", None, "Price", ""),
        ("C", None, "USD", None, "Price", ""),
        ("D", 3, "USD", None, None, "invalid_date"),
        ("E", 3, "USD", None, None, "ambiguous_date"),
    )


def test_terms_last_until_a_cost_or_price_changes(engine):
    lines = (
        *("dated|2026-03-01|5|9|", "dated|2026-01-01|4|9|", "dated|2026-04-01|5|9|", "dated|2026-05-01||8|"),
        *("dated|2026-06-01|99||yes", "undated||1||", "undated|2026-02-01|2||", "bare||||", "both|2026-02-01|3||"),
    )
    header = "StockCode|ValidFrom|Cost|Price|IsDeleted"
    costs = parse(engine, PRODUCTS, feed_of("costs", kind="products", currency="USD"), header, *lines)
    prices = parse(engine, PRODUCTS, feed_of("products"), "StockCode|Price", "both|7")
    entries = costs.unionByName(prices).withColumnRenamed("currency", "_currency")
    assert_rows(
        periods(
            entries.selectExpr("*", "'theirs' AS Currency"), ("unit_cost", "cost_currency", "unit_price", "currency")
        ),
        "product_id string, valid_from timestamp, valid_to timestamp, unit_cost money, cost_currency string, "
        "unit_price money, currency string",
        ("DATED", "2026-01-01", "2026-03-01", 4, "USD", 9, "USD"),
        ("DATED", "2026-03-01", "2026-05-01", 5, "USD", 9, "USD"),
        ("DATED", "2026-05-01", None, 5, "USD", 8, "USD"),
        ("UNDATED", "1970-01-01", "2026-02-01", 1, "USD", None, None),
        ("UNDATED", "2026-02-01", None, 2, "USD", None, None),
        ("BARE", "1970-01-01", None, None, None, None, None),
        ("BOTH", "1970-01-01", "2026-02-01", None, None, 7, "GBP"),
        ("BOTH", "2026-02-01", None, 3, "USD", 7, "GBP"),
    )
