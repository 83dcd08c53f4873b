import { useFigures, useStatus } from "../../api/figures";
import type { CustomerInsights } from "../../api/schema";
import { Card } from "../../components/Card";
import { Chart } from "../../components/Chart";
import { Shortlist, useLimit } from "../../components/Shortlist";
import { Stat } from "../../components/Stat";
import { Empty, Loaded } from "../../components/States";
import { count, month, percent, shortCount } from "../../format";
import type { Filters } from "../../state/filters";
import { useMoney } from "../../state/hooks";
import { CohortMap } from "./CohortMap";
import { Homes, Pairs, Segments } from "./Tables";

type Props = { found: CustomerInsights; filters: Filters };

function Headlines({
  found: { summary: now, previous: before },
  ever,
}: {
  found: CustomerInsights;
  ever?: CustomerInsights;
}) {
  const money = useMoney();
  return (
    <div className="stats">
      <Stat
        label="Customers"
        value={now.customers}
        before={before?.customers}
        format={count}
        note="Known, and with an order"
      />
      <Stat
        label="New"
        value={now.new_customers}
        before={before?.new_customers}
        format={count}
        note="Placed their first order"
      />
      <Stat
        label="Returning"
        value={now.returning_customers}
        before={before?.returning_customers}
        format={count}
        note="Placed a later order"
      />
      <Stat
        label="Repeat rate"
        value={ever?.summary.repeat_rate ?? null}
        format={percent}
        note="Have ever ordered twice or more"
      />
      <Stat
        label="Lifetime value"
        value={ever?.summary.lifetime_value ?? null}
        format={money.exact}
        note="Net revenue a customer, to date"
      />
    </div>
  );
}

function Loyalty({ found: { summary, new_and_returning: months, segments, cohorts }, filters }: Props) {
  if (!summary.customers) {
    return (
      <div className="card">
        <Empty title="No known customers">No order with a customer id matches these filters.</Empty>
      </div>
    );
  }
  return (
    <div className="grid">
      <Card title="New and returning" note="Customers each month" width={6} csv={["kpi_new_and_returning", filters]}>
        <Chart
          description="New and returning customers by month."
          labels={months.map((row) => month(row.month))}
          series={[
            { name: "New", colour: "second", values: months.map((row) => row.new_customers) },
            { name: "Returning", colour: "accent", values: months.map((row) => row.returning_customers) },
          ]}
          format={count}
          axisFormat={shortCount}
        />
      </Card>
      <Card
        title="Segments"
        note="Scored on all of each customer's orders. A count downloads its customers"
        width={6}
        csv={["kpi_rfm", filters]}
      >
        <Segments segments={segments} filters={filters} />
      </Card>
      <Card
        title="Cohort retention"
        note="Of the customers who first ordered in a month, the share who ordered again so many months later"
        width={12}
        csv={["kpi_cohorts", filters]}
      >
        <CohortMap cells={cohorts} />
      </Card>
    </div>
  );
}

export function Customers({ filters }: { filters: Filters }) {
  const lacksIds = useStatus().lacks.includes("customer_ids");
  const limit = useLimit("basket_pairs", "cities");
  // Loyalty shows over months, so those figures go back to the start whatever the first chosen day.
  const fromTheStart = { ...filters, from: undefined };
  const period = useFigures("/api/kpi/customer-insights", { ...filters, limit });
  const history = useFigures("/api/kpi/customer-insights", { ...fromTheStart, limit });
  return (
    <>
      {lacksIds ? (
        <div className="card">
          <Empty title="No sale has a customer's id">
            Customers are known by a CustomerID column, or a till's LoyaltyID.
          </Empty>
        </div>
      ) : (
        <>
          <Loaded from={period}>
            {(found) => <Headlines found={found} ever={history.isOutdated ? undefined : history.data} />}
          </Loaded>
          <h2 className="part">
            Loyalty <span className="detail">All of the history, up to the last chosen day</span>
          </h2>
          <Loaded from={history}>{(found) => <Loyalty found={found} filters={fromTheStart} />}</Loaded>
        </>
      )}
      <h2 className="part">In the chosen days</h2>
      <div className="grid">
        <Card
          title="Bought together"
          note="Lift is how many times likelier than by chance"
          width={7}
          csv={["kpi_basket_pairs", filters]}
        >
          <Loaded from={period}>
            {(found) => (
              <Shortlist of={found} name="basket_pairs">
                {(pairs) => <Pairs pairs={pairs} />}
              </Shortlist>
            )}
          </Loaded>
        </Card>
        <Card
          title="Where customers live"
          note="By the last place that they gave"
          width={5}
          csv={["kpi_customer_cities", filters]}
        >
          <Loaded from={period}>
            {(found) => (
              <Shortlist of={found} name="cities">
                {(cities) => <Homes cities={cities} />}
              </Shortlist>
            )}
          </Loaded>
        </Card>
      </div>
    </>
  );
}
