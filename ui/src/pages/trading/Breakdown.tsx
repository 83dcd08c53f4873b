import { useFigures, useStatus } from "../../api/figures";
import type { TradingBreakdown, TradingRow } from "../../api/schema";
import { Card } from "../../components/Card";
import { Segmented } from "../../components/Segmented";
import { Shortlist, useLimit } from "../../components/Shortlist";
import { Loaded, NoSales } from "../../components/States";
import { Named, Table } from "../../components/Table";
import { words } from "../../format";
import { setParameters, useAddress } from "../../state/address";
import type { Filters } from "../../state/filters";
import { useColumns } from "./columns";

type Level = TradingBreakdown["level"];

/** Those that this lake has, from the widest. */
function useLevels(): Level[] {
  const { regions, categories } = useStatus();
  const all = ["region", "store", "category", "product"] as const;
  return all.filter((level) => (level === "region" ? regions : level === "category" ? categories : all).length);
}

function Rows({ rows, level }: { rows: TradingRow[]; level: Level }) {
  const levels = useLevels();
  const next = levels[levels.indexOf(level) + 1];
  function name({ id, name, within }: TradingRow) {
    if (!next) return <Named name={name} detail={id} />;
    return (
      <>
        <button type="button" className="link" onClick={() => setParameters({ [level]: id, level: next })}>
          {name}
        </button>{" "}
        {within && within !== "Unknown" && within !== name && <span className="detail">{within}</span>}
      </>
    );
  }
  const columns = [{ title: words(level), isText: true, cell: name }, ...useColumns(rows)];
  return rows.length ? <Table rows={rows} columns={columns} keyOf={(row) => row.id} /> : <NoSales />;
}

export function Breakdown({ filters, hasBudget }: { filters: Filters; hasBudget: boolean }) {
  const levels = useLevels();
  const asked = useAddress().searchParams.get("level");
  const level = levels.find((name) => name === asked) ?? levels[0];
  const found = useFigures("/api/kpi/trading-breakdown", { ...filters, level, limit: useLimit("rows") });
  const options = levels.map((name) => [name, words(name)] as const);
  return (
    <Card
      title="Where it came from"
      note="Choose a row to look inside it"
      width={12}
      csv={[level === "product" ? "kpi_product_performance" : "kpi_trading", filters]}
      controls={<Segmented label="By" options={options} value={level} onChange={(level) => setParameters({ level })} />}
    >
      <Loaded from={found}>
        {(answer) => (
          <Shortlist of={answer} name="rows">
            {(rows) => (
              <>
                <Rows rows={rows} level={answer.level} />
                {hasBudget && rows.every((row) => row.budget === null) && (
                  <p className="footnote">The budget has no amount for these by {answer.level}.</p>
                )}
              </>
            )}
          </Shortlist>
        )}
      </Loaded>
    </Card>
  );
}
