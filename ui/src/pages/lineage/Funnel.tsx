import { useStatus } from "../../api/figures";
import type { DuplicateReason, FeedLineage, LineageSummary } from "../../api/schema";
import { Icon } from "../../components/Icon";
import { Empty } from "../../components/States";
import { count, plural } from "../../format";

type Props = { counts: FeedLineage | LineageSummary | undefined; duplicates: DuplicateReason[] };

function reasonsOf(duplicates: DuplicateReason[]) {
  const lines = new Map<string, number>();
  for (const row of duplicates) lines.set(row.reason, (lines.get(row.reason) ?? 0) + row.lines);
  return [...lines].map(([reason, rows]) => `${count(rows)} ${reason}`).join(", ");
}

export function Funnel({ counts, duplicates }: Props) {
  const unread = useStatus().unread_total;
  if (!counts) return <Empty title="This feed has no rows" />;
  const { landing, bronze, silver, gold, rejected } = counts;
  // A step that takes rows away starts where the rows that are left end, as in a waterfall.
  const steps = [
    { name: "Landing", note: "in the files", rows: landing, tone: "faint" },
    { name: "Bronze", note: "kept as written", rows: bronze, tone: "bronze" },
    {
      name: "Duplicates",
      note: reasonsOf(duplicates) || "repeated or replaced",
      rows: counts.duplicates,
      tone: "warn",
      from: silver + rejected,
    },
    { name: "Rejected", note: "failed a check", rows: rejected, tone: "bad", from: silver },
    { name: "Silver", note: "typed and checked", rows: silver, tone: "silver" },
    { name: "Gold", note: "in the reports", rows: gold, tone: "gold" },
  ];
  const addsUp = landing === bronze && bronze === silver + counts.duplicates + rejected && silver === gold;
  const width = (rows: number) => `${(rows / Math.max(landing, bronze, 1)) * 100}%`;
  return (
    <>
      <ol className="funnel">
        {steps.map(({ name, note, rows, tone, from }) => (
          <li key={name} className={from === undefined ? "" : "aside"}>
            <span>
              <strong>{name}</strong> <span className="detail below">{note}</span>
            </span>
            <span className="track">
              {rows > 0 && (
                <span style={{ width: width(rows), marginLeft: width(from ?? 0), background: `var(--${tone})` }} />
              )}
            </span>
            <span className="number">{count(from === undefined ? rows : -rows)}</span>
          </li>
        ))}
      </ol>
      {addsUp && unread > 0 ? (
        <p className="verdict">
          <span className="dot warn" />
          These add up, but leave out what was not read of {plural(unread, "file")}.
        </p>
      ) : (
        <p className={`verdict ${addsUp ? "good" : "bad"}`}>
          <Icon name={addsUp ? "check" : "close"} />
          {addsUp ? "Every row is accounted for." : "These do not add up. Run retail-lake check."}
        </p>
      )}
    </>
  );
}
