"""Tidying the landing folder changes no figure, and repair follows a file to where it is now."""

import gzip
import itertools
import os
import shutil
import unicodedata

import openpyxl
import pytest
from pyspark.sql import functions as F

import retail_lake
from retail_lake import SettingsError
from retail_lake.bronze.arrivals import take_arrivals
from retail_lake.intake.formats import reading
from retail_lake.silver import touched
from retail_lake.state.lake import open_lake
from tests.vendors import SQUARE, till_line

H = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice"
CLOCK = itertools.count(1_700_000_000, 60)


def sale(invoice, price, product="A"):
    return f"{invoice},{product},1,2026-01-05 10:00,{price}"


def write(shop, name, *lines, end="\n"):
    path = shop.landing / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([H, *lines]) + end)
    # Older than the wait for an unfinished line, and later than every file before it.
    at = next(CLOCK)
    os.utime(path, (at, at))
    return path


def amounts(shop):
    return {invoice: float(amount) for invoice, amount in shop.rows("SELECT invoice_id, amount FROM fact_sales")}


def test_no_old_copy_undoes_a_correction(shop):
    packed, copied = (write(shop, f"web/{name}.csv", sale(name, 100)) for name in ("PACKED", "COPIED"))
    write(shop, "web/cut.csv", sale("FIRST", 100), sale("CUT", 12), end="")
    write(shop, "web/stalled.csv", sale("WHOLE", 100), sale("STALLED", "125.50"))
    write(shop, "web/export.csv", sale("ROTATED", "free"))
    write(shop, "web/fix.csv", *(sale(invoice, 10) for invoice in ("PACKED", "COPIED", "FIRST", "WHOLE")))
    names = [unicodedata.normalize(form, "CAFÉ") for form in ("NFC", "NFD")]
    shop.configure("till", preset="square")
    with_no_sku = (till_line("2026-01-05 10:00:00", f"S{n}", name, "", 1, 0, 1, 0) for n, name in enumerate(names))
    shop.land("till/items.csv", *with_no_sku, header=SQUARE)
    write(shop, "web/accents.csv", *(sale(f"N{number}", 1, name) for number, name in enumerate(names)))
    shop.run()
    lake = open_lake(shop.settings)
    lake.inbox.clean(lake.inbox.ledger().load)

    packed.with_suffix(".csv.gz").write_bytes(gzip.compress(packed.read_bytes()))
    shutil.copystat(packed, packed.with_suffix(".csv.gz"))
    packed.unlink()
    (shop.landing / "web/old").mkdir()
    shutil.copy2(copied, shop.landing / "web/old")
    write(shop, "web/cut.csv", sale("FIRST", 100), sale("CUT", "125.50"))
    write(shop, "web/stalled.csv", sale("WHOLE", 100), sale("STALLED", 12), end="")
    (shop.landing / "web/export.csv").rename(shop.landing / "web/export.1.csv")
    write(shop, "web/export.csv", sale("NEW", 7))
    report = shop.run()

    corrected = dict.fromkeys(("PACKED", "COPIED", "FIRST", "WHOLE"), 10)
    accented = dict.fromkeys(("N0", "N1", "S0", "S1"), 1)
    assert amounts(shop) == corrected | {"CUT": 125.5, "STALLED": 125.5, "NEW": 7} | accented
    assert (report.feeds["web"].landed, report.feeds["web"].withdrawn, report.alarms) == (2, 1, [])
    assert [note.path for note in report.skipped_files] == ["web/stalled.csv"]
    assert shop.rows("SELECT file, line FROM duplicates WHERE reason = 'withdrawn'") == [("web/cut.csv", 3)]
    assert sorted(shop.rows("SELECT DISTINCT product_id FROM sales")) == ["A", names[0]]
    assert retail_lake.rejects(shop.settings)["file"].to_pylist() == ["web/export.1.csv"]

    write(shop, "web/stalled.csv", sale("WHOLE", 100), sale("STALLED", "125.50"))
    assert shop.run().status == "nothing_new"
    with pytest.raises(SettingsError, match=r"web/export\.csv@9 \(1 row, .*; web/export\.1\.csv \(1 row, landed"):
        retail_lake.withdraw(shop.settings, "web/export.csv")
    with pytest.raises(SettingsError, match=r"is a copy of web/COPIED\.csv"):
        retail_lake.withdraw(shop.settings, "web/old/COPIED.csv")
    retail_lake.withdraw(shop.settings, "web/export.csv@9")
    assert (amounts(shop).get("NEW"), retail_lake.rejects(shop.settings).num_rows) == (None, 1)


