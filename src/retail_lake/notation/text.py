"""What the rules for all kinds of value share."""

import re
from collections.abc import Iterable
from typing import Literal

# A pattern, and its replacement with `$1` for a group. Nothing but a space or a mark may follow a group's number.
Rewrite = tuple[str, str]

SPACES = " \t\r\n\u00a0\u202f\u3000"
# What exports put in a cell that has no value.
EMPTY_WORDS = ("", "NA", "N/A", "NULL", "NONE", "NAN", "<NA>", "NAT", "-")
# These say that there is a value, and that the export does not know it.
UNKNOWN_WORDS = ("#N/A", "UNKNOWN", "?")
NOTHING = (*EMPTY_WORDS, *UNKNOWN_WORDS)
# A spreadsheet's errors. Intake writes the last for a formula that was saved without its result.
CELL_ERRORS = (
    *("#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"),
    "#FORMULA!",
)
# Each character of ASCII, and the form in which East Asian keyboards type it.
NARROW = "".join(map(chr, range(0x20, 0x7F)))
FULL_WIDTH = "\u3000" + "".join(chr(ord(character) + 0xFEE0) for character in NARROW[1:])


class Unreadable(ValueError):
    def __init__(self, fault: Literal["invalid", "ambiguous", "too_large"]) -> None:
        super().__init__(fault)
        self.fault = fault


def rewrite(text: str, rewrites: Iterable[Rewrite]) -> str:
    for pattern, replacement in rewrites:
        text = re.sub(pattern, re.sub(r"\$(\d+)", r"\\g<\1>", replacement), text)
    return text
