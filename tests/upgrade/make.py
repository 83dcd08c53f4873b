"""Writes `inbox.tar.xz`: a landing folder, and the inbox that the release's intake made of it. No table is built.

Run it with the release's source first on the path, as `tests/release/make.py` is run. Each file is one case.
"""

import gzip
import itertools
import os
import shutil
import sqlite3
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

import openpyxl

import retail_lake

ARCHIVE = Path(__file__).with_name("inbox.tar.xz")
H = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice"
RATED = f"{H},DiscountRate"
URL_VARIABLE = "CATALOGUE_URL"
FEEDS = {"products": {"database": {"url_env": URL_VARIABLE}}}


def with_catalogue(root):
    with closing(sqlite3.connect(root / "shop.db")) as database, database:
        database.execute("CREATE TABLE products AS SELECT 'CAFE\u0301' AS StockCode")
    return f"sqlite:///{root}/shop.db"


def sale(invoice, price=100, product="A"):
    return f"{invoice},{product},1,2026-01-05,{price}"


def text(*lines):
    return "".join(f"{line}\n" for line in lines)


class Story:
    def __init__(self, root):
        from retail_lake.lake import FORMAT_VERSION, open_lake  # Only the release has these paths.

        assert FORMAT_VERSION == 1, "This is not the release."
        self.web = root / "landing/web"
        self.web.mkdir(parents=True)
        os.environ[URL_VARIABLE] = with_catalogue(root)
        self.lake = open_lake(retail_lake.load_settings(landing=root / "landing", lake=root / "lake", feeds=FEEDS))
        self.clock = itertools.count(1_770_000_000, 60)

    def add(self, name, content):
        with (self.web / name).open("ab") as file:
            file.write(gzip.compress(content.encode()) if name.endswith(".gz") else content.encode())
        os.utime(self.web / name, (next(self.clock),) * 2)

    def copy(self, name, to, *, remove=False):
        content = (self.web / name).read_bytes()
        content = gzip.decompress(content) if name.endswith(".gz") else content
        (self.web / to).write_bytes(gzip.compress(content) if to.endswith(".gz") else content)
        shutil.copystat(self.web / name, self.web / to)
        if remove:
            (self.web / name).unlink()

    def take(self, *reload):
        from retail_lake.arrivals import take_arrivals

        take_arrivals(self.lake, False, reload=[f"web/{name}" for name in reload])

    def withdraw(self, name):
        deliveries = self.lake.inbox.ledger().deliveries.values()
        self.lake.inbox.record(retire=[delivery.id for delivery in deliveries if delivery.path == f"web/{name}"])

    def tell(self):
        plain = (
            "packed.csv",
            "copied.csv",
            "unpacked.csv.gz",
            "meant.csv",
            "reloaded.csv",
            "withdrawn.csv",
            "twice.csv",
        )
        for name in (*plain, "later.csv.gz", "stalled.csv"):
            self.add(name, text(H, sale(name.partition(".")[0].upper())))
        self.add("growing.csv", text(RATED, sale("GROWN1") + ",0.1") + sale("GROWN2") + ",0.2")
        for name in ("rated.csv.gz", "gone.csv", "gone.csv.gz", "mistake.csv"):
            self.add(name, text(RATED, sale(name.upper()) + ",0.5"))
        self.add("accents.csv", text(H, sale("ACCENT", product="CAFE\u0301")))
        self.add("composed.csv", text(H, sale("COMPOSED", product="CAF\u00c9 \u4e2d")))
        self.add("cut.csv", text(H, sale("FIRST")) + sale("CUT", 12))
        book = openpyxl.Workbook()
        for sheet, header in ((book.active, H), (book.create_sheet("Other"), H.replace("Quantity", "Qty"))):
            sheet.append(header.split(","))
            sheet.append(sale("BOOK").split(","))
        book.save(self.web / "book.xlsx")
        self.add("book.xlsx", "")
        self.take()
        self.withdraw("mistake.csv")
        self.withdraw("withdrawn.csv")

        mended = ("PACKED", "COPIED", "UNPACKED", "MEANT", "RELOADED", "LATER", "GROWN1", "GROWN3", "FIRST", "BOOK")
        self.add("fix.csv", text(H, *(sale(invoice, 10) for invoice in mended)))
        self.take()

        self.add("growing.csv", "\n" + text(sale("GROWN3") + ",0.3"))
        self.copy("packed.csv", "packed.csv.gz", remove=True)
        self.copy("copied.csv", "copy.csv")
        self.copy("unpacked.csv.gz", "unpacked.csv", remove=True)
        self.copy("withdrawn.csv", "withdrawn.csv.gz", remove=True)
        self.copy("twice.csv", "twice2.csv")
        self.add("meant2.csv", (self.web / "meant.csv").read_text())
        self.take("reloaded.csv")
        self.withdraw("twice.csv")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, tarfile.open(ARCHIVE, "w:xz") as archive:
        Story(Path(folder)).tell()
        for name in ("landing", "lake"):
            archive.add(
                Path(folder, name),
                name,
                filter=lambda member: member.replace(uid=0, gid=0, uname="", gname="", deep=False),
            )
