import { useStatus } from "../api/figures";
import { channelName } from "../format";
import { setParameters, useAddress } from "../state/address";
import { type Choice, FILTER_NAMES, RANGES, type Range } from "../state/filters";
import { Days } from "./Days";
import { Segmented } from "./Segmented";
import { Select } from "./Select";

const RANGE_OPTIONS = Object.entries(RANGES).map(([range, { label }]) => [range as Range, label] as const);

export function FilterBar({ choice: { range, filters } }: { choice: Choice }) {
  const status = useStatus();
  const query = useAddress().searchParams;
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
      <div className="selects">
        <Select
          label="Channel"
          all="All channels"
          options={status.channels}
          name={channelName}
          value={filters.channel}
          onChange={(channel) => setParameters({ channel })}
        />
        <Select
          label="Store"
          all="All stores"
          options={status.stores}
          name={(store) => status.store_names[store.toUpperCase()] ?? store}
          value={filters.store}
          onChange={(store) => setParameters({ store })}
        />
        <Select
          label="Country"
          all="All countries"
          options={status.countries}
          value={filters.country}
          onChange={(country) => setParameters({ country })}
        />
      </div>
      {FILTER_NAMES.some((name) => query.has(name)) && (
        <button
          type="button"
          className="quiet"
          onClick={() => setParameters(Object.fromEntries(FILTER_NAMES.map((name) => [name, ""])))}
        >
          Reset
        </button>
      )}
    </search>
  );
}
