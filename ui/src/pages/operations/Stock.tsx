import { useState } from "react";
import { useFigures } from "../../api/figures";
import type { Inventory, Turnover } from "../../api/schema";
import { BarList } from "../../components/BarList";
import { Card } from "../../components/Card";
import { Segmented } from "../../components/Segmented";
import { Stat } from "../../components/Stat";
import { Empty, Loaded } from "../../components/States";
import { Named, Table } from "../../components/Table";
import { count, decimal, NONE, plural, quantity, words } from "../../format";
import type { Filters } from "../../state/filters";
import { useMoney } from "../../state/hooks";

const LISTS = ["out_of_stock", "running_out", "slow_moving"] as const;
const ORDERS = {
  out_of_stock: "Best sellers first",
  running_out: "Soonest first",
  slow_moving: "Most money tied up first",
};

type Props = { filters: Filters; turnover?: Turnover };

function ToActOn({ stock, filters }: { stock: Inventory; filters: Filters }) {
  const money = useMoney();
  const [chosen, choose] = useState<(typeof LISTS)[number]>();
  const list = chosen ?? LISTS.find((name) => stock[name].length) ?? LISTS[0];
  return (
    <Card
      title="Products to act on"
      note={ORDERS[list]}
      width={8}
      csv={["kpi_stock_cover", filters]}
      controls={
        <Segmented
          label="List"
          options={LISTS.map((name) => [name, words(name)] as const)}
          value={list}
          onChange={choose}
        />
      }
    >
      {stock[list].length ? (
        <Table
          rows={stock[list]}
          keyOf={(row) => row.product_id}
          columns={[
            { title: "Product", isText: true, cell: (row) => <Named name={row.name} detail={row.product_id} /> },
            {
              title: "On hand",
              cell: (row) => <span className={row.on_hand < 0 ? "bad" : ""}>{quantity(row.on_hand)}</span>,
            },
            { title: "Sold in 30 days", cell: (row) => quantity(row.sold_in_30_days), isMinor: true },
            { title: "Days of cover", cell: (row) => decimal(row.days_of_cover) },
            { title: "Value at cost", cell: (row) => money.whole(row.stock_value), isMinor: true },
          ]}
        />
      ) : (
        <Empty title={`Nothing is ${words(list).toLowerCase()}`} />
      )}
    </Card>
  );
}

function turnoverNote({ turnover, days }: Turnover, isValued: boolean) {
  if (turnover !== null) return `Turns of stock in ${plural(days, "day")}`;
  return isValued ? "No stock was held in these days" : "Needs costs, in the sales or the catalogue";
}

function Figures({ stock, filters, turnover }: Props & { stock: Inventory }) {
  const money = useMoney();
  const { summary, warehouses } = stock;
  const isValued = summary.stock_value !== null;
  const unvalued = summary.without_cost ? `; ${count(summary.without_cost)} with no cost` : "";
  return (
    <>
      <div className="stats">
        <Stat
          label="Stock at cost"
          value={summary.stock_value}
          format={money.headline}
          note={`${plural(summary.on_hand, "unit")} of ${plural(summary.products, "product")}${unvalued}`}
        />
        <Stat
          label="Turnover"
          value={turnover?.turnover ?? null}
          format={(turns) => (turns === null ? NONE : `${quantity(turns)}×`)}
          note={turnover && turnoverNote(turnover, isValued)}
        />
        <Stat label="Out of stock" value={summary.out_of_stock} format={count} note="Products with none on hand" />
        <Stat label="Running out" value={summary.running_out} format={count} note="Under 14 days of cover" />
        <Stat
          label="Slow moving"
          value={summary.slow_moving}
          format={count}
          note="Over 90 days of cover, or no sales"
        />
      </div>
      {(filters.channel || filters.store || filters.country) && (
        <p className="footnote">Stock serves every channel, store and country, so only the days filter it.</p>
      )}
      <div className="grid">
        <ToActOn stock={stock} filters={filters} />
        <Card
          title="Warehouses"
          note={isValued ? "Stock at cost" : "Units on hand"}
          width={4}
          csv={["kpi_stock", filters]}
        >
          <BarList
            format={isValued ? money.whole : quantity}
            bars={warehouses
              .map((row) => ({
                name: row.warehouse_code,
                detail: row.negative_products ? `${count(row.negative_products)} below zero` : undefined,
                value: isValued ? (row.stock_value ?? 0) : row.on_hand,
              }))
              .toSorted((a, b) => b.value - a.value)}
          />
        </Card>
      </div>
    </>
  );
}

export function Stock(props: Props) {
  const found = useFigures("/api/kpi/inventory-status", { ...props.filters, limit: 8 });
  return (
    <Loaded from={found}>
      {(stock) =>
        stock.summary.products ? (
          <Figures stock={stock} {...props} />
        ) : (
          <div className="card">
            <Empty title="No stock movements">
              Stock, cover and turnover need a warehouse log in the inventory feed, or daily lists in a stock feed.
            </Empty>
          </div>
        )
      }
    </Loaded>
  );
}
