"""Dates and times as people write them."""

import re
from datetime import UTC, datetime, timedelta, timezone
from decimal import ROUND_HALF_UP, Decimal

from retail_lake.notation.text import FULL_WIDTH, NARROW, NOTHING, SPACES, Rewrite, Unreadable, rewrite

# Outside 1970 to 2099 a date is a placeholder or a slip, and would stretch the calendar over centuries.
FULL_YEAR = "19[7-9][0-9]|20[0-9][0-9]"
END_OF_2099 = 4_102_444_800
PLAIN = f"^({FULL_YEAR})-[0-9]{{2}}-[0-9]{{2}}( [0-9]{{2}}:[0-9]{{2}}:[0-5][0-9])?$"
NEARLY_PLAIN = f"^({FULL_YEAR})[-/][0-9]{{2}}[-/][0-9]{{2}}([ T][0-9]{{2}}:[0-9]{{2}}:[0-5][0-9])?$"
MONTHS = "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC"
PARTS = ("year", "month", "day", "hour", "minute", "second", "half", "zone", "sign", "zone_hours", "zone_minutes")

# The values of `date_format` for a time that is a count. With nine or ten digits an epoch is in seconds.
COUNTS = {"epoch": "^([0-9]{9,10}|[0-9]{12,13})([.,][0-9]{1,9})?$", "excel": "^[0-9]{5}([.,][0-9]{1,20})?$"}
FIRST_MILLISECOND = 10**11
EXCEL_DAY_OF_1970 = 25_569

MONTH_NAME = (
    "(JAN(?:UARY)?|FEB(?:RUARY)?|MAR(?:CH)?|APR(?:IL)?|MAY|JUNE?|JULY?|AUG(?:UST)?|SEP(?:T|TEMBER)?|OCT(?:OBER)?"
    "|NOV(?:EMBER)?|DEC(?:EMBER)?)"
)
_SMALL, _YEAR, _GAP = "([0-9]{1,2})", f"({FULL_YEAR}|[0-9]{{2}})", "[-/., ]+"
_WEEKDAY = "(?:MON|TUES?|WED(?:NES)?|THU(?:RS?)?|FRI|SAT(?:UR)?|SUN)(?:DAY)?"
# Groups: the date, hour, minute, second, fraction, A or P, and the offset as a zone's name or as hours and minutes.
_DATE_AND_TIME = (
    r"^(.+?)\.?(?:(?:T|,? (?:AT )?)([0-9]{1,2}):([0-5][0-9])(?::([0-5][0-9])(?:[.,]([0-9]{1,6})[0-9]*)?)?"
    r"(?: ?([AP])\.?M\.?)? ?(Z|UTC|GMT)?(?:([-+])(0[0-9]|1[0-4]):?([0-5][0-9])?)?)?$"
)
_TWO = "([0-9]{2})"
# The letters of a `date_format`: the part that each stands for, and what it matches.
_LETTERS = {
    "yyyy": ("year", f"({FULL_YEAR})"),
    "yy": ("year", _TWO),
    **dict.fromkeys(("MMMM", "MMM"), ("month", MONTH_NAME)),
    **dict.fromkeys(("MM", "M"), ("month", _SMALL)),
    **dict.fromkeys(("dd", "d"), ("day", _SMALL)),
    **dict.fromkeys(("HH", "H", "hh", "h"), ("hour", _SMALL)),
    "mm": ("minute", _TWO),
    "ss": ("second", _TWO),
    **{"S" * digits: ("fraction", "([0-9]+)") for digits in range(1, 10)},
    "a": ("half", "([AP]M)"),
    **dict.fromkeys(("X", "XX", "XXX", "Z"), ("offset", "(Z|[-+][0-9:]+)")),
    **dict.fromkeys(("E", "EEE", "EEEE"), ("weekday", f"({_WEEKDAY})")),
}


def pattern_rewrites(date_format: str) -> list[Rewrite]:
    """From a time in a format such as `d MMM yyyy` to the same, year first. Raises ValueError for a wrong format."""
    tokens = [found[0] for found in re.finditer(r"'[^']*'|([A-Za-z])\1*|.", date_format, re.DOTALL)]
    pattern = ""
    groups: dict[str, str] = {}
    for before, token, after in zip(["-", *tokens], tokens, [*tokens[1:], "-"], strict=False):
        if not (token.isascii() and token.isalpha()):
            pattern += re.sub(r"([\\.+*?()|\[\]{}^$])", r"\\\1", token.strip("'").upper())
            continue
        if token not in _LETTERS or (part := _LETTERS[token][0]) in groups:
            raise ValueError(f"`{token}` is unknown or repeated; use yyyy, yy, MMM, MM, dd, HH, hh, mm, ss, S, a, X, E")
        # With nothing between two numbers, only their widths tell them apart.
        is_packed = _LETTERS[token][1] == _SMALL and len(token) == 2 and (before in _LETTERS or after in _LETTERS)
        pattern += _TWO if is_packed else _LETTERS[token][1]
        groups[part] = f"${len(groups) + 1}"
    if not groups.keys() >= {"year", "month", "day"}:
        raise ValueError("give epoch, excel, or a pattern with a year, a month and a day, such as d MMM yyyy")
    if "hour" not in groups and groups.keys() & {"minute", "second", "fraction", "half", "offset"}:
        raise ValueError("it has part of a time but no hour; a month is MM, and a minute mm")
    parts = {"minute": "00", "second": "00", "fraction": "0", "half": "", "offset": ""} | groups
    form = "{year}/{month}/{day}" + " {hour}:{minute}:{second}.{fraction} {half} {offset}" * ("hour" in groups)
    if "yy" not in tokens:
        return [(f"^{pattern}$", form.format(**parts)), (" +", " "), (" $", "")]
    century = [("^\ue000([7-9])", "19$1"), ("^\ue000", "20")]
    return [(f"^{pattern}$", "\ue000" + form.format(**parts)), *century, (" +", " "), (" $", "")]


