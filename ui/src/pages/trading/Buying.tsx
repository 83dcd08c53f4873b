/** Stock as of the latest data, whichever week is chosen. */
import { useFigures } from "../../api/figures";
import type { OrderList as Answer } from "../../api/schema";
import { Card } from "../../components/Card";
import { Shortlist, useLimit } from "../../components/Shortlist";
import { Empty, Loaded } from "../../components/States";
import { Named, Table } from "../../components/Table";
import { count, day, decimal, plural, quantity } from "../../format";
import type { Filters } from "../../state/filters";
import { useMoney } from "../../state/hooks";

function Lines({ answer }: { answer: Answer }) {
  const money = useMoney();
  if (answer.blank) return <Empty title="No order list">{answer.blank}</Empty>;
  if (!answer.lines.length) return <Empty title="Nothing to order" />;
  return (
    <Shortlist of={answer} name="lines">
      {(rows) => (
        <Table
          rows={rows}
          keyOf={(_, index) => index}
          columns={[
            { title: "Product", isText: true, cell: (row) => <Named name={row.name} detail={row.product_id} /> },
            { title: "Location", isText: true, cell: (row) => row.location, isMinor: true },
            { title: "Units a day", cell: (row) => quantity(row.daily_rate), isMinor: true },
            { title: "Lead time", cell: (row) => plural(row.lead_time_days, "day"), isMinor: true },
            { title: "Safety stock", cell: (row) => decimal(row.safety_stock), isMinor: true },
            { title: "Available", cell: (row) => quantity(row.available), isMinor: true },
            { title: "Pack", cell: (row) => quantity(row.pack_size), isMinor: true },
            { title: "To order", cell: (row) => <strong>{quantity(row.order_quantity)}</strong> },
            { title: "At cost", cell: (row) => money.whole(row.order_value) },
          ]}
        />
      )}
    </Shortlist>
  );
}

export function OrderList({ segment }: { segment: Filters }) {
  const found = useFigures("/api/kpi/order-list", { ...segment, limit: useLimit("lines") });
  const money = useMoney();
  const worth = found.data?.order_value == null ? "" : `, for ${money.whole(found.data.order_value)} at cost`;
  return (
    <Card title="Order list" note={`As of the latest data${worth}`} width={12} csv={["kpi_order_list", segment]}>
      <Loaded from={found}>
        {(answer) => (
          <>
            <Lines answer={answer} />
            {answer.without_cost > 0 && <p className="footnote">Lines with no cost: {count(answer.without_cost)}.</p>}
            {answer.without_rate > 0 && (
              <p className="footnote">
                Out of stock for all of the last 30 days, and so with no quantity: {plural(answer.without_rate, "line")}
                , which the CSV lists.
              </p>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function DeadStock({ segment }: { segment: Filters }) {
  const found = useFigures("/api/kpi/dead-stock", { ...segment, limit: useLimit("products") });
  const money = useMoney();
  const worth = found.data?.stock_value == null ? "" : `, worth ${money.whole(found.data.stock_value)} at cost`;
  return (
    <Card title="Dead stock" note={`No sale for 90 days${worth}`} width={12} csv={["kpi_dead_stock", segment]}>
      <Loaded from={found}>
        {(answer) =>
          answer.products.length ? (
            <Shortlist of={answer} name="products">
              {(rows) => (
                <Table
                  rows={rows}
                  keyOf={(row) => row.product_id}
                  columns={[
                    {
                      title: "Product",
                      isText: true,
                      cell: (row) => <Named name={row.name} detail={row.product_id} />,
                    },
                    { title: "Last sold", cell: (row) => (row.last_sold_on ? day(row.last_sold_on) : "Never") },
                    { title: "On hand", cell: (row) => quantity(row.on_hand), isMinor: true },
                    { title: "At cost", cell: (row) => money.whole(row.stock_value) },
                  ]}
                />
              )}
            </Shortlist>
          ) : (
            <Empty title={answer.blank ? "Not known" : "None"}>{answer.blank}</Empty>
          )
        }
      </Loaded>
    </Card>
  );
}
