import type { Parameters } from "../../api/client";
import { useFigures } from "../../api/figures";
import type { TradingSpan, WeekPoint } from "../../api/schema";
import { Card } from "../../components/Card";
import { Chart, type Series } from "../../components/Chart";
import { Remedy } from "../../components/Remedy";
import { Stat } from "../../components/Stat";
import { Loaded } from "../../components/States";
import { Named, Table } from "../../components/Table";
import { count, day, growth, percent, plural, span } from "../../format";
import { useMoney } from "../../state/hooks";
import { useColumns } from "./columns";

export function Headlines({ now }: { now: TradingSpan }) {
  const money = useMoney();
  const { blanks } = now;
  const why = (figure: string) => blanks[figure] && <Remedy text={blanks[figure]} />;
  return (
    <>
      <div className="stats">
        <Stat
          label="Net revenue"
          value={now.net_revenue}
          before={now.last_year}
          format={money.headline}
          note={why("last_year")}
        />
        <Stat
          label="Like for like"
          value={now.like_for_like_rate}
          format={growth}
          note={
            why("like_for_like") ??
            `${money.headline(now.like_for_like)}, from ${money.headline(now.like_for_like_last_year)}`
          }
        />
        <Stat
          label="On budget"
          value={now.budget_rate}
          format={growth}
          note={why("budget") ?? `The budget is ${money.headline(now.budget)}`}
        />
        <Stat
          label="Gross margin"
          value={now.gross_margin}
          format={percent}
          note={why("margin") ?? money.headline(now.margin)}
        />
        <Stat label="Orders" value={now.orders} format={count} note={plural(now.units, "unit")} />
      </div>
      <p className="footnote">{span(now)}. Changes are from the same weekdays of last year.</p>
    </>
  );
}

function seriesOf(points: WeekPoint[]): Series[] {
  const all: Series[] = [
    { name: "Net revenue", colour: "accent", values: points.map((point) => point.net_revenue) },
    { name: "Last year", colour: "warm", isLine: true, values: points.map((point) => point.last_year) },
    { name: "Budget", colour: "second", isLine: true, values: points.map((point) => point.budget) },
  ];
  return all.filter(({ values }) => values.some((value) => value !== null));
}

export function Weeks({ asked: { week, ...segment } }: { asked: Parameters }) {
  const trend = useFigures("/api/trading-trend", { ...segment, week });
  const money = useMoney();
  return (
    <Card title="Week by week" note="Up to the chosen week" width={7} csv={["kpi_trading", segment]}>
      <Loaded from={trend}>
        {({ points }) => (
          <Chart
            isTall
            description={`Net revenue by week; the latest is ${money.whole(points.at(-1)?.net_revenue)}.`}
            labels={points.map(({ label }) => label.slice(5))}
            titles={points.map(({ label, first_day }) => `${label}, from ${day(first_day)}`)}
            series={seriesOf(points)}
            format={money.exact}
            axisFormat={money.short}
          />
        )}
      </Loaded>
    </Card>
  );
}

export function Spans({ asked, titles }: { asked: Parameters; titles: Record<string, string> }) {
  const found = [
    useFigures("/api/trading", { ...asked, span: "week" }),
    useFigures("/api/trading", { ...asked, span: "month" }),
    useFigures("/api/trading", { ...asked, span: "year" }),
  ] as const;
  const spans = found.flatMap(({ data }) => data?.figures ?? []);
  const named = (row: TradingSpan) => <Named name={titles[row.span] ?? ""} detail={`from ${day(row.first_day)}`} />;
  const columns = [{ title: "Period", isText: true, cell: named }, ...useColumns(spans)];
  return (
    <Card title="Week, month and year" width={12}>
      <Loaded from={found.find((one) => one.error || !one.data || one.isOutdated) ?? found[0]}>
        {() => <Table rows={spans} columns={columns} keyOf={(row) => row.span} />}
      </Loaded>
    </Card>
  );
}
