import { useFigures } from "../../api/figures";
import type { Adjustment, ClosedMonth } from "../../api/schema";
import { Card } from "../../components/Card";
import { Shortlist, useLimit } from "../../components/Shortlist";
import { type Column, Table } from "../../components/Table";
import { moneyIn, month, NONE } from "../../format";

const name = (text: string) => month(`${text}-01`);

const why = ({ cause, source }: Adjustment) =>
  ({
    file: source,
    withdrawal: `${source} was withdrawn`,
    rate: `The rate of ${source}`,
    restated: "A setting, or a table that it is joined to",
  })[cause];

export function ClosedMonths() {
  const found = useFigures("/api/closed-months", { limit: useLimit("adjustments") }).data;
  if (!found?.months.length) return null;
  const money = moneyIn(found.currency).exact;
  const months: Column<ClosedMonth>[] = [
    { title: "Month", isText: true, cell: (row) => name(row.month) },
    { title: "Run", cell: (row) => row.run_id ?? NONE },
    { title: "Signed", cell: (row) => money(row.net_revenue) },
    { title: "Booked", cell: (row) => money(row.booked) },
    { title: "Moved since", cell: (row) => (row.moved ? <strong>{money(row.moved)}</strong> : NONE) },
  ];
  const invoices: Column<Adjustment>[] = [
    { title: "Invoice", isText: true, cell: (row) => `${row.feed} ${row.invoice_id}` },
    { title: "Month", isText: true, cell: (row) => name(row.month) },
    { title: "Before", cell: (row) => money(row.before) },
    { title: "After", cell: (row) => money(row.after) },
    { title: "Booked in", isText: true, cell: (row) => name(row.booked_in) },
    { title: "Why", isText: true, cell: why },
  ];
  return (
    <>
      <Card
        title="Closed months"
        note="Booked includes the adjustments for earlier months; all feeds"
        width={12}
        csv={["finance_months", {}]}
      >
        <Table rows={found.months} columns={months} keyOf={(row) => row.month} />
      </Card>
      {found.adjustments.length > 0 && (
        <Card
          title="Invoices that moved after signing"
          note="The latest, and of those the largest"
          width={12}
          csv={["finance_adjustments", {}]}
        >
          <Shortlist of={found} name="adjustments">
            {(rows) => <Table rows={rows} columns={invoices} keyOf={(_, place) => place} />}
          </Shortlist>
        </Card>
      )}
    </>
  );
}
