import { type Loading, useFigures } from "../../api/figures";
import type { Operations, Season } from "../../api/schema";
import { Card } from "../../components/Card";
import { Chart } from "../../components/Chart";
import { useLimit } from "../../components/Shortlist";
import { Loaded, NoSales } from "../../components/States";
import { plural, signedPercent } from "../../format";
import type { Filters } from "../../state/filters";
import { useMoney } from "../../state/hooks";

function AgainstTheMean({ all, season }: { all: Season[]; season: "month" | "weekday" }) {
  const money = useMoney();
  const rows = all.filter((row) => row.season === season && row.seasonal_index !== null);
  if (!rows.length) return <NoSales />;
  const values = rows.map((row) => (row.seasonal_index ?? 1) - 1);
  const parts = season === "weekday" ? all.filter((row) => row.season === "part_of_week") : [];
  return (
    <>
      <Chart
        description={rows.map((row, index) => `${row.name} ${signedPercent(values[index])}`).join(", ")}
        labels={rows.map((row) => row.name.slice(0, 3))}
        titles={rows.map(
          (row) => `${row.name}: ${money.whole(row.mean_daily_revenue)} a day, over ${plural(row.days, "day")}`,
        )}
        series={[{ name: "Against the mean", colour: "accent", values, pale: values.map((value) => value < 0) }]}
        format={signedPercent}
        axisFormat={signedPercent}
      />
      {parts.length > 0 && (
        <p className="footnote">
          {parts.map((part) => `${part.name}: ${money.whole(part.mean_daily_revenue)} a day.`).join(" ")}
        </p>
      )}
    </>
  );
}

export function Seasons({ filters, from }: { filters: Filters; from: Loading<Operations> }) {
  const anyDay = { ...filters, from: undefined, to: undefined };
  const history = useFigures("/api/kpi/operations-metrics", { ...anyDay, limit: useLimit() });
  return (
    <div className="grid">
      <Card
        title="By weekday"
        note="Daily revenue against the period's mean"
        width={6}
        csv={["kpi_seasonality", filters]}
      >
        <Loaded from={from}>{({ seasonality }) => <AgainstTheMean all={seasonality} season="weekday" />}</Loaded>
      </Card>
      <Card
        title="By month"
        note="Daily revenue against the mean, over all of the history"
        width={6}
        csv={["kpi_seasonality", anyDay]}
      >
        <Loaded from={history}>{({ seasonality }) => <AgainstTheMean all={seasonality} season="month" />}</Loaded>
      </Card>
    </div>
  );
}
