import { useFigures } from "../../api/figures";
import { useLimit } from "../../components/Shortlist";
import type { Filters } from "../../state/filters";
import { Deliveries } from "./Deliveries";
import { Seasons } from "./Seasons";
import { Stock } from "./Stock";

export function Operations({ filters }: { filters: Filters }) {
  const limit = useLimit("delivery_by_country", "overdue_shipments", "late_shipments");
  const operations = useFigures("/api/kpi/operations-metrics", { ...filters, limit });
  return (
    <>
      <h2 className="part">Stock</h2>
      <Stock filters={filters} turnover={operations.data?.turnover} />
      <h2 className="part">Deliveries</h2>
      <Deliveries filters={filters} from={operations} />
      <h2 className="part">Seasonality</h2>
      <Seasons filters={filters} from={operations} />
    </>
  );
}
