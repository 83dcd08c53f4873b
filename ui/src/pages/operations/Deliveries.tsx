import { type Loading, useStatus } from "../../api/figures";
import type { Operations } from "../../api/schema";
import { Card } from "../../components/Card";
import { Chart } from "../../components/Chart";
import { Stat } from "../../components/Stat";
import { Empty, Loaded } from "../../components/States";
import { count, days, decimal, percent, plural, shortCount } from "../../format";
import type { Filters } from "../../state/filters";
import { Countries, Late, Overdue } from "./Parcels";

// Stragglers share one bar, or a single lost parcel would flatten the chart.
const LAST_BAR = 14;

type Props = { found: Operations; filters: Filters };

function Times({ found: { delivery_days, promise_days } }: { found: Operations }) {
  const slowest = delivery_days.at(-1)?.delivery_days;
  if (slowest === undefined) return <Empty title="None has been delivered yet" />;
  const last = Math.min(slowest, Math.max(LAST_BAR, promise_days + 1));
  const bars = Array.from({ length: last + 1 }, (_, taken) => ({
    label: taken === last && slowest > last ? `${taken}+` : `${taken}`,
    isLate: taken > promise_days,
    shipments: delivery_days
      .filter((row) => Math.min(row.delivery_days, last) === taken)
      .reduce((sum, row) => sum + row.shipments, 0),
  }));
  return (
    <Chart
      isStacked
      description={`Shipments by days to deliver, from 0 to ${slowest}.`}
      labels={bars.map((bar) => bar.label)}
      titles={bars.map((bar) => `Days to deliver: ${bar.label}`)}
      series={[
        { name: "On time", colour: "accent", values: bars.map((bar) => (bar.isLate ? null : bar.shipments)) },
        { name: "Late", colour: "warm", values: bars.map((bar) => (bar.isLate ? bar.shipments : null)) },
      ]}
      format={count}
      axisFormat={shortCount}
    />
  );
}

function Figures({ found, filters }: Props) {
  const { delivery: now, previous_delivery: before } = found;
  if (useStatus().lacks.includes("delivery_dates")) {
    return (
      <div className="card">
        <Empty title={`${plural(now.shipments, "shipment")}, and no delivery dates`}>
          No parcel in the lake has one. Delivery times and overdue parcels need a delivery_timestamp column in the
          carrier's file.
        </Empty>
      </div>
    );
  }
  return (
    <>
      <div className="stats">
        <Stat
          label="Shipments"
          value={now.shipments}
          before={before?.shipments}
          format={count}
          note={`${count(now.delivered)} delivered`}
        />
        <Stat
          label="On time"
          value={now.on_time_share}
          before={before?.on_time_share}
          format={percent}
          isShare
          note={`Of those delivered, within ${plural(found.promise_days, "day")} of shipping${now.overdue ? `; ${count(now.overdue)} more overdue` : ""}`}
        />
        <Stat
          label="Promise kept"
          value={now.kept_share}
          before={before?.kept_share}
          format={percent}
          isShare
          note="The same, counting the overdue as late"
        />
        <Stat
          label="Mean delivery"
          value={now.mean_days}
          before={before?.mean_days}
          format={days}
          lessIsBetter
          note={`Median ${decimal(now.median_days)}; 90% within ${decimal(now.p90_days)}`}
        />
        <Stat label="Overdue now" value={found.overdue_now} format={count} note="Past the promise, whenever shipped" />
      </div>
      <div className="grid">
        <Card title="Days to deliver" note="Delivered shipments" width={5} csv={["kpi_delivery_days", filters]}>
          <Times found={found} />
        </Card>
        <Countries found={found} filters={filters} />
        <Late found={found} filters={filters} />
        <Overdue found={found} filters={filters} />
      </div>
    </>
  );
}

export function Deliveries({ filters, from }: { filters: Filters; from: Loading<Operations> }) {
  return (
    <Loaded from={from}>
      {(found) =>
        found.delivery.shipments || found.overdue_now ? (
          <Figures found={found} filters={filters} />
        ) : (
          <div className="card">
            <Empty title="No shipments">
              None match these days and filters. They come from a carrier's file, in the shipments feed.
            </Empty>
          </div>
        )
      }
    </Loaded>
  );
}
