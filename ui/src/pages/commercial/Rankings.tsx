import { useFigures } from "../../api/figures";
import type { Channel, Product } from "../../api/schema";
import { BarList } from "../../components/BarList";
import { Card } from "../../components/Card";
import { Shortlist, useLimit } from "../../components/Shortlist";
import { Empty, Loaded, NoSales } from "../../components/States";
import { type Column, Named, Table } from "../../components/Table";
import { channelName, percent, plural, quantity } from "../../format";
import type { Filters } from "../../state/filters";
import { useMoney } from "../../state/hooks";

type Props = { filters: Filters };
type Share = { net_revenue: number; share: number | null };

const UNKNOWN = "Unknown";

function Shares<Row extends Share>({
  rows,
  name,
  detail,
}: {
  rows: Row[];
  name: (row: Row) => string;
  detail?: (row: Row) => string;
}) {
  const money = useMoney();
  if (!rows.length) return <NoSales />;
  const bars = rows.map((row) => ({
    name: name(row),
    detail: detail?.(row),
    value: row.net_revenue,
    share: row.share,
  }));
  return <BarList bars={bars} format={money.whole} />;
}

function ChannelSplit({ channels }: { channels: Channel[] }) {
  const money = useMoney();
  if (!channels.length) return <NoSales />;
  const background = (channel: string) => `var(--${channel === "web" ? "accent" : "second"})`;
  return (
    <div className="split">
      <div className="split-bar" aria-hidden="true">
        {channels.map(({ channel, net_revenue }) => (
          <span key={channel} style={{ flexGrow: Math.max(net_revenue, 0), background: background(channel) }} />
        ))}
      </div>
      {channels.map(({ channel, net_revenue, share, orders, average_order_value }) => (
        <div key={channel} className="split-row">
          <h3>
            <span className="dot" style={{ background: background(channel) }} />
            {channelName(channel)}
          </h3>
          <span className="number muted">{percent(share)}</span>
          <strong>{money.whole(net_revenue)}</strong>
          <p>
            {plural(orders, "order")}, averaging {money.exact(average_order_value)}
          </p>
        </div>
      ))}
    </div>
  );
}

export function Channels({ filters }: Props) {
  const found = useFigures("/api/kpi/sales-channel", { ...filters, limit: useLimit("stores") });
  return (
    <Card title="Channels" note="Net revenue" width={4} csv={["kpi_channels", filters]}>
      <Loaded from={found}>{({ channels }) => <ChannelSplit channels={channels} />}</Loaded>
    </Card>
  );
}

function ProductTable({ products }: { products: Product[] }) {
  const money = useMoney();
  if (!products.length) return <NoSales />;
  const columns: Column<Product>[] = [
    { title: "Product", isText: true, cell: (row) => <Named name={row.name} detail={row.product_id} /> },
    { title: "Units", cell: (row) => quantity(row.units), isMinor: true },
    { title: "Returns", cell: (row) => money.whole(row.returns), isMinor: true },
    { title: "Margin", cell: (row) => percent(row.gross_margin), isMinor: true },
    { title: "Net revenue", cell: (row) => <strong>{money.whole(row.net_revenue)}</strong> },
  ];
  const hasMargin = products.some((row) => row.gross_margin !== null);
  return (
    <Table
      rows={products}
      keyOf={(row) => row.product_id}
      columns={columns.filter(({ title }) => hasMargin || title !== "Margin")}
    />
  );
}

export function Products({ filters }: Props) {
  const found = useFigures("/api/kpi/top-products", { ...filters, limit: useLimit("products", "categories") });
  return (
    <>
      <Card title="Top products" note="By net revenue" width={8} csv={["kpi_products", filters]}>
        <Loaded from={found}>
          {(answer) => (
            <Shortlist of={answer} name="products">
              {(products) => <ProductTable products={products} />}
            </Shortlist>
          )}
        </Loaded>
      </Card>
      <Card title="Categories" note="Net revenue" width={4} csv={["kpi_categories", filters]}>
        <Loaded from={found}>
          {(answer) => (
            <Shortlist of={answer} name="categories">
              {(categories) =>
                categories.length === 1 && categories[0]?.category === UNKNOWN ? (
                  <Empty title="No categories">They come from a catalogue, in the products feed.</Empty>
                ) : (
                  <Shares rows={categories} name={(row) => row.category} />
                )
              }
            </Shortlist>
          )}
        </Loaded>
      </Card>
    </>
  );
}

export function Places({ filters }: Props) {
  const places = useFigures("/api/kpi/city-sales", { ...filters, limit: useLimit("countries", "cities") });
  const outlets = useFigures("/api/kpi/sales-channel", { ...filters, limit: useLimit("stores") });
  return (
    <>
      <Card title="Countries" note="Net revenue" width={4} csv={["kpi_countries", filters]}>
        <Loaded from={places}>
          {(answer) => (
            <Shortlist of={answer} name="countries">
              {(countries) => <Shares rows={countries} name={(row) => row.country} />}
            </Shortlist>
          )}
        </Loaded>
      </Card>
      <Card title="Cities" note="Net revenue" width={4} csv={["kpi_cities", filters]}>
        <Loaded from={places}>
          {(answer) => (
            <Shortlist of={answer} name="cities">
              {(cities) =>
                cities.length && cities.every((row) => row.city === UNKNOWN) ? (
                  <Empty title="No cities">These sales do not name one.</Empty>
                ) : (
                  <Shares rows={cities} name={(row) => row.city} detail={(row) => row.country} />
                )
              }
            </Shortlist>
          )}
        </Loaded>
      </Card>
      <Card title="Stores" note="Net revenue" width={4} csv={["kpi_stores", filters]}>
        <Loaded from={outlets}>
          {(answer) => (
            <Shortlist of={answer} name="stores">
              {(stores) => <Shares rows={stores} name={(row) => row.name} detail={(row) => channelName(row.channel)} />}
            </Shortlist>
          )}
        </Loaded>
      </Card>
    </>
  );
}
