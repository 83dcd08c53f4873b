import type { FeedLineage, LoadDay, RunRecord } from "../../api/schema";
import { Chart } from "../../components/Chart";
import { Remedy } from "../../components/Remedy";
import { Empty } from "../../components/States";
import { Table } from "../../components/Table";
import { ago, count, decimal, instant, NONE, shortCount, shortDay, weekday, words } from "../../format";
import { addDays } from "../../state/filters";
import { useNow } from "../../state/hooks";

const DAYS_SHOWN = 14;
const TONES: Record<string, string> = { published: "good", failed: "bad" };

export function Feeds({ feeds }: { feeds: FeedLineage[] }) {
  const now = useNow();
  return (
    <Table
      rows={feeds}
      keyOf={(row) => row.feed}
      columns={[
        { title: "Feed", isText: true, cell: (row) => row.feed },
        { title: "Landed", cell: (row) => count(row.landing) },
        { title: "In gold", cell: (row) => count(row.gold), isMinor: true },
        {
          title: "Last load",
          cell: ({ last_loaded_at: at }) => (at ? <time title={instant(at)}>{ago(at, now)}</time> : NONE),
        },
      ]}
    />
  );
}

export function Loads({ loads }: { loads: LoadDay[] }) {
  const last = loads.at(-1)?.load_day;
  if (!last) return <Empty title="Nothing was loaded lately" />;
  // Days with no load are drawn too: a gap is what this chart is for.
  const days = Array.from({ length: DAYS_SHOWN }, (_, index) => addDays(last, index + 1 - DAYS_SHOWN));
  const values = days.map((day) =>
    loads.filter((load) => load.load_day === day).reduce((sum, load) => sum + load.lines, 0),
  );
  return (
    <Chart
      description={`Rows loaded in the ${DAYS_SHOWN} days to ${weekday(last)}.`}
      labels={days.map(shortDay)}
      titles={days.map(weekday)}
      series={[{ name: "Rows", colour: "accent", values }]}
      format={count}
      axisFormat={shortCount}
    />
  );
}

function Result({ run: { status, error, refused_files, alarms, notes } }: { run: RunRecord }) {
  // A failed run, or an earlier release's, has its refused files but no alarms.
  const troubles = alarms.length ? alarms : refused_files.map(({ path, reason }) => `Refused ${path}: ${reason}`);
  const remarks = [...(error ? [error] : []), ...troubles, ...notes];
  return (
    <>
      <span className={`dot ${status === "published" && troubles.length ? "warn" : (TONES[status] ?? "warn")}`} />{" "}
      {words(status)}
      {remarks.map((remark) => (
        <span key={remark} className="detail below">
          <Remedy text={remark} />
        </span>
      ))}
    </>
  );
}

export function Runs({ runs }: { runs: RunRecord[] }) {
  return (
    <Table
      rows={runs}
      keyOf={(row) => row.run_id}
      columns={[
        { title: "Run", isText: true, cell: (row) => row.run_id },
        { title: "Command", isText: true, isMinor: true, cell: (row) => row.command },
        { title: "Result", isText: true, cell: (row) => <Result run={row} /> },
        { title: "Started", isText: true, cell: (row) => instant(row.started_at) },
        {
          title: "Seconds",
          isMinor: true,
          cell: (row) => decimal((Date.parse(row.finished_at) - Date.parse(row.started_at)) / 1000),
        },
      ]}
    />
  );
}
