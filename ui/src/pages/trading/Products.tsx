import { useFigures } from "../../api/figures";
import type { ProductPerformance } from "../../api/schema";
import { Card } from "../../components/Card";
import { Segmented } from "../../components/Segmented";
import { Shortlist, useLimit } from "../../components/Shortlist";
import { Empty, Loaded } from "../../components/States";
import { Named, Table } from "../../components/Table";
import { percent, plural } from "../../format";
import { setParameters, useAddress } from "../../state/address";
import type { Filters } from "../../state/filters";
import { useMoney } from "../../state/hooks";
import { Moved } from "./columns";

/** Each with the figure that it needs. */
const LISTS = [
  ["best", "Best", ""],
  ["worst", "Worst", ""],
  ["best_margin", "Most margin", "margin"],
  ["worst_margin", "Least margin", "margin"],
  ["risers", "Risers", "last_year"],
  ["fallers", "Fallers", "last_year"],
] as const;

function Rows({ rows }: { rows: ProductPerformance[] }) {
  const money = useMoney();
  return (
    <Table
      rows={rows}
      keyOf={(row) => row.product_id}
      columns={[
        { title: "Product", isText: true, cell: (row) => <Named name={row.name} detail={row.product_id} /> },
        { title: "Class", cell: (row) => row.abc_class, isMinor: true },
        { title: "Net revenue", cell: (row) => money.whole(row.net_revenue) },
        { title: "On last year", cell: (row) => <Moved by={row.change} format={money.signed} /> },
        { title: "Margin", cell: (row) => money.whole(row.margin), isMinor: true },
        { title: "Sell-through", cell: (row) => percent(row.sell_through_rate), isMinor: true },
        { title: "Discounts", cell: (row) => percent(row.discount_rate), isMinor: true },
        { title: "Returns", cell: (row) => percent(row.return_rate), isMinor: true },
      ]}
    />
  );
}

export function Products({ filters, blanks }: { filters: Filters; blanks: Record<string, string> }) {
  const asked = useAddress().searchParams.get("products");
  const [list, , needs] = LISTS.find(([name]) => name === asked) ?? LISTS[0];
  const found = useFigures("/api/kpi/product-performance", { ...filters, limit: useLimit(list) });
  const money = useMoney();
  const options = LISTS.map(([name, title]) => [name, title] as const);
  const classes = found.data?.classes.map(
    (one) => `${one.abc_class}: ${plural(one.products, "product")}, ${money.whole(one.net_revenue)}`,
  );
  return (
    <Card
      title="Products"
      note={classes?.join(" · ")}
      width={12}
      csv={["kpi_product_performance", filters]}
      controls={
        <Segmented label="List" options={options} value={list} onChange={(products) => setParameters({ products })} />
      }
    >
      <Loaded from={found}>
        {(answer) => (
          <Shortlist of={answer} name={list}>
            {(rows) => {
              if (!rows.length) return <Empty title="No products">{blanks[needs] ?? "None match."}</Empty>;
              return (
                <>
                  <Rows rows={rows} />
                  {rows.every((row) => row.sell_through_rate === null) && (
                    <p className="footnote">
                      Sell-through needs the stock of the chosen stores, and no channel or country.
                    </p>
                  )}
                </>
              );
            }}
          </Shortlist>
        )}
      </Loaded>
    </Card>
  );
}
