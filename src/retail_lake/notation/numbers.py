"""Numbers as people write them: 2,55  1,234.50  1.234,50  £2.55  (3)  12.-  '-4."""

import re
from decimal import ROUND_HALF_UP, Decimal

from retail_lake.notation.currencies import SIGNS, signs_of
from retail_lake.notation.text import FULL_WIDTH, NARROW, NOTHING, SPACES, Rewrite, Unreadable, rewrite

# Three decimals are left out, since 1.234 may be a thousand and more.
PLAIN = "^-?[0-9]{1,13}([.]([0-9][0-9]?|[0-9]{4,20}))?$"
# A file that is split on commas does not use them as its decimal mark, so there this reads one way.
THREE_DECIMALS = "^'?-?[0-9]{1,14}[.][0-9]{3}$"
SCIENTIFIC = "^[-+]?[0-9]+([.,][0-9]+)?[eE][-+]?[0-9][0-9]?$"
TYPOGRAPHIC, TYPED = "\u2212\u2013\u2014\u00a0\u202f\u2019", "---  '"
AS_A_FRACTION: Rewrite = ("[ \u00a0\u202f]?[%\uff05]$", "e-2")
# Takes out all but the currency signs.
ONLY_SIGNS: tuple[Rewrite, ...] = (("Rs", "\u20a8"), (f"[^{SIGNS}]", ""))

# While a number is rewritten, this stands for its decimal mark, and shows that one of the readings fitted.
_MARK = "\ue000"
_AMBIGUOUS = "^-?[1-9][0-9]{0,2}[.,][0-9]{3}$"
_BY_DECIMAL_MARK = {
    ".": r"^(-?)([0-9]*|[1-9][0-9]{0,2}(?:(?:,[0-9]{2})*,[0-9]{3}|(?:[, '][0-9]{3})+))(?:[.]([0-9]{0,20})[0-9]*)?$",
    ",": r"^(-?)([0-9]*|[1-9][0-9]{0,2}(?:[. '][0-9]{3})+)(?:,([0-9]{1,20})[0-9]*)?$",
}


def rewrites(decimal: str | None, currency: str) -> list[Rewrite]:
    """From an unusual number, in narrow and `TYPED` characters, to plain digits or else the name of its fault."""
    francs = r"|S?Fr\.?" * (currency == "CHF")
    money = rf" ?(?:[{SIGNS}]|Rs\.?|{currency}{francs})? ?"
    body = "([.,]?[0-9][0-9.,' ]*?)"
    negative = (
        rf"^(?:\({money}{body}{money}\)|{money}\({body}\){money}|{money}-{money}{body}{money}|{money}{body}-{money})$"
    )
    marks = ",." if decimal == "," else ".,"
    return [
        # An apostrophe keeps a spreadsheet from running -4 as a formula, and 12.- is twelve and no cents.
        ("([0-9][.,])--?", f"$1{_MARK}"),
        (_MARK, "00"),
        ("^'", ""),
        (negative, "-$1$2$3$4"),
        (rf"(?s)^(?:(-){body}|\+?{money}{body}{money}|.+)$", "$1$2$3"),
        ("^-?$", "invalid"),
        *([] if decimal else [(_AMBIGUOUS, "ambiguous")]),
        *[(_BY_DECIMAL_MARK[mark], f"$1 0 $2{_MARK}$3 0") for mark in marks],
        (f"^[^a{_MARK}]+$", "invalid"),
        ("[,. ']", ""),
        (_MARK, "."),
        ("^-?0*(?:[1-9][0-9]{14}|9{14}[.]9999[5-9]).*", "too_large"),
    ]


def foreign_signs(text: str, currency: str) -> str:
    """The currency signs in an amount that `currency` does not use."""
    return "".join(sign for sign in rewrite(text, ONLY_SIGNS) if sign not in signs_of(currency))


def read_number(
    text: str, *, decimal: str | None = None, currency: str = "", separator: str | None = None, places: int = 4
) -> Decimal | None:
    """None if the text says that there is no value. `separator` is that of the file."""
    text = text.strip(SPACES)
    if text.upper() in NOTHING:
        return None
    if re.match(PLAIN, text) or (not decimal and separator == "," and re.match(THREE_DECIMALS, text)):
        digits = text.removeprefix("'")
    elif re.match(SCIENTIFIC, text):
        digits = text.replace(",", ".")
    else:
        digits = rewrite(
            text.translate(str.maketrans(TYPOGRAPHIC + FULL_WIDTH, TYPED + NARROW)), rewrites(decimal, currency)
        )
    if digits in ("invalid", "ambiguous"):
        raise Unreadable("invalid" if digits == "invalid" else "ambiguous")
    if digits == "too_large" or abs(Decimal(digits)) >= 10**14:
        raise Unreadable("too_large")
    return Decimal(digits).quantize(Decimal(10) ** -places, ROUND_HALF_UP) + 0  # Zero has no sign.
