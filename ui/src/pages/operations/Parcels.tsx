import type { Operations } from "../../api/schema";
import { Card } from "../../components/Card";
import { Download } from "../../components/Download";
import { Shortlist } from "../../components/Shortlist";
import { Empty } from "../../components/States";
import { Named, Table } from "../../components/Table";
import { count, day, decimal, percent } from "../../format";
import type { Filters } from "../../state/filters";

type Props = { found: Operations; filters: Filters };
type Parcel = { invoice_id: string; country: string; shipped_at: string };

export function Countries({ found, filters }: Props) {
  return (
    <Card title="By country" note="Most shipments first" width={7} csv={["kpi_delivery_by_country", filters]}>
      <Shortlist of={found} name="delivery_by_country">
        {(rows) => (
          <Table
            rows={rows}
            keyOf={(row) => row.country}
            columns={[
              { title: "Country", isText: true, cell: (row) => row.country },
              { title: "Sent", cell: (row) => count(row.shipments), isMinor: true },
              { title: "Days", cell: (row) => decimal(row.mean_days), isMinor: true },
              { title: "On time", cell: (row) => percent(row.on_time_share), isMinor: true },
              { title: "Promise kept", cell: (row) => percent(row.kept_share) },
              {
                title: "Late",
                cell: ({ country, late }) =>
                  late ? (
                    <Download csv={["kpi_late_shipments", { ...filters, country }]} label={`late to ${country}`}>
                      {count(late)}
                    </Download>
                  ) : (
                    count(late)
                  ),
              },
            ]}
          />
        )}
      </Shortlist>
    </Card>
  );
}

function Parcels<Row extends Parcel>({ rows, days, none }: { rows: Row[]; days: (row: Row) => string; none: string }) {
  if (!rows.length) return <Empty title={none} />;
  return (
    <Table
      rows={rows}
      keyOf={(_, index) => index}
      columns={[
        { title: "Invoice", isText: true, cell: (row) => <Named name={row.invoice_id} detail={row.country} /> },
        { title: "Shipped", cell: (row) => day(row.shipped_at) },
        { title: "Days", cell: days },
      ]}
    />
  );
}

export function Late({ found, filters }: Props) {
  return (
    <Card title="Late" note="Shipped in these days; slowest first" width={6} csv={["kpi_late_shipments", filters]}>
      <Shortlist of={found} name="late_shipments">
        {(rows) => (
          <Parcels
            rows={rows}
            days={(row) => count(row.days_taken) + (row.is_delivered ? "" : " so far")}
            none="Nothing is late"
          />
        )}
      </Shortlist>
    </Card>
  );
}

export function Overdue({ found, filters }: Props) {
  const anyDay = { ...filters, from: undefined, to: undefined };
  return (
    <Card title="Overdue" note="Whenever shipped; oldest first" width={6} csv={["kpi_overdue_shipments", anyDay]}>
      <Shortlist of={found} name="overdue_shipments">
        {(rows) => <Parcels rows={rows} days={(row) => count(row.days_open)} none="Nothing is overdue" />}
      </Shortlist>
    </Card>
  );
}
