import { useStatus } from "../api/figures";
import { channelName } from "../format";
import { setParameters, useAddress } from "../state/address";
import type { Filters } from "../state/filters";
import { Select } from "./Select";

/** The filters other than days. Reset takes the parameters in `resets` away. */
export function Segments({ filters, resets }: { filters: Filters; resets: readonly string[] }) {
  const status = useStatus();
  const query = useAddress().searchParams;
  const storeName = (store: string) => status.store_names[store.toUpperCase()] ?? store;
  const selects = [
    { key: "channel", label: "Channel", all: "All channels", options: status.channels, name: channelName },
    { key: "region", label: "Region", all: "All regions", options: status.regions, isOptional: true },
    { key: "store", label: "Store", all: "All stores", options: status.stores, name: storeName },
    { key: "country", label: "Country", all: "All countries", options: status.countries },
    { key: "category", label: "Category", all: "All categories", options: status.categories, isOptional: true },
  ] as const;
  return (
    <>
      <div className="selects">
        {selects
          .filter((select) => !("isOptional" in select) || select.options.length || filters[select.key])
          .map(({ key, ...select }) => (
            <Select key={key} {...select} value={filters[key]} onChange={(value) => setParameters({ [key]: value })} />
          ))}
      </div>
      {resets.some((name) => query.has(name)) && (
        <button
          type="button"
          className="quiet"
          onClick={() => setParameters(Object.fromEntries(resets.map((name) => [name, ""])))}
        >
          Reset
        </button>
      )}
    </>
  );
}
