"""Writing made-up papers to a database, in one transaction. The application's tables are made if they are not there."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import sqlalchemy as sa

from evidentia_lake.demo.made_up import FILE_PREFIX, TITLE_PREFIX, Upload, uploads
from retail_lake.intake.database.connection import connected
from retail_lake.lakehouse import LakeError

Mode = Literal["first", "append", "reset", "if_empty"]
BATCH = 1000

_TABLES = sa.MetaData()
PAPERS = sa.Table(
    "papers",
    _TABLES,
    sa.Column("id", sa.Integer, primary_key=True),
    *[sa.Column(name, sa.Text) for name in ("title", "source_filename", "full_text", "ingest_status", "ingest_error")],
    sa.Column("created_at", sa.DateTime(timezone=True)),
    # Or SQLite would give a deleted row's id to a new one.
    sqlite_autoincrement=True,
)
CLAIMS = sa.Table(
    "claim_evidence",
    _TABLES,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("paper_id", sa.ForeignKey("papers.id", ondelete="CASCADE"), nullable=False, index=True),
    *[sa.Column(name, sa.Text) for name in ("claim_key", "population", "intervention", "outcome", "result")],
    sa.Column("study_type", sa.Text),
    sa.Column("confidence", sa.Double),
    sqlite_autoincrement=True,
)
_IS_MADE_UP = PAPERS.c.title.startswith(TITLE_PREFIX) & PAPERS.c.source_filename.istartswith(FILE_PREFIX)


@dataclass
class Added:
    papers: int = 0
    claims: int = 0


def seed(url: str, papers: int, mode: Mode) -> Added:
    added = Added()
    with connected(url) as connection:
        _TABLES.create_all(connection)
        if mode == "if_empty" and connection.scalar(sa.select(sa.exists(PAPERS.select()))):
            return added
        if mode == "reset":
            # SQLite cascades only when a connection asks it to.
            connection.execute(CLAIMS.delete().where(CLAIMS.c.paper_id.in_(sa.select(PAPERS.c.id).where(_IS_MADE_UP))))
            connection.execute(PAPERS.delete().where(_IS_MADE_UP))
        last = _last_number(connection)
        if last and mode == "first":
            raise LakeError(
                "The database already has made-up papers. Use --append for more, or --reset to start again."
            )
        new = uploads(last + 1, papers, days=30 if mode == "append" else 365)
        while batch := list(islice(new, BATCH)):
            added.papers += len(batch)
            added.claims += _insert(connection, batch)
        connection.commit()
    return added


def _last_number(connection: sa.Connection) -> int:
    names: Iterable[str] = connection.scalars(sa.select(PAPERS.c.source_filename).where(_IS_MADE_UP))
    return max((int(found[0]) for name in names if (found := re.search("[0-9]+", name))), default=0)


def _insert(connection: sa.Connection, batch: list[Upload]) -> int:
    """Returns the number of claims."""
    with_ids = PAPERS.insert().returning(PAPERS.c.id, sort_by_parameter_order=True)
    ids = connection.scalars(with_ids, [upload.paper for upload in batch]).all()
    claims = [claim | {"paper_id": id_} for id_, upload in zip(ids, batch, strict=True) for claim in upload.claims]
    if claims:
        connection.execute(CLAIMS.insert(), claims)
    return len(claims)
