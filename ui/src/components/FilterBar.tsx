import { useStatus } from "../api/figures";
import { setParameters } from "../state/address";
import { type Choice, FILTER_NAMES, RANGES, type Range } from "../state/filters";
import { Days } from "./Days";
import { Segmented } from "./Segmented";
import { Segments } from "./Segments";

const RANGE_OPTIONS = Object.entries(RANGES).map(([range, { label }]) => [range as Range, label] as const);

export function FilterBar({ choice: { range, filters } }: { choice: Choice }) {
  const status = useStatus();
  const [from, to] = [filters.from ?? status.first_day ?? "", filters.to ?? status.today ?? ""];
  return (
    <search className="filters" aria-label="Filters">
      <Segmented
        label="Period"
        options={RANGE_OPTIONS}
        value={range}
        onChange={(range) => setParameters({ range, from: "", to: "" })}
      />
      <Days from={from} to={to} />
      <Segments filters={filters} resets={FILTER_NAMES} />
    </search>
  );
}
