import { useFigures } from "../../api/figures";
import type { BridgeRow } from "../../api/schema";
import { Card } from "../../components/Card";
import { Icon } from "../../components/Icon";
import { Select } from "../../components/Select";
import { Empty, Loaded } from "../../components/States";
import { type Column, Table } from "../../components/Table";
import { isCurrencyCode, moneyIn, month as monthName, NONE, plural, words } from "../../format";
import { setParameters } from "../../state/address";
import { type Chosen, isMonth } from "./choice";

const STEPS = ["duplicates", "rejected", "excluded", "discounts", "tax", "refunds", "exchange", "unexplained"] as const;
type Figure = (typeof STEPS)[number] | "landed" | "net_revenue" | "rejects_with_no_value";

const total = (rows: readonly BridgeRow[], figure: Figure) => rows.reduce((sum, row) => sum + row[figure], 0);
// Those that are no currency share a column, as a file whose columns have slipped can hold thousands.
const sourceOf = ({ feed, currency }: BridgeRow) =>
  `${feed}, ${isCurrencyCode(currency) ? currency : "unknown currency"}`;
// Exchange is the difference between two currencies, so it has no symbol.
const plain = new Intl.NumberFormat(undefined, { minimumFractionDigits: 2, maximumFractionDigits: 2 }).format;

/** Net revenue is in the lake's currency. The steps before it have a total only where all their amounts are too. */
function totalColumn(rows: readonly BridgeRow[], currency: string): Column<Figure> {
  return {
    title: "Total",
    cell: (figure) => {
      const amount = moneyIn(currency).exact(total(rows, figure));
      if (figure === "net_revenue") return <strong>{amount}</strong>;
      return rows.every((row) => row.currency === currency || !row[figure]) ? amount : NONE;
    },
  };
}

/** A column for each feed and currency, since amounts can be added only once they have been exchanged. */
function Steps({ rows, currency }: { rows: readonly BridgeRow[]; currency: string }) {
  if (!rows.length) return <Empty title="No sales">None match this feed and month.</Empty>;
  const figures: Figure[] = ["landed", ...STEPS.filter((step) => rows.some((row) => row[step])), "net_revenue"];
  const sources = [...new Map(rows.map((row) => [sourceOf(row), row])).values()].sort((a, b) =>
    sourceOf(a).localeCompare(sourceOf(b)),
  );
  const columns = sources.map((source): Column<Figure> => {
    const own = rows.filter((row) => sourceOf(row) === sourceOf(source));
    return {
      title: sourceOf(source),
      cell: (figure) => {
        const amount = total(own, figure);
        if (figure === "net_revenue") return <strong>{moneyIn(currency).exact(amount)}</strong>;
        return figure === "exchange" ? plain(amount) : moneyIn(source.currency).exact(amount);
      },
    };
  });
  if (sources.length > 1) columns.push(totalColumn(rows, currency));
  const name = (figure: Figure) => (figure === "net_revenue" ? <strong>Net revenue</strong> : words(figure));
  const [addsUp, unread] = [rows.every((row) => !row.unexplained), total(rows, "rejects_with_no_value")];
  return (
    <>
      <Table rows={figures} keyOf={String} columns={[{ title: "Step", isText: true, cell: name }, ...columns]} />
      <p className={`verdict ${addsUp ? "good" : "bad"}`}>
        <Icon name={addsUp ? "check" : "close"} />
        {addsUp ? "Nothing is unexplained." : "Some of it is unexplained. Run retail-lake check."}
      </p>
      {unread > 0 && <p className="muted">Left out: {plural(unread, "rejected row")} whose value cannot be read.</p>}
    </>
  );
}

export function Bridge({ feed, month }: Chosen) {
  const bridge = useFigures("/api/bridge");
  const months = new Set(bridge.data?.rows.flatMap((row) => row.month ?? []));
  const isChosen = (row: BridgeRow) => (!feed || row.feed === feed) && (!month || row.month === month);
  return (
    <Card
      title="From landed value to net revenue"
      note={`What the files' lines are worth before discounts, and each step from there; ${feed ? `${feed} only` : "all feeds"}`}
      width={12}
      csv={["pipeline_bridge", { feed, month }]}
      controls={
        <Select
          label="Month"
          all="All months"
          options={[...months].reverse()}
          name={(option) => (isMonth(option) ? monthName(option) : option)}
          value={month}
          onChange={(month) => setParameters({ month })}
        />
      }
    >
      <Loaded from={bridge}>
        {({ rows, currency }) => <Steps rows={rows.filter(isChosen)} currency={currency} />}
      </Loaded>
    </Card>
  );
}
