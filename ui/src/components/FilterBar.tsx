import { useState } from "react";
import { useStatus } from "../api/figures";
import { channelName } from "../format";
import { setParameters, useAddress } from "../state/address";
import { type Choice, FILTER_NAMES, RANGES, type Range } from "../state/filters";
import { Segmented } from "./Segmented";
import { Select } from "./Select";

const RANGE_OPTIONS = Object.entries(RANGES).map(([range, { label }]) => [range as Range, label] as const);

function DayInput({ label, value, onChange }: { label: string; value: string; onChange: (day: string) => void }) {
  // While a year is typed it passes through 0002, 0020 and 0202, which must not become filters.
  const [draft, setDraft] = useState<string>();
  function edit(day: string) {
    const isWhole = /^(19|20)\d\d-/.test(day);
    setDraft(isWhole ? undefined : day);
    if (isWhole) onChange(day);
  }
  return (
    <input
      type="date"
      aria-label={label}
      max="2099-12-31"
      value={draft ?? value}
      onChange={(event) => edit(event.target.value)}
      onBlur={() => setDraft(undefined)}
    />
  );
}

export function FilterBar({ choice: { range, filters } }: { choice: Choice }) {
  const status = useStatus();
  const query = useAddress().searchParams;
  const [from, to] = [filters.from ?? status.first_day ?? "", filters.to ?? status.today ?? ""];
  const chooseDays = (days: { from: string } | { to: string }) => setParameters({ range: "", from, to, ...days });
  return (
    <search className="filters" aria-label="Filters">
      <Segmented
        label="Period"
        options={RANGE_OPTIONS}
        value={range}
        onChange={(range) => setParameters({ range, from: "", to: "" })}
      />
      <div className="days">
        <DayInput label="From" value={from} onChange={(from) => chooseDays({ from })} />
        <span aria-hidden="true">–</span>
        <DayInput label="To" value={to} onChange={(to) => chooseDays({ to })} />
      </div>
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
