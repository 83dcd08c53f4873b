import { useFigures } from "../../api/figures";
import type { Lineage as Found } from "../../api/schema";
import { Card } from "../../components/Card";
import { Select } from "../../components/Select";
import { Stat } from "../../components/Stat";
import { Loaded } from "../../components/States";
import { count, finePercent, plural } from "../../format";
import { setParameters, useAddress } from "../../state/address";
import { Bridge } from "./Bridge";
import { Checks } from "./Checks";
import { ClosedMonths } from "./ClosedMonths";
import { chosenIn } from "./choice";
import { Funnel } from "./Funnel";
import { Graph } from "./Graph";
import { Feeds, Loads, Runs } from "./History";
import { Reasons, RejectedRows } from "./Rejects";
import { UnreadFiles } from "./Unread";

function Figures({ found }: { found: Found }) {
  const { feed, month, reason } = chosenIn(useAddress().searchParams);
  const ofWhat = feed ? `${feed} only` : "all feeds";
  const { summary } = found;
  const ofFeed = <Row extends { feed: string }>(rows: Row[]) => rows.filter((row) => !feed || row.feed === feed);
  const remedy = found.rejects.find((row) => row.reason === reason)?.remedy;
  const share = (rows: number) => `${finePercent(summary.landing ? rows / summary.landing : null)} of what landed`;
  return (
    <>
      <div className="stats">
        <Stat
          label="Rows landed"
          value={summary.landing}
          format={count}
          note={`From ${plural(found.feeds.length, "feed")}`}
        />
        <Stat label="In gold" value={summary.gold} format={count} note={share(summary.gold)} />
        <Stat label="Duplicates" value={summary.duplicates} format={count} note={share(summary.duplicates)} />
        <Stat label="Rejected" value={summary.rejected} format={count} note={share(summary.rejected)} />
      </div>
      <search className="filters" aria-label="Filters">
        <div className="selects">
          <Select
            label="Feed"
            all="All feeds"
            options={found.feeds.map((row) => row.feed)}
            value={feed}
            onChange={(feed) => setParameters({ feed, reason: "" })}
          />
        </div>
        {(feed || month || reason) && (
          <button type="button" className="quiet" onClick={() => setParameters({ feed: "", month: "", reason: "" })}>
            Reset
          </button>
        )}
      </search>
      <div className="grid">
        <UnreadFiles />
        <Checks checks={found.checks} />
        <Card
          title="From landing to gold"
          note={`Each figure is counted in its own table; ${ofWhat}`}
          width={7}
          csv={["pipeline_rows", { feed }]}
        >
          <Funnel counts={feed ? ofFeed(found.feeds)[0] : summary} duplicates={ofFeed(found.duplicates)} />
        </Card>
        <Card title="Feeds" note="And when each last had new rows" width={5} csv={["pipeline_freshness", {}]}>
          <Feeds feeds={found.feeds} />
        </Card>
        <Bridge feed={feed} month={month} />
        <ClosedMonths />
        <Card
          title="Why rows were rejected"
          note={`A row may have several reasons. Choose one to see its rows; ${ofWhat}`}
          width={12}
          csv={["pipeline_rejects", { feed }]}
        >
          <Reasons reasons={ofFeed(found.rejects)} chosen={reason} />
        </Card>
        {summary.rejected > 0 && <RejectedRows key={`${feed} ${reason}`} feed={feed} reason={reason} remedy={remedy} />}
        <Card title="Rows loaded" note={`By day of loading, in UTC; ${ofWhat}`} width={5}>
          <Loads loads={ofFeed(found.freshness)} />
        </Card>
        <Card title="Recent runs" width={7}>
          <Runs runs={found.runs} />
        </Card>
        <Graph />
      </div>
    </>
  );
}

export function Lineage() {
  const lineage = useFigures("/api/kpi/lineage-stats");
  return <Loaded from={lineage}>{(found) => <Figures found={found} />}</Loaded>;
}
