import { useStatus } from "../../api/figures";
import { Card } from "../../components/Card";
import { Remedy } from "../../components/Remedy";
import { count } from "../../format";

const KINDS = { refused: ["Refused", "bad"], partly_read: ["Read in part", "warn"], skipped: ["Skipped", "warn"] };

export function UnreadFiles() {
  const { unread_files: files, unread_total: total } = useStatus();
  if (!total) return null;
  return (
    <Card title="Files that were not read" note="What was not read is in no figure. Mend them, and sync." width={12}>
      <ol className="rejected">
        {files.map(({ path, reason, kind }) => (
          <li key={`${path} ${reason}`}>
            <div>
              <strong>{path}</strong>
              <span className="detail below">
                <span className={`dot ${KINDS[kind][1]}`} /> {KINDS[kind][0]}
              </span>
            </div>
            <p className="muted">
              <Remedy text={reason.charAt(0).toUpperCase() + reason.slice(1)} />
            </p>
          </li>
        ))}
      </ol>
      {total > files.length && (
        <p className="muted">
          {count(files.length)} of {count(total)}. <code>retail-lake status --json</code> lists them all.
        </p>
      )}
    </Card>
  );
}
