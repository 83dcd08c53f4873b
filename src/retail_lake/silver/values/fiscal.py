"""The retailer's calendar, as SQL.

A year nominally starts on the first of a month, and is named for the calendar year that has its seventh month.
Under a pattern of weeks it starts on the nearest first day of a week, so a week belongs to the year of its fourth day.
Under calendar months it starts on that very date, and its first and last weeks are cut short.
"""

from dataclasses import dataclass

from retail_lake.config.calendar import Calendar


def _plus(day: str, days: str) -> str:
    return f"date_add({day}, CAST({days} AS INT))"


@dataclass(frozen=True)
class Fiscal:
    calendar: Calendar

    @property
    def _is_of_weeks(self) -> bool:
        return self.calendar.pattern != "months"

    @property
    def _named_ahead(self) -> int:
        return int(self.calendar.first_month >= 7)

    @property
    def _weeks_before(self) -> tuple[int, int]:
        """A quarter's second month, and its third."""
        first, second, _ = map(int, self.calendar.pattern.split("-"))
        return first, first + second

    def _week_start(self, day: str) -> str:
        return _plus(day, f"-((dayofweek({day}) + {7 - self.calendar.first_weekday}) % 7)")

    def _nominal_start(self, year: str) -> str:
        return f"make_date(CAST({year} - {self._named_ahead} AS INT), {self.calendar.first_month}, 1)"

    def year_start(self, year: str) -> str:
        nominal = self._nominal_start(year)
        return self._week_start(_plus(nominal, "3")) if self._is_of_weeks else nominal

    def week_start(self, year_start: str, week: str) -> str:
        """Past the year's end for a week that it does not have."""
        return f"greatest({year_start}, {_plus(self._week_start(year_start), f'7 * ({week} - 1)')})"

    def month_start(self, year_start: str, month: str) -> str:
        if not self._is_of_weeks:
            return f"add_months({year_start}, CAST({month} - 1 AS INT))"
        of_quarter = "CASE ({} - 1) % 3 WHEN 0 THEN 0 WHEN 1 THEN {} ELSE {} END".format(month, *self._weeks_before)
        return _plus(year_start, f"7 * (13 * (({month} - 1) DIV 3) + {of_quarter})")

    def of_a_day(self, day: str) -> dict[str, str]:
        """Its year, quarter, month and week."""
        deciding, first = _plus(self._week_start(day), "3") if self._is_of_weeks else day, self.calendar.first_month
        year = f"(year({deciding}) - IF(month({deciding}) < {first}, 1, 0) + {self._named_ahead})"
        if self._is_of_weeks:
            weeks = f"(datediff({deciding}, {self._nominal_start(year)}) DIV 7)"
            # A 53rd week joins the last month.
            capped = f"IF({weeks} = 52, 51, {weeks})"
            of_quarter = " + ".join(f"IF({capped} % 13 < {before}, 0, 1)" for before in self._weeks_before)
            months = f"(({capped} DIV 13) * 3 + {of_quarter})"
        else:
            weeks = f"(datediff({day}, {self._week_start(self._nominal_start(year))}) DIV 7)"
            months = f"((month({day}) + {12 - first}) % 12)"
        return {"year": year, "quarter": f"{months} DIV 3 + 1", "month": f"{months} + 1", "week": f"{weeks} + 1"}
