"""Which facts a KPI is worked out over."""

from dataclasses import dataclass
from datetime import date


def _date_key(day: date) -> int:
    return day.year * 10_000 + day.month * 100 + day.day


@dataclass(frozen=True)
class Filters:
    """Both days are included. With nothing given, a KPI is its view."""

    first_day: date | None = None
    last_day: date | None = None
    channel: str | None = None
    store: str | None = None
    country: str | None = None
    region: str | None = None
    category: str | None = None

    @property
    def unused_lookups(self) -> frozenset[str]:
        """Those that are not given, of the filters whose conditions cost a join."""
        return frozenset(name for name in ("region", "category") if getattr(self, name) is None)

    @property
    def parameters(self) -> dict[str, object]:
        return {
            "first_key": _date_key(self.first_day or date.min),
            "last_key": _date_key(self.last_day or date.max),
            "channel": self.channel,
            "store": self.store,
            "country": self.country,
            "region": self.region,
            "category": self.category,
        }
