"""The user's own queries: each .sql file in `views` and `checks`, tried against empty tables before any is used."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import duckdb
import sqlglot
from sqlglot import exp

from retail_lake.config import Feed, Settings
from retail_lake.graph.declared import gold_tables, our_tables
from retail_lake.graph.own import own_tables
from retail_lake.intake.formats.headers import match_key
from retail_lake.kpis.catalogue import VIEWS, Shape, views_named_in
from retail_lake.kpis.compose import view_sql
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.lakehouse.readers.duckdb_reader import SETTINGS
from retail_lake.lakehouse.readers.table_files import identifier
from retail_lake.silver.declared import table_for
from retail_lake.state.runs import RUNS

MOST_BYTES = 2**20
# Each one's table, name and type.
Columns = tuple[tuple[str, str, str], ...]
_NO_SUCH_COLUMN = re.compile(r'(?:Referenced column|does not have a column named) "([^"]+)"')
_NO_SUCH_TABLE = re.compile(r"Table with name (\w+) does not exist")


def _columns(settings: Settings) -> Columns:
    """Those that the lake's tables always have."""
    tables = (*our_tables(settings.feeds.values()), RUNS)
    found = [(table.name, name, column.type) for table in tables for name, column in table.columns.items()]
    facts = [table.name for table in tables if table.restates and settings.partition_by == "month"]
    return (*found, *((fact, "month_key", "INTEGER") for fact in facts))


def _with_extras_of(feed: Feed) -> list[str]:
    silver = table_for(feed)
    gold = [
        table for table in gold_tables([feed]) if silver.bare_name in {table.restates, table.passes_on} & {*table.reads}
    ]
    return [silver.name, *(table.name for table in gold)]


class _Wrong(Exception):
    """Its arguments are a file, and what is wrong with it."""


@contextmanager
def _naming(setting: str) -> Iterator[None]:
    try:
        yield
    except _Wrong as wrong:
        raise SettingsError(": ".join(map(str, (setting, *wrong.args)))) from None


def _said(error: Exception) -> str:
    """Without the copy of the query that an engine puts under its message."""
    return " ".join(str(error).split("\n\n")[0].split())


def _query_in(file: Path) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", file.stem.lower()):
        raise _Wrong(file, "it goes by its name, so use only letters, digits and _")
    if file.stat().st_size > MOST_BYTES:
        raise _Wrong(file, f"it is above the limit of {MOST_BYTES // 2**20} MiB")
    try:
        text = file.read_text(encoding="utf-8-sig")
        if [found.type for found in duckdb.extract_statements(text)] != [duckdb.StatementType.SELECT]:
            raise _Wrong(file, "it should hold one SELECT, with no CREATE VIEW before it")
        last = [token for token in sqlglot.tokenize(text, "duckdb") if token.token_type.name != "SEMICOLON"][-1]
    except UnicodeError as error:
        raise _Wrong(file, "save it as UTF-8") from error
    except (duckdb.Error, sqlglot.errors.SqlglotError) as error:
        raise _Wrong(file, _said(error)) from error
    return text[: last.end + 1]


@lru_cache(maxsize=8)
def _tried(queries: tuple[tuple[str, str], ...], columns: Columns) -> tuple[tuple[str, ...], Mapping[str, str]]:
    """The views that can be made, each after those that it selects from, and why the others cannot."""
    with duckdb.connect(config=SETTINGS | {"enable_external_access": False}) as database:
        for name in dict.fromkeys(owner for owner, _, _ in columns):
            layer, table = map(identifier, name.split("/"))
            types = {column.lower(): kind for owner, column, kind in columns if owner == name}
            listed = ", ".join(f"{identifier(column)} {kind}" for column, kind in types.items())
            database.execute(
                f"CREATE SCHEMA IF NOT EXISTS {layer}; CREATE TABLE {layer}.{table} ({listed}); "
                f"CREATE VIEW {table} AS FROM {layer}.{table}"
            )
        made: list[str] = []
        while True:
            failures, before = {}, len(made)
            for name, query in (pair for pair in queries if pair[0] not in made):
                try:
                    database.execute(f"CREATE VIEW {identifier(name)} AS {query}")
                    made.append(name)
                except duckdb.Error as error:
                    failures[name] = _said(error)
            if len(made) == before:
                return tuple(made), failures


