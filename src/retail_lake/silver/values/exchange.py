"""Exchange rates, each in force from its day until the next."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property

import pyarrow as pa

from retail_lake.config.rates import Rates
from retail_lake.lakehouse.spark import DataFrame, F

RATE = "DECIMAL(19,10)"


@dataclass(frozen=True)
class Exchange:
    reporting_currency: str
    rates: Rates
    # By currency, the first day whose rate may have changed since the last published run.
    changed_since: Mapping[str, date] = field(default_factory=dict)

    def with_rate(self, rows: DataFrame, at: str, currency: str = "currency", name: str = "fx_rate") -> DataFrame:
        """Add `name`, which is null where `currency` has no rate on or before the day."""
        rate = F.lit(None).cast(RATE)
        if self.rates:
            last_day, table = self._daily
            # A row for every day makes this an equi-join; a range join would try every rate on every sale.
            daily = F.broadcast(rows.sparkSession.createDataFrame(table))
            day = F.when(F.col(at).isNotNull(), F.least(F.col(at).cast("date"), F.lit(last_day)))
            daily = daily.withColumnRenamed("currency", currency) if currency != "currency" else daily
            rows, rate = rows.withColumn("_day", day).join(daily, [currency, "_day"], "left"), F.col("_rate")
        is_reporting = F.col(currency) == self.reporting_currency
        return rows.withColumn(name, F.when(is_reporting, F.lit(1).cast(RATE)).otherwise(rate)).drop("_day", "_rate")

    @cached_property
    def _daily(self) -> tuple[date, pa.Table]:
        """The last day that has a rate, and each currency's rate on every day until then."""
        last_day, days = max(day for _, day in self.rates), []
        for currency, day in dict(sorted(self.rates, reverse=True)).items():
            rate = self.rates[currency, day]
            while day <= last_day:
                rate = self.rates.get((currency, day), rate)
                days.append({"currency": currency, "_day": day, "_rate": rate})
                day += timedelta(days=1)
        schema = pa.schema({"currency": pa.string(), "_day": pa.date32(), "_rate": pa.decimal128(19, 10)})
        return last_day, pa.Table.from_pylist(days, schema)
