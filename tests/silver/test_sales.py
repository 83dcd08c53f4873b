from datetime import date

from retail_lake.silver.sales import SALES
from tests.frames import D, assert_rows, feed_of, parse

WEB = "InvoiceNo|StockCode|Quantity|InvoiceDate|UnitPrice"


def test_a_return_is_negative_whichever_sign_it_came_with(spark):
    lines = ["C12|A|2|2026-02-03|5", "c13|A|-2|2026-02-03|5", "CA-2019-1|A|2|2026-02-03|5"]
    assert_rows(
        parse(spark, SALES, feed_of("web"), WEB, *lines),
        "invoice_id string, order_id string, is_return boolean, quantity money, amount money, reasons string",
        ("C12", "12", True, -2, -10, ""),
        ("C13", "13", True, -2, -10, ""),
        ("CA-2019-1", "CA-2019-1", False, 2, 10, ""),
    )


def test_a_rejected_line_has_all_its_reasons(spark):
    cases = {
        "1|A|-1|2026-02-03|0": "negative_quantity,non_positive_price",
        "|A|?|never|": "missing_invoice,invalid_date,invalid_quantity,invalid_price",
        "1|A|0|03/02/2026|1,234": "ambiguous_date,zero_quantity,ambiguous_number",
        "1|A|99999999999|2026-02-03|99999999999": "value_too_large",
        "5.36E+11|A|1|2026-02-03|1": "damaged_id",
        "1||1|2026-02-03|0.001": "",
    }
    found = parse(spark, SALES, feed_of("web"), WEB, *cases)
    assert_rows(found, "line long, reasons string", *enumerate(cases.values(), start=1))


def test_amounts_are_after_discount_and_a_lines_own_amount_wins(spark):
    lines = ["1|A|3|2026-02-03|2|0.5|", "2|A|3|2026-02-03|||10", "3|A|3|2026-02-03|2||5", "C4|A|3|2026-02-03|2|-1|"]
    assert_rows(
        parse(spark, SALES, feed_of("web"), f"{WEB}|LineDiscount|LineAmount", *lines, "5|A|1|2026-02-03|2|3|"),
        "invoice_id string, unit_price money, discount money, amount money, reasons string",
        ("1", 2, 0.5, 5.5, ""),
        ("2", 3.3333, 0, 10, ""),
        ("3", 2, 1, 5, ""),
        ("C4", 2, -1, -5, ""),
        ("5", 2, 3, -1, "amount_has_wrong_sign"),
    )


def test_a_sale_takes_the_last_rate_on_or_before_its_day(spark):
    rates = {("EUR", date(2026, 2, 2)): D("0.8"), ("EUR", date(2026, 2, 5)): D("0.9")}
    lines = [f"{day}|A|1|2026-02-0{day} 23:59|10|eur|4" for day in (1, 2, 4, 9)]
    lines += ["5|A|1|2026-02-05|10|USD|4", "6|A|1|2026-01-01|10||free"]
    assert_rows(
        parse(spark, SALES, feed_of("web"), f"{WEB}|Currency|Cost_Price", *lines, rates=rates),
        "invoice_id string, reporting_amount money, reporting_cost money, reasons string, bad_values string",
        ("1", None, None, "missing_fx_rate", None),
        ("2", 8, 3.2, "", None),
        ("4", 8, 3.2, "", None),
        ("9", 9, 3.6, "", None),
        ("5", None, None, "missing_fx_rate", None),
        ("6", 10, None, "", "Cost_Price"),
    )


def test_a_tills_faults_are_mended(spark):
    header = "BillNo|ItemCode|ProductName|Qty|BillDate|Rate|LoyaltyID|StoreCity|CashierID|ShopTaxRate"
    lines = ["P1|A|  Towel |-1|13-02-2026|5|48213.0| MUMBAI|ERR_99|12%", "P2|A||1|2026-02-13|5||pune|STAFF_1|0.05"]
    assert_rows(
        parse(spark, SALES, feed_of("pos"), header, *lines),
        "description string, amount money, sold_at timestamp, customer_id string, store string, cashier_id string, "
        "tax_rate money",
        ("Towel", -5, "2026-02-13", "48213", "Mumbai", None, 0.12),
        (None, 5, "2026-02-13", None, "Pune", "STAFF_1", 0.05),
    )
