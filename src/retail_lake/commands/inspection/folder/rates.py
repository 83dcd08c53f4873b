"""A folder's file of exchange rates, and the settings that read it."""

from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from retail_lake.commands.inspection.folder.exports import Export
from retail_lake.commands.inspection.lines import number_or_fault, time_or_fault
from retail_lake.commands.inspection.names import named
from retail_lake.intake.formats.headers import match_key

NAMES = {
    "date": ("date", "day", "rate date", "valid from", "effective date"),
    "currency": ("currency", "currency code", "code", "ccy"),
    "rate": ("rate", "exchange rate", "fx rate", "exchange"),
}
MOST_COLUMNS = 5


@dataclass(frozen=True)
class RatesFound:
    # The one currency whose rate is always 1.
    base: str | None
    settled: dict[str, Any]
    asked: dict[str, Any]
    findings: list[str]


def has_rates(export: Export) -> bool:
    return len(export.fields) <= MOST_COLUMNS and all(named(export.fields, names) for names in NAMES.values())


def rates_in(export: Export, folder: Path, currency: str) -> RatesFound:
    headers = {ours: named(export.fields, names) or ours for ours, names in NAMES.items()}
    days, codes, texts = (export.sample.values(header) for header in headers.values())
    rates = [number_or_fault(text, None, "", export.sample.separator) for text in texts]
    others = {code.upper() for code, rate in zip(codes, rates, strict=True) if rate != 1}
    bases = sorted({code.upper() for code in codes} - others)
    base = bases[0] if len(bases) == 1 else None
    settled: dict[str, Any] = {"path": (folder / export.files[0]).as_posix()}
    if columns := {ours: theirs for ours, theirs in headers.items() if match_key(theirs) != ours}:
        settled["columns"] = columns
    asked: dict[str, Any] = {}
    findings = [f"Its rate for {base} is always 1, so reports would be in {base}."] if base else []
    for item in export.advice:
        (asked if item.is_open else settled)[str(item.setting)] = item.value
        findings += [item.finding] * bool(item.finding)
    if any(time_or_fault(day, None) == "ambiguous" for day in {*days}):
        orders = [order for order in ("dmy", "mdy") if all(time_or_fault(day, order) != "invalid" for day in {*days})]
        (settled if len(orders) == 1 else asked)["date_order"] = (orders or ["dmy"])[0]
        findings += ["Its dates may have the day first (dmy) or the month (mdy). Which?"] * (len(orders) != 1)
    if pair := next(
        ((code, rate) for code, rate in zip(codes, rates, strict=True) if isinstance(rate, Decimal) and rate != 1), None
    ):
        code, rate, ours = pair[0], f"{pair[1].normalize():f}", base or currency
        asked["quoted"] = "per_reporting_currency"
        findings.append(
            f"Does 1 {ours} buy {rate} {code}? Then take in `quoted`. Without it, 1 {code} is worth {rate} {ours}."
        )
    if len(export.files) > 1:
        findings.append("Rates are read from one file, so put those of the others in the first.")
    return RatesFound(base, settled, asked, findings)