@pytest.mark.slow
def test_withdraw_gets_a_lake_going_whichever_step_a_file_breaks(shop, monkeypatch):
    """The faults are put in, since any that is known has been mended."""
    parsed, composed = touched.parsed, reading.with_composed_text

    def failing_to_parse(bronze, table, feed, lookups, present, *more):
        assert "OrderTax" not in present
        sound = bronze.where(F.when(F.col(next(iter(feed.source.columns))) == "BAD", F.raise_error("no")).isNull())
        return parsed(sound, table, feed, lookups, present, *more)

    def failing_to_read(rows):
        return 1 / 0 if "WORSE" in rows.values[0].to_pylist() else composed(rows)

    monkeypatch.setattr(touched, "parsed", failing_to_parse)
    monkeypatch.setattr(reading, "with_composed_text", failing_to_read)
    write(shop, "web/good.csv", sale("GOOD", 10))
    shop.land("web/bad.csv", f"{sale('BAD', 10)},1", header=f"{H},OrderTax")
    worse = write(shop, "web/worse.csv", sale("WORSE", 10))
    with pytest.raises((AssertionError, retail_lake.LakeError)):
        shop.run()

    report = retail_lake.withdraw(shop.settings, "web/bad.csv")
    assert (report.status, amounts(shop), shop.counts("web")) == ("published", {"GOOD": 10}, (2, 1, 1, 0))
    assert any("rebuilt without them" in note for note in report.notes)
    assert "ZeroDivisionError" in report.refused_files[0].reason

    assert retail_lake.withdraw(shop.settings, "web/worse.csv").alarms == []
    worse.rename(worse.with_name("moved.csv"))
    report = shop.run()
    assert (report.status, report.alarms) == ("nothing_new", [])


def test_a_sheet_that_is_not_read_is_an_alarm_once_and_stays_in_the_status(shop):
    book = openpyxl.Workbook()
    book.active.append(H.split(","))
    other = book.create_sheet("February")
    for line in (H.replace("Quantity", "Qty"), sale(1, 10)):
        other.append(line.split(","))
    (shop.landing / "web").mkdir()
    book.save(shop.landing / "web/book.xlsx")
    report = shop.run()
    assert [note.path for note in report.unread_parts] == ["web/book.xlsx"]
    assert ["February" in alarm for alarm in report.alarms] == [True]
    assert all(fact in report.alarms[0] for fact in ("2 rows", "Quantity"))
    assert shop.run().alarms == []
    assert [file["path"] for file in retail_lake.status(shop.settings).partly_read_files] == ["web/book.xlsx"]
    shop.configure("web", sheets=["Sheet"])
    assert retail_lake.reload(shop.settings, "web/book.xlsx").alarms == []
    assert retail_lake.status(shop.settings).partly_read_files == []


def test_withdraw_does_not_read_a_file_that_stopped_intake(shop, monkeypatch):
    def stopping(rows):
        raise KeyboardInterrupt

    monkeypatch.setattr(reading, "with_composed_text", stopping)
    write(shop, "web/bad.csv", sale("BAD", 10))
    with pytest.raises(KeyboardInterrupt):
        shop.run()
    assert retail_lake.withdraw(shop.settings, "web/bad.csv").alarms == []
    report = shop.run()
    assert (report.status, report.alarms) == ("nothing_new", [])


def test_withdrawn_content_comes_back_only_with_a_new_time_and_an_alarm(shop):
    lake, original = open_lake(shop.settings), write(shop, "web/a.csv", sale(1, 100))
    take_arrivals(lake, is_published=False)
    lake.inbox.record(retire=[1])
    shutil.copy2(original, original.with_name("kept.csv"))
    write(shop, "web/new time.csv", sale(1, 100))
    take_arrivals(lake, is_published=False)  # As a run that was killed after it.
    [alarm] = shop.run().alarms
    assert "withdrawn with web/a.csv" in alarm
    assert "`retail-lake withdraw --latest 'web/new time.csv'`" in alarm
    assert (shop.counts("web"), shop.run().alarms) == ((2, 1, 1, 0), [])