def _as_extras(failures: Mapping[str, str], settings: Settings) -> set[tuple[str, str, str]]:
    """Of the columns that were not found, those that a feed's `extra_columns` may bring, as table, name and type."""
    return {
        (table, column.lower(), "VARCHAR")
        for column in _NO_SUCH_COLUMN.findall(" ".join(failures.values()))
        for feed in settings.feeds.values()
        if feed.extra_columns == "all" or match_key(column.removeprefix("extra_")) in map(match_key, feed.extra_columns)
        for table in _with_extras_of(feed)
    }


def _files(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise _Wrong(f"there is no folder {folder}")
    found: dict[str, Path] = {}
    for file in sorted(folder.iterdir()):
        is_a_view = file.suffix.lower() == ".sql" and not file.name.startswith((".", "~"))
        if is_a_view and found.setdefault(file.stem.lower(), file) != file:
            raise _Wrong(file, "another file's name differs from it only in case")
    return found


def _over_own_tables(views: Mapping[str, str], settings: Settings) -> list[str]:
    """Those that read an own table, in order. Only an engine knows its columns, so they are checked in use."""
    tables = own_tables(settings).keys()
    reads = {name: {*views_named_in(sql, [*tables, *views])} - {name} for name, sql in views.items()}
    found: list[str] = []
    while ready := [name for name in views if name not in found and set() < reads[name] <= {*tables, *found}]:
        found += ready
    return found


def _names_only_tables(query: str) -> bool:
    """As against a file, or a function that may read one."""
    try:
        tables = sqlglot.parse_one(query, read="duckdb").find_all(exp.Table)
    except sqlglot.errors.SqlglotError:
        return False
    return all(isinstance(table.this, exp.GenerateSeries) or re.fullmatch(r"\w+", table.name) for table in tables)


def _in_order(written: dict[str, str], files: Mapping[str, Path], settings: Settings) -> dict[str, str]:
    ours = {view: view_sql(view, settings, Shape()) for view in views_named_in(" ".join(written.values()))}
    queries, always = tuple((ours | written).items()), _columns(settings)
    more: set[tuple[str, str, str]] = set()
    made, failures = _tried(queries, always)
    while extras := _as_extras(failures, settings) - more:
        more |= extras
        made, failures = _tried(queries, (*sorted(more), *always))
    if failures and settings.tables:
        untried = {name: written[name] for name in failures if _names_only_tables(written[name])}
        made = (*made, *_over_own_tables(untried, settings))
        failures = {name: problem for name, problem in failures.items() if name not in made}
    for name, problem in failures.items():
        if not any(table.lower() in written for table in _NO_SUCH_TABLE.findall(problem)):
            raise _Wrong(files[name], problem)
    if failures:
        raise _Wrong(files[min(failures)], f"views cannot select from each other in a circle ({', '.join(failures)})")
    return {name: written[name] for name in made if name in written}


def own_views(folder: Path, settings: Settings) -> dict[str, str]:
    """Each one's query by name, after those that it selects from. A wrong one is a SettingsError."""
    with _naming("views"):
        files, taken = _files(folder), {*VIEWS, *(table.partition("/")[2] for table, _, _ in _columns(settings))}
        for name in (name for name in files if name in taken or name.startswith("bronze_")):
            raise _Wrong(files[name], f"the name `{name}` is taken; choose another")
        return _in_order({name: _query_in(file) for name, file in files.items()}, files, settings)


def own_checks(folder: Path, settings: Settings, views: Mapping[str, str]) -> dict[str, tuple[Path, str]]:
    """By name, each one's file and query. It is tried as a view would be, and may select from the user's `views`."""
    with _naming("checks"):
        # Under names that no query can mean.
        files = {f"check {name}": file for name, file in _files(folder).items()}
        written = {name: _query_in(file) for name, file in files.items()}
        _in_order({**views, **written}, {**dict.fromkeys(views, folder), **files}, settings)
        return {name.removeprefix("check "): (files[name], query) for name, query in written.items()}
