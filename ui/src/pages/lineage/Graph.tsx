import { useMemo, useState } from "react";
import { useFigures } from "../../api/figures";
import type { GraphTable } from "../../api/schema";
import { Card } from "../../components/Card";
import { Loaded } from "../../components/States";
import { laidOut, readersOf, traced } from "./layout";

const listed = (names: string[]) => new Intl.ListFormat("en-GB").format(names);

function About({ table, tables }: { table: GraphTable; tables: GraphTable[] }) {
  const readers = readersOf(tables, table.name);
  const source = table.layer === "bronze" ? "the feed's files" : listed(table.reads) || "feeds that have no rows yet";
  return (
    <>
      <strong>{table.name}</strong>, {table.is_own ? "a table of your own" : `in ${table.layer}`}. {table.grain} It is
      made from {source}
      {readers.length > 0 && `, and read by ${listed(readers)}`}.
    </>
  );
}

function Drawing({ tables }: { tables: GraphTable[] }) {
  const { size, boxes, arrows } = useMemo(() => laidOut(tables), [tables]);
  const [name, choose] = useState("");
  const chosen = tables.find((table) => table.name === name);
  const sides = chosen && traced(tables, name);
  const look = (...names: string[]) =>
    sides ? (sides.some((side) => names.every((one) => side.has(one))) ? "traced" : "aside") : "";
  return (
    <>
      <div className="graph">
        <div style={size}>
          <svg {...size} aria-hidden="true">
            {arrows.map(({ from, to, path }) => (
              <path key={`${from} ${to}`} d={path} className={look(from, to)} />
            ))}
          </svg>
          {boxes.map(({ table, place }) => (
            <button
              key={table.name}
              type="button"
              className={look(table.name)}
              style={place}
              aria-pressed={table === chosen}
              onClick={() => choose(table === chosen ? "" : table.name)}
            >
              <span className="dot" style={{ background: `var(--${table.is_own ? "second" : table.layer})` }} />
              {table.name}
            </button>
          ))}
        </div>
      </div>
      <p className="muted" role="status">
        {chosen ? <About table={chosen} tables={tables} /> : "Choose a table to trace its rows."}
      </p>
    </>
  );
}

export function Graph() {
  const graph = useFigures("/api/graph");
  return (
    <Card
      title="How the tables are made"
      note="From left to right: bronze, silver, gold and any of your own"
      width={12}
    >
      <Loaded from={graph}>{({ tables }) => <Drawing tables={tables} />}</Loaded>
    </Card>
  );
}
