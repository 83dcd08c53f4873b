import type { Inventory, NeverStocked, ProductStock } from "../../api/schema";
import { Card } from "../../components/Card";
import { Segmented } from "../../components/Segmented";
import { Shortlist } from "../../components/Shortlist";
import { Empty } from "../../components/States";
import { type Column, Named, Table } from "../../components/Table";
import { count, decimal, quantity, words } from "../../format";
import { setParameters, useAddress } from "../../state/address";
import type { Filters } from "../../state/filters";
import { useMoney } from "../../state/hooks";

export const LISTS = ["out_of_stock", "running_out", "slow_moving", "never_stocked"] as const;
const ORDERS = {
  out_of_stock: "Best sellers first",
  running_out: "Soonest first",
  slow_moving: "Most money tied up first",
  never_stocked: "They sell, but no log or stock list has them; best sellers first",
};

const PRODUCT: Column<NeverStocked> = {
  title: "Product",
  isText: true,
  cell: (row) => <Named name={row.name} detail={row.product_id} />,
};
const SOLD: Column<NeverStocked> = { title: "Sold lately", cell: (row) => quantity(row.sold_in_30_days) };

export function ToActOn({ stock, filters }: { stock: Inventory; filters: Filters }) {
  const money = useMoney();
  const asked = useAddress().searchParams.get("list");
  const list = LISTS.find((name) => name === asked) ?? LISTS.find((name) => stock[name].length) ?? LISTS[0];
  const days = { from: filters.from, to: filters.to };
  const columns: Column<ProductStock>[] = [
    PRODUCT,
    { title: "On hand", cell: (row) => <span className={row.on_hand < 0 ? "bad" : ""}>{quantity(row.on_hand)}</span> },
    { ...SOLD, isMinor: true },
    { title: "Days of cover", cell: (row) => decimal(row.days_of_cover) },
    { title: "Value at cost", cell: (row) => money.whole(row.stock_value), isMinor: true },
  ];
  const keyOf = (row: NeverStocked) => row.product_id;
  return (
    <Card
      title="Products to act on"
      note={ORDERS[list]}
      width={8}
      csv={list === "never_stocked" ? ["kpi_never_stocked", days] : ["kpi_stock_cover", { ...days, status: list }]}
    >
      <Segmented
        label="List"
        options={LISTS.map((name) => [name, `${words(name)} (${count(stock.totals[name] ?? 0)})`] as const)}
        value={list}
        onChange={(list) => setParameters({ list })}
      />
      {!stock[list].length ? (
        <Empty
          title={list === "never_stocked" ? "All that sells is stocked" : `Nothing is ${words(list).toLowerCase()}`}
        />
      ) : list === "never_stocked" ? (
        <Shortlist of={stock} name={list}>
          {(rows) => <Table rows={rows} keyOf={keyOf} columns={[PRODUCT, SOLD]} />}
        </Shortlist>
      ) : (
        <Shortlist of={stock} name={list}>
          {(rows) => <Table rows={rows} keyOf={keyOf} columns={columns} />}
        </Shortlist>
      )}
    </Card>
  );
}
