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
