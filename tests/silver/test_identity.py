from pyspark.sql import functions as F

from retail_lake.silver import outcomes
from retail_lake.silver.identity import verdicts
from retail_lake.silver.sales import SALES
from tests.frames import assert_rows, feed_of, parse

HEADER = "InvoiceNo|StockCode|Quantity|InvoiceDate|UnitPrice|LineID"
KEPT = None


def assert_judged(spark, cases, **settings):
    """Each case is a delivery, an invoice, a product, a quantity, a LineID and what becomes of the line."""
    feed = feed_of("web", **settings)
    lines = [f"{d}:{invoice}|{product}|{n}|2026-02-03|1|{line}" for d, invoice, product, n, line, _ in cases]
    rows = parse(spark, SALES, feed, HEADER, *lines).localCheckpoint()
    judged = outcomes.judged(rows, verdicts(rows, SALES, [feed]), F.lit(False)).localCheckpoint()
    assert_rows(judged, "line long, duplicate string", *[(n, case[-1]) for n, case in enumerate(cases, start=1)])
    return judged


def test_each_row_of_a_record_is_kept_or_has_its_reason(spark):
    cases = [
        *[(1, "twice", "A", 1, "", KEPT), (1, "twice", "A", 1, "", "identical"), (1, "twice", "A", 2, "", KEPT)],
        *[(1, "again", "A", 1, "", KEPT), (2, "again", "A", 1, "", "repeated")],
        *[(1, "fixed", "A", 1, "", "replaced"), (1, "fixed", "B", 1, "", KEPT), (2, "fixed", "A", 2, "", KEPT)],
        *[
            (1, "undone", "A", 1, "", KEPT),
            (2, "undone", "A", 2, "", "replaced"),
            (3, "undone", "A", 1, "", "repeated"),
        ],
        *[(1, "spoilt", "A", 1, "", KEPT), (2, "spoilt", "A", "x", "", KEPT)],
        *[(1, "mended", "A", "x", "", "resent"), (2, "mended", "A", 1, "", KEPT)],
        *[(1, "own_id", "A", 1, "1", "replaced"), (1, "own_id", "A", 1, "2", KEPT), (2, "own_id", "B", 1, "1", KEPT)],
    ]
    judged = assert_judged(spark, cases)
    rejects, duplicates = map(outcomes.set_aside(judged, SALES).where, outcomes.HOLDS.values())
    assert_rows(rejects, "line long, reasons array<string>", (13, ["invalid_quantity"]))
    assert duplicates.count() == 7
    twice = outcomes.accepted(judged, SALES).where("invoice_id = 'TWICE'")
    assert_rows(twice, "quantity money, line_seq int", (1, 1), (2, 2))


def test_with_keep_the_latest_delivery_says_how_many_identical_lines_there_are(spark):
    cases = [
        *[(1, "same", "A", 1, "", KEPT)] * 2 + [(2, "same", "A", 1, "", "repeated")] * 2,
        *[(1, "fewer", "A", 1, "", KEPT), (1, "fewer", "A", 1, "", "replaced"), (2, "fewer", "A", 1, "", "repeated")],
    ]
    assert_judged(spark, cases, identical_lines="keep")


def test_a_redelivered_invoice_loses_the_lines_that_were_removed(spark):
    cases = [
        *[
            (1, "edited", "A", 1, "", KEPT),
            (1, "edited", "B", 1, "", "replaced"),
            (2, "edited", "A", 1, "", "repeated"),
        ],
        *[(1, "spoilt", "A", 1, "", KEPT), (2, "spoilt", "B", "x", "", KEPT)],
    ]
    assert_judged(spark, cases, redelivery="invoice")


def test_a_redelivered_invoice_goes_when_its_only_line_is_set_to_nothing(spark):
    cases = [
        *[(1, "emptied", "A", 1, "", "replaced"), (2, "emptied", "A", 0, "", KEPT)],
        *[(1, "back", "A", 1, "", KEPT), (2, "back", "A", 0, "", "resent"), (3, "back", "A", 1, "", "repeated")],
    ]
    judged = assert_judged(spark, cases, redelivery="invoice")
    assert_rows(judged.where("detail IS NOT NULL"), "line long, detail string", (1, "removed"), (5, "undoes"))