def rewrites(date_order: str | None, date_format: str | None = None, *, is_till: bool = False) -> list[Rewrite]:
    """From an unusual time, in narrow capitals, to `|year|month|day|...`. One that is ambiguous starts with `?`."""
    numeric = {"dmy": "|$3|$2|$1|", "mdy": "|$3|$1|$2|", None: "?"}[date_order]
    return [
        ("[ \t\r\n\u00a0\u202f]+", " "),
        *(pattern_rewrites(date_format) if date_format and date_format not in COUNTS else []),
        (rf"^'|^{_WEEKDAY}[.,]* |([0-9])(?:ST|ND|RD|TH)\b|.*[|?].*", "$1"),
        (" ([0-9]{1,2}) ?([AP]M)$", " $1:00 $2"),
        (_DATE_AND_TIME, "$1|0 $2|0 $3|0 $4.$5 0|$6|$7|$8|0 $9|0 $10"),
        (rf"^({FULL_YEAR})(?:{_TWO}{_TWO}|{_GAP}(?:{_SMALL}|{MONTH_NAME}){_GAP}{_SMALL})\|", "|$1|$2$4$5|$3$6|"),
        (rf"^(?:{MONTH_NAME}{_GAP}{_SMALL}{_GAP}|{_SMALL}[-/., ]*{MONTH_NAME}[-/., ]*){_YEAR}\|", "|$5|$1$4|$2$3|"),
        *([(rf"^{_SMALL}-{_SMALL}-({FULL_YEAR})\|", "|$3|$2|$1|")] if is_till and not date_order else []),
        (rf"^{_SMALL}{_GAP}{_SMALL}{_GAP}{_YEAR}\|", numeric),
        (" |^[^|?].*", ""),
    ]


def _counted(count: Decimal, date_format: str) -> datetime:
    if date_format == "excel":
        seconds = ((count - EXCEL_DAY_OF_1970) * 86_400).quantize(Decimal(1), ROUND_HALF_UP)
    else:
        seconds = count / 1000 if count >= FIRST_MILLISECOND else count
    if not 0 <= seconds < END_OF_2099:
        raise Unreadable("invalid")
    start = datetime(1970, 1, 1, tzinfo=UTC if date_format == "epoch" else None)
    return start + timedelta(microseconds=int(seconds * 10**6))


def _from_parts(written: str) -> datetime:
    part = dict(zip(PARTS, written[1:].split("|"), strict=True))
    year, hour = int(part["year"]), int(part["hour"])
    hour = {"": hour, "A": 0 if hour == 12 else hour, "P": hour + 12 * (hour < 12)}[part["half"]]
    offset = timedelta(hours=int(part["zone_hours"]), minutes=int(part["zone_minutes"]))
    return datetime(
        (year + 30) % 100 + 1970 if year < 100 else year,
        int(part["month"]) if part["month"].isdigit() else MONTHS.index(part["month"][:3]) // 3 + 1,
        int(part["day"]),
        hour,
        int(part["minute"]),
        tzinfo=timezone(-offset if part["sign"] == "-" else offset) if part["zone"] or part["sign"] else None,
    ) + timedelta(microseconds=int(Decimal(part["second"]) * 10**6))


def read_time(
    text: str, *, date_order: str | None = None, date_format: str | None = None, is_till: bool = False
) -> datetime | None:
    """None if the text says that there is no value. Only a time with an offset, or an epoch, has a zone."""
    text = text.strip(SPACES)
    if text.upper() in NOTHING:
        return None
    if date_format in COUNTS and re.match(COUNTS[date_format], text):
        return _counted(Decimal(text.replace(",", ".")), date_format)
    narrow = text.translate(str.maketrans(FULL_WIDTH, NARROW)).upper()
    written = rewrite(narrow, rewrites(date_order, date_format, is_till=is_till))
    if not written.startswith("|"):
        raise Unreadable("ambiguous" if written else "invalid")
    try:
        return _from_parts(written)
    except ValueError:  # Such as 30 February.
        raise Unreadable("invalid") from None
