"""Who has been erased. The lake keeps only keyed hashes, and a receipt for each erasure."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from retail_lake.intake import Ledger
from retail_lake.intake.source import ERASED
from retail_lake.notation.ids import as_id
from retail_lake.state.standing import StateFile

# Topics of the ledger's notes: the key; by hash, the erasure; and by erasure, what it found, until it is finished.
KEY, HASHES, UNFINISHED = "erasure_key", "erased", "erasing"
# Another, with each feed and the namespace that it had at an erasure. A hash holds only in its namespace.
NAMESPACES = "erased_under"
# A shorter id is told from a quantity or a price only by its column.
SHORTEST_TELLING_ID = 5
# Without digits, a stand-in cannot contain an invoice's number.
_AS_LETTERS = str.maketrans("0123456789abcdef", "ABCDEFGHIJKLMNOP")


@dataclass(frozen=True)
class Erasure:
    """With the status `erased` it is the receipt. It never has an id."""

    status: Literal["found", "exported", "erased"]
    customers: int
    # By table, the rows that were theirs.
    rows: dict[str, int]
    # Those that still hold them, and any database that did.
    landing_files: list[str]
    # What the lake still holds, or may.
    remaining: list[str] = field(default_factory=list)
    erasure_id: int | None = None
    erased_at: datetime | None = None
    # Of the run that published it.
    alarms: list[str] = field(default_factory=list)


def receipt_file(erasure_id: int | str) -> StateFile[Erasure]:
    """In the lake's `_receipts`."""
    return StateFile(f"{int(erasure_id):010}.json", Erasure)


def words_in(text: str) -> Iterator[str]:
    """Whatever in a line or a message could be an id, once for each time that it is there."""
    for piece in re.split(r'[,;\t|"\r\n{}\[\]]', text):
        parts = re.findall(rf"[^\W_]{{{SHORTEST_TELLING_ID},}}", piece)
        yield from filter(None, {*map(as_id, (piece, *re.split(r"[\s:=()<>`']", piece.rstrip(".")), *parts))})


@dataclass(frozen=True)
class Erased:
    key: str = field(repr=False)
    hashes: Collection[str] = ()

    @classmethod
    def of(cls, ledger: Ledger) -> "Erased":
        """A lake that has no key yet gets a new one."""
        return cls(ledger.notes.get(KEY, {}).get("key") or secrets.token_hex(32), ledger.notes.get(HASHES, {}))

    def hash_of(self, *parts: str) -> str:
        return hmac.digest(self.key.encode(), "\x1f".join(parts).encode(), hashlib.sha256).hex()[:32]

    def has(self, namespace: str, id_: str) -> bool:
        return self.hash_of("who", namespace, id_) in self.hashes

    def stand_in(self, *parts: str) -> str:
        """Equal for equal values and different for others, so that rows compare as they did."""
        return ERASED + self.hash_of("what", *parts).translate(_AS_LETTERS)

    def is_named_in(self, text: str, namespaces: Collection[str]) -> bool:
        words = (word for word in words_in(text) if len(word) >= SHORTEST_TELLING_ID)
        return any(self.has(namespace, word) for word in words for namespace in namespaces)


def has_erased(ledger: Ledger) -> bool:
    return HASHES in ledger.notes


def earlier_namespaces(ledger: Ledger, feeds: Collection[str]) -> set[str]:
    return {namespace for key, namespace in ledger.notes.get(NAMESPACES, {}).items() if key.split()[0] in feeds}


def unfinished(ledger: Ledger) -> dict[str, str]:
    return ledger.notes.get(UNFINISHED, {})
