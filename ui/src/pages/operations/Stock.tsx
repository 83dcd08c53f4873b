import { useFigures, useStatus } from "../../api/figures";
import type { Inventory, Turnover } from "../../api/schema";
import { BarList } from "../../components/BarList";
import { Card } from "../../components/Card";
import { useLimit } from "../../components/Shortlist";
import { Stat } from "../../components/Stat";
import { Empty, Loaded } from "../../components/States";
import { count, day, NONE, plural, quantity, span } from "../../format";
import type { Filters } from "../../state/filters";
import { useMoney } from "../../state/hooks";
import { LISTS, ToActOn } from "./ToActOn";

type Props = { filters: Filters; turnover?: Turnover };

function turnoverNote({ turnover, days }: Turnover, isValued: boolean) {
  if (turnover !== null) return `Turns of stock in ${plural(days, "day")}`;
  if (!days) return "The data has no sales in these days";
  return isValued ? "No stock was held in these days" : "Needs costs, in the sales or the catalogue";
}

function Figures({ stock, filters, turnover }: Props & { stock: Inventory }) {
  const money = useMoney();
  const { summary, warehouses } = stock;
  const isValued = summary.stock_value !== null;
  const selling = useStatus().lacks.includes("sales") ? null : stock.selling_days;
  const noRate = selling ? undefined : "Needs sales, and there are none by the last chosen day";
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
        <Stat
          label="Running out"
          value={selling && summary.running_out}
          format={count}
          note={noRate ?? "Under 14 days of cover"}
        />
        <Stat
          label="Slow moving"
          value={selling && summary.slow_moving}
          format={count}
          note={noRate ?? "Over 90 days of cover, or no sales"}
        />
      </div>
      <p className="footnote">
        {filters.to && `Stock at the end of ${day(filters.to)}. `}
        {selling && `Cover goes by the sales of ${span(selling)}. `}
        {(filters.channel || filters.region || filters.store || filters.country) &&
          "Stock serves every channel, store and country, so only the days and the category filter it."}
      </p>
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
  const found = useFigures("/api/kpi/inventory-status", { ...props.filters, limit: useLimit(...LISTS) });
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
