import { useFigures } from "../../api/figures";
import type { Summary } from "../../api/schema";
import { Stat } from "../../components/Stat";
import { Loaded } from "../../components/States";
import { count, percent, span, wholePercent } from "../../format";
import type { Filters } from "../../state/filters";
import { useMoney } from "../../state/hooks";
import { Channels, Places, Products } from "./Rankings";
import { StoreGaps } from "./StoreGaps";
import { Trend } from "./Trend";

function marginNote({ gross_margin, costed_share }: Summary) {
  if (costed_share === null) return "No sales in these days";
  if (costed_share === 1) return gross_margin === null ? "No net revenue in these days" : undefined;
  if (gross_margin === null) return "Needs costs, in the sales or the catalogue";
  return `Over the ${wholePercent(Math.floor(costed_share * 100) / 100)} of lines with a cost`;
}

function Headlines({ now }: { now: Summary }) {
  const money = useMoney();
  const [before, lacksIds] = [now.previous, now.total_orders > 0 && !now.total_customers];
  return (
    <>
      <div className="stats">
        <Stat label="Net revenue" value={now.total_revenue} before={before?.total_revenue} format={money.headline} />
        <Stat label="Orders" value={now.total_orders} before={before?.total_orders} format={count} />
        <Stat
          label="Average order"
          value={now.average_order_value}
          before={before?.average_order_value}
          format={money.exact}
          note={now.average_order_value === null ? "No orders in these days" : undefined}
        />
        <Stat
          label="Gross margin"
          value={now.gross_margin}
          before={before?.gross_margin}
          format={percent}
          isShare
          note={marginNote(now)}
        />
        <Stat label="Returns" value={now.returns} before={before?.returns} format={money.headline} lessIsBetter />
        <Stat
          label="Customers"
          value={lacksIds ? null : now.total_customers}
          before={before?.total_customers}
          format={count}
          note={lacksIds ? "No sale has a customer's id" : undefined}
        />
      </div>
      <p className="footnote">
        {now.period ? `${span(now.period)}. ` : "The data has none of these days. "}
        {now.previous_period
          ? `Changes are from ${span(now.previous_period)}.`
          : "The data has no whole period before it to compare with."}
      </p>
    </>
  );
}

export function Commercial({ filters }: { filters: Filters }) {
  const summary = useFigures("/api/kpi/summary", filters);
  return (
    <>
      <Loaded from={summary}>{(now) => <Headlines now={now} />}</Loaded>
      <StoreGaps filters={filters} />
      <div className="grid">
        <Trend filters={filters} />
        <Channels filters={filters} />
        <Products filters={filters} />
        <Places filters={filters} />
      </div>
    </>
  );
}
