import type { BasketPair, CustomerCity, Segment } from "../../api/schema";
import { Download } from "../../components/Download";
import { Empty } from "../../components/States";
import { Named, Table } from "../../components/Table";
import { count, decimal, times, wholePercent } from "../../format";
import type { Filters } from "../../state/filters";
import { useMoney } from "../../state/hooks";

const MEANINGS: Record<string, string> = {
  Champions: "recent, and the best buyers",
  Loyal: "fairly recent, good buyers",
  Promising: "recent, little so far",
  Occasional: "small, now and then",
  "At risk": "good buyers gone quiet",
  Lapsed: "small, and long ago",
};

export function Segments({ segments, filters }: { segments: Segment[]; filters: Filters }) {
  const money = useMoney();
  return (
    <Table
      rows={segments}
      keyOf={(row) => row.segment}
      columns={[
        { title: "Segment", isText: true, cell: (row) => <Named name={row.segment} detail={MEANINGS[row.segment]} /> },
        {
          title: "Customers",
          cell: ({ segment, customers }) => (
            <Download csv={["kpi_rfm", { ...filters, segment }]} label={segment}>
              {count(customers)}
            </Download>
          ),
        },
        { title: "Orders each", cell: (row) => decimal(row.mean_orders), isMinor: true },
        { title: "Net revenue", cell: (row) => <strong>{money.whole(row.net_revenue)}</strong> },
      ]}
    />
  );
}

export function Pairs({ pairs }: { pairs: BasketPair[] }) {
  if (!pairs.length) return <Empty title="No pairs">No two products share enough of these orders.</Empty>;
  return (
    <Table
      rows={pairs}
      keyOf={(row) => `${row.product_id} ${row.with_product_id}`}
      columns={[
        {
          title: "Products",
          isText: true,
          cell: (row) => (
            <>
              {row.name}
              <span className="detail below">with {row.with_name}</span>
            </>
          ),
        },
        { title: "Orders", cell: (row) => count(row.orders), isMinor: true },
        { title: "Confidence", cell: (row) => wholePercent(row.confidence), isMinor: true },
        { title: "Lift", cell: (row) => <strong>{times(row.lift)}</strong> },
      ]}
    />
  );
}

export function Homes({ cities }: { cities: CustomerCity[] }) {
  if (!cities.length) return <Empty title="No known customers" />;
  return (
    <Table
      rows={cities}
      keyOf={(row) => `${row.city} ${row.country}`}
      columns={[
        {
          title: "Place",
          isText: true,
          cell: ({ city, country }) => (
            <>
              {city === "Unknown" ? country : city}
              <span className="detail below">{city === "Unknown" ? "City not given" : country}</span>
            </>
          ),
        },
        { title: "New", cell: (row) => count(row.new_customers) },
        { title: "Returning", cell: (row) => count(row.returning_customers) },
      ]}
    />
  );
}
