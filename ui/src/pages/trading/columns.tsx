/** The figures that every level of trading has. */
import type { TradingRow } from "../../api/schema";
import type { Column } from "../../components/Table";
import { count, growth, percent } from "../../format";
import { useMoney } from "../../state/hooks";

type Figures = Omit<TradingRow, "id" | "name" | "within">;

export const Moved = ({ by, format = growth }: { by: number | null; format?: (by: number | null) => string }) => (
  <span className={by ? (by > 0 ? "good" : "bad") : ""}>{format(by)}</span>
);

/** A column that no row has a value for is left out. The headlines say why. */
export function useColumns<Row extends Figures>(rows: readonly Row[]): Column<Row>[] {
  const money = useMoney();
  const columns: [keyof Figures, Column<Row>][] = [
    ["net_revenue", { title: "Net revenue", cell: (row) => money.whole(row.net_revenue) }],
    ["last_year", { title: "Last year", cell: (row) => money.whole(row.last_year), isMinor: true }],
    ["growth_rate", { title: "On last year", cell: (row) => <Moved by={row.growth_rate} /> }],
    ["like_for_like_rate", { title: "Like for like", cell: (row) => growth(row.like_for_like_rate), isMinor: true }],
    ["budget", { title: "Budget", cell: (row) => money.whole(row.budget), isMinor: true }],
    [
      "budget_rate",
      {
        title: "On budget",
        cell: (row) => <Moved by={row.budget_rate} />,
        isMinor: true,
        asText: (row) => growth(row.budget_rate),
      },
    ],
    ["gross_margin", { title: "Margin", cell: (row) => percent(row.gross_margin), isMinor: true }],
    ["orders", { title: "Orders", cell: (row) => count(row.orders), isMinor: true }],
    ["units", { title: "Units", cell: (row) => count(row.units), isMinor: true }],
  ];
  return columns.flatMap(([field, column]) => (rows.some((row) => row[field] !== null) ? column : []));
}
