from dataclasses import replace

import pyarrow.parquet as pq
import pytest

from retail_lake.intake import Inbox, Source, limits, read_table, take
from retail_lake.lakehouse.storage import Folder

SOURCE = Source(
    name="web",
    paths=("web/**/*", "top.csv"),
    columns={"id": ("id", "Order number"), "name": ("name",), "qty": ("qty", "Quantity")},
    required=(("id",), ("qty",)),
)


class Site:
    """A landing folder and its inbox."""

    def __init__(self, root):
        self.landing = root / "landing"
        self.landing.mkdir()
        self.inbox_path = root / "inbox"
        self.inbox = Inbox(Folder(str(self.inbox_path)))
        self.source = SOURCE

    def configure(self, **settings):
        self.source = replace(self.source, **settings)

    def write(self, name, content, mode="wb"):
        path = self.landing / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open(mode) as file:
            file.write(content.encode() if isinstance(content, str) else content)
        return path

    def append(self, name, content):
        return self.write(name, content, "ab")

    def take(self, **options):
        return take(Folder(str(self.landing)), self.inbox, [self.source], **options)

    def parquet(self):
        return sorted((self.inbox_path / "web").glob("*"))

    def rows(self, *columns):
        """Everything in the inbox: values for one column, tuples for several."""
        rows = [row for path in self.parquet() for row in pq.ParquetFile(path).read().to_pylist()]
        return [tuple(map(row.get, columns)) if len(columns) > 1 else row.get(columns[0]) for row in rows]

    def live(self, *columns):
        """The rows that still count, in the order in which later ones win."""
        ledger = self.inbox.ledger()
        cut = {row for rows in ledger.retired_rows.values() for row in rows}
        rows = sorted(self.rows("_place", "_row", "_delivery", *columns), key=lambda row: (row[0] or row[1], row[1]))
        live = [row[3:] for row in rows if row[2] not in ledger.retired and row[1] not in cut]
        return live if len(columns) > 1 else [value for (value,) in live]

    def read(self, content, *columns, name="file.csv"):
        self.write(name, content)
        table = read_table(Folder(str(self.landing)), name, self.source)
        return [tuple(row.values()) for row in table.select(columns or ["id", "name", "qty", "_fault"]).to_pylist()]


@pytest.fixture(autouse=True)
def _no_wait(monkeypatch):
    monkeypatch.setattr(limits, "STILL_SECONDS", 0)


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture
def new_site(tmp_path_factory):
    return lambda: Site(tmp_path_factory.mktemp("site"))
