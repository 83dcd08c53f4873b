"""Reads JSON: an object a line, or an array of objects. The header is every field that any of them has."""

import io
import json
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from typing import IO, Any

from retail_lake.intake import limits
from retail_lake.intake.formats.headers import BLANKS, bind, is_header, match_key
from retail_lake.intake.formats.layout import wrong_encoding
from retail_lake.intake.formats.rows import INVALID_JSON, Rows, RowsBuilder
from retail_lake.intake.formats.values import flattened, meanings_in, text_of, too_deep
from retail_lake.intake.refusal import RefusedFile, record_too_long
from retail_lake.intake.source import Source

# A record's line, or its place in the array, and the object. Anything else is its text.
Record = tuple[int, dict[str, Any] | str]
_parse = partial(json.loads, parse_float=Decimal)


def _object_or_text(line: str) -> dict[str, Any] | str:
    try:
        return found if isinstance(found := _parse(line), dict) else line
    except ValueError:
        return line


def _lines(text: IO[str]) -> Iterator[Record]:
    text.seek(0)
    for number, line in enumerate(iter(partial(text.readline, limits.MAX_RECORD_SIZE + 1), ""), start=1):
        if len(line) > limits.MAX_RECORD_SIZE:
            raise record_too_long(number)
        if line := line.strip(BLANKS):
            yield number, _object_or_text(line)


def _document(text: IO[str], source: Source) -> list[Record]:
    """An API's answer is an object round its one list of records."""
    text.seek(0)
    if len(written := text.read(limits.MAX_WHOLE_BYTES + 1)) > limits.MAX_WHOLE_BYTES:
        most = limits.MAX_WHOLE_BYTES // 2**20
        raise RefusedFile(f"is above the limit of {most} MiB for one JSON value; export it as JSON lines")
    try:
        found = _parse(written.strip(BLANKS))
    except ValueError as error:
        raise RefusedFile(f"is not whole JSON ({error}); export or copy it again") from None
    if isinstance(found, dict):
        lists = [
            value for value in found.values() if isinstance(value, list) and all(isinstance(v, dict) for v in value)
        ]
        is_a_record = len(lists) != 1 or is_header([name for name, _ in flattened(found)], source)
        found = [found] if is_a_record else lists[0]
    values = enumerate(found if isinstance(found, list) else [found], start=1)
    return [(place, value if isinstance(value, dict) else json.dumps(value, default=str)) for place, value in values]


def _has_a_record_a_line(text: IO[str]) -> bool:
    """It has if two of its opening lines each start an object, which no one value that is laid out for reading does."""
    opening = [text.readline(limits.MAX_RECORD_SIZE + 1).lstrip("\ufeff") for _ in range(limits.HEADER_LINES)]
    if any("\0" in line for line in opening):
        raise UnicodeError("it has NUL characters")
    return not "".join(opening).lstrip().startswith("[") and sum(line.startswith("{") for line in opening) > 1


def _blocks(records: Callable[[], Iterator[Record]], source: Source) -> Iterator[Rows]:
    fields: dict[str, None] = {}
    for _, record in records():
        fields |= dict.fromkeys(name for name, _ in flattened(record)) if isinstance(record, dict) else {}
        if len(fields) > limits.MAX_COLUMNS:
            break
    if next(records(), None) is None:
        return
    # A field that is null in one record and an object in another is only that object's name.
    parents = {name[:place] for name in fields for place, mark in enumerate(name) if mark == "."}
    asked = {*map(match_key, (name for spellings in source.columns.values() for name in spellings))}
    header = bind([name for name in fields if name not in parents or match_key(name) in asked], source)
    meanings, rows, size = meanings_in(header, source), RowsBuilder(header, None), 0
    for number, record in records():
        texts = [""] * len(header.fields)
        if isinstance(record, str):
            rows.add_faulty(number, texts, INVALID_JSON, record)
            size += len(record)
        else:
            values = dict(flattened(record))
            for place, meaning in meanings.items():
                texts[place] = text_of(values.get(header.fields[place]), meaning)
            if (length := sum(map(len, texts))) > limits.MAX_RECORD_SIZE:
                raise record_too_long(number)
            rows.add(number, texts)
            size += length + len(texts)
        if size > limits.BLOCK_BYTES:
            yield rows.build()
            rows, size = RowsBuilder(header, None), 0
    yield rows.build()


def read_json(stream: IO[bytes], source: Source) -> Iterator[Rows]:
    text = io.TextIOWrapper(stream, source.encoding)
    try:
        if _has_a_record_a_line(text):
            yield from _blocks(partial(_lines, text), source)
        else:
            yield from _blocks(_document(text, source).__iter__, source)
    except UnicodeError as error:
        raise wrong_encoding(source, getattr(error, "reason", str(error))) from None
    except RecursionError:
        raise too_deep() from None
    finally:
        text.detach()
