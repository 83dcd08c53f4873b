import { useFigures } from "../../api/figures";
import type { Moves, TradingSpan } from "../../api/schema";
import { Card } from "../../components/Card";
import { Empty, Loaded } from "../../components/States";
import { day, plural, words } from "../../format";
import type { Filters } from "../../state/filters";
import { useMoney } from "../../state/hooks";
import { Moved } from "./columns";

const PARTS = ["new_stores", "closed_stores", "price", "volume", "mix"] as const;

function Bridge({ moves }: { moves: Moves }) {
  const money = useMoney();
  const longest = Math.max(...PARTS.map((part) => Math.abs(moves[part])), Number.MIN_VALUE);
  const end = (title: string, value: number) => (
    <li className="end">
      <span>{title}</span>
      <span />
      <span className="number">{money.whole(value)}</span>
    </li>
  );
  return (
    <ol className="moves">
      {end("Last year", moves.last_year)}
      {PARTS.map((part) => (
        <li key={part}>
          <span>{words(part)}</span>
          <span className="swing">
            <span
              className={moves[part] < 0 ? "down" : "up"}
              style={{ width: `${(Math.abs(moves[part]) / longest) * 50}%` }}
            />
          </span>
          <span className="number">
            <Moved by={moves[part]} format={money.signed} />
          </span>
        </li>
      ))}
      {end("This year", moves.net_revenue)}
    </ol>
  );
}

export function WhyItMoved({ filters, now }: { filters: Filters; now: TradingSpan }) {
  const found = useFigures("/api/kpi/why-it-moved", filters);
  return (
    <Card title="Why it moved" note="From last year to this" width={5} csv={["kpi_why_it_moved", filters]}>
      <Loaded from={found}>
        {({ moves, stores_left_out: out, stores_without_budget: unbudgeted }) => (
          <>
            {moves ? <Bridge moves={moves} /> : <Empty title="No last year">{now.blanks.last_year}</Empty>}
            {moves && now.last_year === null && (
              <p className="footnote">Only the weeks from {day(moves.first_day)} have a last year.</p>
            )}
            {out.length > 0 && (
              <details className="footnote" open={out.length <= 3}>
                <summary>
                  Left out of like for like: {plural(new Set(out.map((one) => one.store)).size, "store")}
                </summary>
                <ul>
                  {out.map(({ store, name, standing, reason, weeks }) => (
                    <li key={store + standing}>
                      {name === store ? `Store ${name}` : name} {reason} ({plural(weeks, "week")} out).
                    </li>
                  ))}
                </ul>
              </details>
            )}
            {unbudgeted.length > 0 && (
              <p className="footnote">The total has sales with no budget, from {unbudgeted.join(", ")}.</p>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
