import type { Sync } from "../api/schema";
import type { SyncControl } from "../api/sync";
import { count, plural } from "../format";
import { useNow } from "../state/hooks";
import { Icon } from "./Icon";
import { Remedy } from "./Remedy";

const MOST_FILES_SHOWN = 3;
const OUTCOMES = {
  // A sync that is on show is idle only after it was busy.
  idle: ["The other run has ended", "info"],
  running: ["Syncing", "info"],
  succeeded: ["Sync finished", "good"],
  needs_attention: ["Sync finished, and needs a look", "warn"],
  busy: ["Another run is under way", "warn"],
  failed: ["Sync failed", "bad"],
} as const;

// Steps are reported as they end. These are the ones that show each stage to have been reached.
const STAGES = [
  { name: "Intake", reachedBy: /^/ },
  { name: "Bronze", reachedBy: /^intake/ },
  { name: "Silver", reachedBy: /^(bronze|parse|silver)/ },
  { name: "Gold", reachedBy: /^gold/ },
  { name: "Publish", reachedBy: /^audit/ },
];

function Progress({ sync }: { sync: Sync }) {
  const now = useNow(1000);
  const reached = Math.max(
    0,
    STAGES.findLastIndex(({ reachedBy }) => sync.steps.some(({ name }) => reachedBy.test(name))),
  );
  const seconds = Math.max(0, (now - Date.parse(sync.started_at ?? "")) / 1000);
  return (
    <>
      <ol className="stages" aria-label="Progress">
        {STAGES.map(({ name }, index) => (
          <li
            key={name}
            className={index < reached ? "done" : ""}
            aria-current={index === reached ? "step" : undefined}
          >
            {name}
          </li>
        ))}
      </ol>
      <p aria-hidden="true">
        {plural(sync.steps.length, "step")} done in {count(seconds)} s
      </p>
    </>
  );
}

function Remark({ tone, text }: { tone: string; text: string }) {
  return (
    <p>
      <span className={`dot ${tone}`} /> <Remedy text={text} />
    </p>
  );
}

function Outcome({ sync }: { sync: Sync }) {
  const rejected = Object.values(sync.feeds).reduce((sum, feed) => sum + feed.rejected, 0);
  const skipped = sync.skipped_files.slice(0, MOST_FILES_SHOWN);
  return (
    <>
      <p>
        <Remedy text={sync.message ?? ""} />
        {rejected > 0 && ` Rejected: ${plural(rejected, "row")}; see Lineage.`}
      </p>
      {sync.alarms.map((alarm) => (
        <Remark key={alarm} tone="warn" text={alarm} />
      ))}
      {skipped.map(({ path, reason }) => (
        <Remark key={path} tone="warn" text={`Skipped ${path}: ${reason}`} />
      ))}
      {sync.skipped_total > skipped.length && (
        <p>Skipped {plural(sync.skipped_total - skipped.length, "more file")}; see Lineage.</p>
      )}
      {sync.notes.map((note) => (
        <Remark key={note} tone="info" text={note} />
      ))}
    </>
  );
}

function headingOf({ shown, error, isLost }: SyncControl): readonly string[] {
  if (error) return ["The sync could not start", "bad"];
  if (isLost) return ["The server stopped answering", "bad"];
  if (!shown) return [];
  return OUTCOMES[shown.state === "succeeded" && shown.skipped_total ? "needs_attention" : shown.state];
}

function Details({ sync: { shown, error, isLost } }: { sync: SyncControl }) {
  if (error) return <p>{error.message}</p>;
  if (isLost) return <p>Nothing is lost. Sync again when the server is back, and any work that is left is done.</p>;
  return shown && (shown.state === "running" ? <Progress sync={shown} /> : <Outcome sync={shown} />);
}

export function SyncPanel({ sync }: { sync: SyncControl }) {
  const [title, tone] = headingOf(sync);
  // The region is always there, since a screen reader announces only changes to one that it already knows.
  return (
    <div role="status" aria-label="Sync">
      {title && (
        <div className="toast">
          <h2>
            <span className={`dot ${tone}`} />
            {title}
          </h2>
          <button type="button" className="square quiet" aria-label="Dismiss" onClick={sync.dismiss}>
            <Icon name="close" />
          </button>
          <Details sync={sync} />
        </div>
      )}
    </div>
  );
}
