"""Months and fiscal periods as planners write them."""

import re

from retail_lake.notation.text import Rewrite, rewrite
from retail_lake.notation.times import FULL_YEAR, MONTH_NAME, MONTHS

_YEAR, _NUMBER, _GAP = f"({FULL_YEAR})", "0?([1-9][0-9]?)", "[-/_, ]"
_FISCAL = r"(?:(W)(?:K|EEK)?|(P)(?:ERIOD)?)[-. ]?" + _NUMBER
# In narrow capitals, to `|year|letter|number`. The letter is M for a month, W for a fiscal week, P for a fiscal month.
# 202607 is left out, since it is a week as often as a month.
REWRITES: list[Rewrite] = [
    (r"^'|.*\|.*", ""),
    (f"^{MONTH_NAME}[-/.,' ]*([0-9]{{2}})$", "$1 20$2"),
    (f"^(?:{MONTH_NAME}[-/.,' ]*{_YEAR}|{_YEAR}{_GAP}*{MONTH_NAME})$", "|$2$3|M|$1$4"),
    *((f"M[|]{MONTHS[start : start + 3]}.*", f"M|{start // 3 + 1}") for start in range(0, len(MONTHS), 3)),
    (f"^(?:{_YEAR}(?:[-/]|-?M){_NUMBER}|{_NUMBER}[-/]{_YEAR})$", "|$1$4|M|$2$3"),
    (f"^(?:(?:FY ?)?{_YEAR}{_GAP}*{_FISCAL}|{_FISCAL}{_GAP}+(?:FY ?)?{_YEAR})$", "|$1$8|$2$3$5$6|$4$7"),
]
_DAY = r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?: 00:00:00)?|[0-9]{1,2}[-/.][0-9]{1,2}[-/.](?:[0-9]{2}){1,2}"


def looks_like_a_period(heading: str) -> bool:
    """Also if it lacks its year, so that its amounts are rejected by name."""
    text = heading.strip().upper()
    return rewrite(text, REWRITES).startswith("|") or bool(re.fullmatch(f"{_DAY}|{MONTH_NAME}|{_FISCAL}", text))
