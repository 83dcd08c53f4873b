import { useFigures, useStatus } from "../../api/figures";
import type { RevenueTrend, TrendPoint } from "../../api/schema";
import { Card } from "../../components/Card";
import { Chart, type Series } from "../../components/Chart";
import { Segmented } from "../../components/Segmented";
import { Loaded, NoSales } from "../../components/States";
import { day, month, plural, weekday } from "../../format";
import { setParameters, useAddress } from "../../state/address";
import { addDays, daysFrom, type Filters } from "../../state/filters";
import { useMoney } from "../../state/hooks";

type Period = RevenueTrend["period"];

const PERIODS = [
  ["day", "Day"],
  ["week", "Week"],
  ["month", "Month"],
] as const;
const TITLES = { day: weekday, week: (start: string) => `Week of ${day(start)}`, month };

/** Days and weeks go back 52 weeks, which keeps the weekday. */
const yearBefore = (start: string, period: Period) =>
  period === "month" ? `${Number(start.slice(0, 4)) - 1}${start.slice(4)}` : addDays(start, -364);

function isPart({ period_start, days }: TrendPoint, period: Period) {
  const start = new Date(period_start);
  const inMonth = new Date(Date.UTC(start.getUTCFullYear(), start.getUTCMonth() + 1, 0)).getUTCDate();
  return days < { day: 1, week: 7, month: inMonth }[period];
}

function TrendChart({ trend: { points, period } }: { trend: RevenueTrend }) {
  const money = useMoney();
  const last = points.at(-1);
  if (!last || points.every((point) => !point.gross_sales && !point.returns && !point.year_before)) return <NoSales />;
  const pale = points.map((point) => isPart(point, period));
  const series: Series[] = [
    { name: "Net revenue", colour: "accent", values: points.map((point) => point.net_revenue), pale },
  ];
  if (points.some((point) => point.year_before !== null)) {
    series.push({
      name: "A year before",
      colour: "warm",
      isLine: true,
      values: points.map((point) => point.year_before),
      names: points.map((point) => `A year before, ${TITLES[period](yearBefore(point.period_start, period))}`),
    });
  }
  return (
    <>
      <Chart
        isTall
        description={`Net revenue by ${period}; the latest is ${money.whole(last.net_revenue)}.`}
        labels={points.map((point) => (period === "month" ? month : day)(point.period_start))}
        titles={points.map(
          (point, index) =>
            TITLES[period](point.period_start) + (pale[index] ? ` (${plural(point.days, "day")} of it)` : ""),
        )}
        series={series}
        format={money.exact}
        axisFormat={money.short}
      />
      {pale.includes(true) && <p className="footnote">A pale bar covers only part of its {period}.</p>}
      {period === "day" && last.change !== null && (
        <p className="footnote">
          {weekday(last.period_start)}: {money.whole(last.net_revenue)}, which is {money.whole(Math.abs(last.change))}{" "}
          {last.change < 0 ? "less" : "more"} than the day before.
        </p>
      )}
    </>
  );
}

export function Trend({ filters }: { filters: Filters }) {
  const { first_day, today } = useStatus();
  const first = [filters.from ?? "", first_day ?? ""].toSorted()[1] ?? "";
  const length = daysFrom(first, filters.to ?? today ?? "");
  const asked = useAddress().searchParams.get("by");
  const period =
    PERIODS.find(([name]) => name === asked)?.[0] ?? (length > 400 ? "month" : length > 100 ? "week" : "day");
  const trend = useFigures("/api/kpi/revenue-trend", { ...filters, period });
  return (
    <Card
      title="Revenue"
      note="After discounts and returns"
      width={8}
      csv={[`kpi_revenue_by_${period}`, filters]}
      controls={
        <Segmented label="Group by" options={PERIODS} value={period} onChange={(by) => setParameters({ by })} />
      }
    >
      <Loaded from={trend}>{(trend) => <TrendChart trend={trend} />}</Loaded>
    </Card>
  );
}
