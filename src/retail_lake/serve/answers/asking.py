"""One request's way to the KPIs."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from retail_lake.kpis.runner import Kpis
from retail_lake.serve.models.base import Period
from retail_lake.serve.published import Edition

Figures = dict[str, Any]


class FirstRows(list[Figures]):
    """The top of a ranking."""

    @property
    def total(self) -> int:
        return int(self[0]["_total"]) if self else 0


def first_rows(kpis: Kpis, name: str, order: str, limit: int) -> FirstRows:
    query = f"SELECT *, count(*) OVER () AS _total FROM {name} ORDER BY {order} LIMIT $limit"
    return FirstRows(kpis.rows(query, limit=limit))


def totals_of(figures: Figures) -> Figures:
    return {"totals": {name: rows.total for name, rows in figures.items() if isinstance(rows, FirstRows)}}


def all_rows(kpis: Kpis, name: str, order: str) -> list[Figures]:
    return kpis.rows(f"SELECT * FROM {name} ORDER BY {order}")


@dataclass(frozen=True)
class Asking:
    edition: Edition
    # Under the request's filters.
    kpis: Kpis

    @property
    def period(self) -> Period | None:
        """The chosen days, as far as the data reaches."""
        start, today, filters = self.edition.first_day, self.edition.today, self.kpis.filters
        if not start or not today:
            return None
        first_day, last_day = max(filters.first_day or start, start), min(filters.last_day or today, today)
        return Period(first_day=first_day, last_day=last_day) if first_day <= last_day else None

    @property
    def previous_period(self) -> Period | None:
        """None if the data lacks some of it, since a change from part of a period would mislead."""
        if not (period := self.period) or not self.edition.first_day:
            return None
        last_day = period.first_day - timedelta(days=1)
        first_day = last_day - (period.last_day - period.first_day)
        return Period(first_day=first_day, last_day=last_day) if first_day >= self.edition.first_day else None

    def previous(self, name: str) -> Figures | None:
        """A one-row KPI in the period before."""
        if not (before := self.previous_period):
            return None
        return self.kpis.between(before.first_day, before.last_day).row(name)
