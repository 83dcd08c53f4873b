import { useFigures, useStatus } from "../../api/figures";
import { Loaded } from "../../components/States";
import { count, day } from "../../format";
import type { Filters } from "../../state/filters";
import { useMoney } from "../../state/hooks";

const NAMED = 3;

/** Beside the figures that they make too low. */
export function StoreGaps({ filters }: { filters: Filters }) {
  const found = useFigures("/api/store-gaps", { ...filters, limit: NAMED });
  const { store_names: names } = useStatus();
  const money = useMoney();
  if (!found.error && !found.data?.total) return null;
  return (
    <Loaded from={found}>
      {({ gaps, total, shortfall }) => {
        const named = gaps.map(
          ({ store, date, orders }) =>
            `${names[store.toUpperCase()] ?? `Store ${store}`} has ${orders ? "far fewer sales than usual" : "no sales"} on ${day(date)}`,
        );
        const more = total > gaps.length ? [`and so on for ${count(total - gaps.length)} more`] : [];
        return (
          <p className="footnote gaps" role="note">
            <span className="dot warn" /> <strong>Net revenue may be about {money.whole(shortfall)} too low.</strong>{" "}
            {[...named, ...more].join("; ")}.
          </p>
        );
      }}
    </Loaded>
  );
}
