import type { CheckFound } from "../../api/schema";
import { Card } from "../../components/Card";
import { Table } from "../../components/Table";
import { plural } from "../../format";

function outcome({ rows, action, is_accepted }: CheckFound) {
  if (!rows) return ["Passed", "good"];
  const found = plural(rows, "row");
  if (is_accepted) return [`${found}; accepted for this run`, "warn"];
  return action === "stop" ? [`${found}; no new run is published`, "bad"] : [found, "warn"];
}

function Check({ check }: { check: CheckFound }) {
  const [words, tone] = outcome(check);
  const columns = check.columns.map((title, place) => ({
    title,
    cell: (row: (string | null)[]) => row[place],
    isText: true,
  }));
  return (
    <li>
      <div>
        <strong>{check.name}</strong>
        <span className="detail below">
          <span className={`dot ${tone}`} /> {words}
        </span>
      </div>
      {check.rows > 0 && <Table rows={check.examples} columns={columns} keyOf={(_, place) => place} />}
    </li>
  );
}

export function Checks({ checks }: { checks: CheckFound[] }) {
  if (!checks.length) return null;
  return (
    <Card title="Your checks" note="As the last run found them, each with its first few rows" width={12}>
      <ol className="rejected">
        {checks
          .toSorted((a, b) => Number(b.rows > 0) - Number(a.rows > 0))
          .map((check) => (
            <Check key={check.name} check={check} />
          ))}
      </ol>
    </Card>
  );
}
