"""Reaching a database by its SQLAlchemy URL. No error from here holds the URL or the password."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from retail_lake.lakehouse.errors import LakeError

if TYPE_CHECKING:
    from sqlalchemy import URL, Connection, TableClause

CONNECT_SECONDS = 10
_INNODB = ("REPEATABLE READ", ("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY",))
# By dialect: the isolation level, and the statements that open a read-only view of one instant.
_ONE_INSTANT: dict[str, tuple[str | None, tuple[str, ...]]] = {
    "postgresql": ("REPEATABLE READ", ("SET TRANSACTION READ ONLY",)),
    # Python's driver opens no transaction for a SELECT.
    "sqlite": (None, ("PRAGMA query_only = ON", "BEGIN")),
    "mysql": _INNODB,
    "mariadb": _INNODB,
    "oracle": (None, ("SET TRANSACTION READ ONLY",)),
    "mssql": ("SNAPSHOT", ()),
}


def _require_sqlalchemy() -> None:
    if not find_spec("sqlalchemy"):
        raise LakeError("SQLAlchemy is not installed. Install Retail Lake with the extra `database`.")


def sqlite_url(file: Path) -> str:
    _require_sqlalchemy()
    from sqlalchemy import URL

    return URL.create("sqlite", database=str(file.resolve())).render_as_string()


def _parsed(url: str | URL) -> URL:
    _require_sqlalchemy()
    from sqlalchemy import exc, make_url

    try:
        parsed = make_url(url)
    except (exc.ArgumentError, ValueError):
        raise LakeError("The database URL is not of the form postgresql://user:password@host:port/name.") from None
    if parsed.password is not None and "@" in f"{parsed.host}{parsed.database}{list(parsed.query)}":
        # The rest of the password would be taken for the host, and be printed as such.
        raise LakeError("The database URL has a second @. In a password, write it as %40.")
    if parsed.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        query = {"connect_timeout": str(CONNECT_SECONDS), **parsed.query}
        return parsed.set(drivername="postgresql+psycopg", query=query)
    return parsed


def name_of(url: str | URL) -> str:
    """For messages."""
    url = _parsed(url)
    port = f":{url.port}" if url.port else ""
    return f"database {url.database or url.get_backend_name()}" + (f" at {url.host}{port}" if url.host else "")


def _without_secrets(text: str, url: URL) -> str:
    in_query = [
        value
        for key, values in url.normalized_query.items()
        for value in values
        if any(word in key.lower() for word in ("pass", "pwd", "token", "secret", "odbc_connect"))
    ]
    for secret in filter(None, [url.password, *in_query]):
        text = text.replace(secret, "***")
    return text


@contextmanager
def connected(url: str) -> Iterator[Connection]:
    """Whatever is not committed inside is rolled back."""
    parsed = _parsed(url)
    from sqlalchemy import NullPool, create_engine, exc

    try:
        with create_engine(parsed, poolclass=NullPool, hide_parameters=True).connect() as connection:
            yield connection
    except (exc.SQLAlchemyError, ImportError) as error:
        said = _without_secrets(str(getattr(error, "orig", None) or error), parsed).strip().partition("\n")[0]
        remedy = "Install its driver." if isinstance(error, ImportError) else "Check that it is up, and its URL."
        raise LakeError(f"Cannot use the {name_of(parsed)}: {' '.join(said.split()).rstrip('.')}. {remedy}") from None


@contextmanager
def one_instant(url: str) -> Iterator[Connection]:
    """A read-only transaction, in which every query sees the database as the first one did."""
    parsed = _parsed(url)
    is_file = parsed.get_backend_name() == "sqlite" and "uri" not in parsed.query
    if is_file and not Path(parsed.database or "").is_file():  # SQLite would make an empty one.
        raise LakeError(f"The {name_of(parsed)} does not exist. Check its URL.")
    with connected(url) as connection:
        isolation, statements = _ONE_INSTANT.get(connection.dialect.name, ("SERIALIZABLE", ()))
        if isolation:
            connection.execution_options(isolation_level=isolation)
        for statement in statements:
            connection.exec_driver_sql(statement)
        yield connection


def column_types(connection: Connection, table: str) -> dict[str, object]:
    """SQLAlchemy's type of each column of a table or view, which may be written `schema.table`."""
    from sqlalchemy import exc, inspect

    schema, _, name = table.rpartition(".")
    try:
        return {column["name"]: column["type"] for column in inspect(connection).get_columns(name, schema or None)}
    except exc.NoSuchTableError:
        raise LakeError(f"The {name_of(connection.engine.url)} has no table {table}. Check both names.") from None


def _named(table: str) -> TableClause:
    import sqlalchemy as sa

    schema, _, name = table.rpartition(".")
    return sa.table(name, schema=schema or None)


def count(connection: Connection, table: str) -> int:
    import sqlalchemy as sa

    return connection.execute(sa.select(sa.func.count()).select_from(_named(table))).scalar_one()


def latest(connection: Connection, table: str, column: str) -> object:
    """A time in the future is a mistake, which must not hide the changes before it."""
    import sqlalchemy as sa

    at: sa.ColumnClause[object] = sa.column(column)
    query = sa.select(sa.func.max(at)).select_from(_named(table))
    found = connection.execute(query).scalar()
    is_a_time = isinstance(found, date) or (isinstance(found, str) and connection.dialect.name == "sqlite")
    return connection.execute(query.where(at <= sa.func.current_timestamp())).scalar() if is_a_time else found


def batches(
    connection: Connection, table: str, columns: list[str], size: int, since: tuple[str, datetime] | None = None
) -> Iterator[list[tuple[object, ...]]]:
    """Each batch is a tuple of values for each column. The cursor is the server's, where the driver has such.

    `since` keeps the rows whose column of that name is null, or no earlier than that time.
    """
    import sqlalchemy as sa

    selected: list[sa.ColumnClause[object]] = [*map(sa.column, columns)]
    query = sa.select(*selected).select_from(_named(table))
    if since:
        at: sa.ColumnClause[object] = sa.column(since[0])
        # SQLite compares times as text, in which a bare date is before any time of its day.
        start = str(since[1].date()) if connection.dialect.name == "sqlite" else since[1]
        query = query.where(sa.or_(at >= start, at.is_(None)))
    with connection.execute(query, execution_options={"yield_per": size}) as result:
        for rows in result.partitions(size):
            yield list(zip(*rows, strict=True))
