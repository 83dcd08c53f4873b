import { useState } from "react";
import { useFigures } from "../../api/figures";
import type { RejectReason } from "../../api/schema";
import { Card } from "../../components/Card";
import { Remedy } from "../../components/Remedy";
import { Empty, Loaded } from "../../components/States";
import { Named, Table } from "../../components/Table";
import { count, finePercent, words } from "../../format";
import { setParameters } from "../../state/address";

const PAGE = 6;

const Advice = ({ text }: { text: string }) => (
  <span className="muted">
    <Remedy text={text} />
  </span>
);

export function Reasons({ reasons, chosen }: { reasons: RejectReason[]; chosen?: string }) {
  if (!reasons.length) return <Empty title="No row was rejected" />;
  // Not its feed too, which would narrow the cards above, out of sight.
  const choose = ({ reason }: RejectReason) => setParameters({ reason: reason === chosen ? "" : reason });
  return (
    <Table
      rows={reasons}
      keyOf={(row) => `${row.feed} ${row.reason}`}
      columns={[
        {
          title: "Reason",
          isText: true,
          cell: (row) => (
            <button type="button" className="link" aria-pressed={row.reason === chosen} onClick={() => choose(row)}>
              <Named name={words(row.reason)} detail={row.feed} />
            </button>
          ),
        },
        { title: "Rows", cell: (row) => count(row.lines) },
        { title: "Of the feed", cell: (row) => finePercent(row.share_of_landed) },
        { title: "What to do", isText: true, isMinor: true, cell: (row) => <Advice text={row.remedy ?? ""} /> },
      ]}
    />
  );
}

/** A record is JSON by column, unless the line could not be split into columns: then it is the line itself. */
function fieldsOf(record: string): [string, unknown][] | undefined {
  try {
    return record.startsWith("{") ? Object.entries(JSON.parse(record)) : undefined;
  } catch {
    return undefined;
  }
}

// A broken line can itself be JSON, with anything in it.
const shown = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

function AsWritten({ record }: { record: string }) {
  const fields = fieldsOf(record);
  if (!fields) return <code>{record}</code>;
  return (
    <dl className="record">
      {fields.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value ? shown(value) : <em>blank</em>}</dd>
        </div>
      ))}
    </dl>
  );
}

export function RejectedRows({ feed, reason, remedy }: { feed?: string; reason?: string; remedy?: string | null }) {
  const [offset, setOffset] = useState(0);
  const page = useFigures("/api/rejects", { feed, reason, offset, limit: PAGE });
  // Mending rows can take away the page that is on show.
  const lastOffset = page.data && Math.max(0, Math.ceil(page.data.total / PAGE) - 1) * PAGE;
  if (lastOffset !== undefined && offset > lastOffset) setOffset(lastOffset);
  const note = `${reason ? words(reason) : "Any reason"}, in ${feed ?? "any feed"}; the latest load first`;
  return (
    <Card title="Rejected rows" note={note} width={12} csv={["rejects", { feed, reason }]}>
      {remedy && <Advice text={remedy} />}
      <Loaded from={page}>
        {({ rows, total }) => (
          <>
            <ol className="rejected">
              {rows.map((row) => (
                <li key={`${row.file} ${row.line} ${row.record}`}>
                  <div>
                    <strong>{row.reasons.map(words).join(", ")}</strong>
                    <span className="detail below">
                      {row.file}, line {count(row.line)}
                    </span>
                  </div>
                  <AsWritten record={row.record} />
                </li>
              ))}
            </ol>
            <div className="pager">
              <span>
                {rows.length ? `${count(offset + 1)}–${count(offset + rows.length)} of ${count(total)}` : "No rows"}
              </span>
              <button type="button" disabled={offset === 0} onClick={() => setOffset(offset - PAGE)}>
                Previous
              </button>
              <button type="button" disabled={offset + PAGE >= total} onClick={() => setOffset(offset + PAGE)}>
                Next
              </button>
            </div>
          </>
        )}
      </Loaded>
    </Card>
  );
}
