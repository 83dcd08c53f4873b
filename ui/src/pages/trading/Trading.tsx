import { useMutation } from "@tanstack/react-query";
import { downloadPack } from "../../api/client";
import { useFigures } from "../../api/figures";
import type { Trading as Answer, TradingSpan } from "../../api/schema";
import { Icon } from "../../components/Icon";
import { Segmented } from "../../components/Segmented";
import { Segments } from "../../components/Segments";
import { Empty, Loaded } from "../../components/States";
import { span as inWords } from "../../format";
import { setParameters, useAddress } from "../../state/address";
import { type Filters, SEGMENT_NAMES } from "../../state/filters";
import { StoreGaps } from "../commercial/StoreGaps";
import { Breakdown } from "./Breakdown";
import { DeadStock, OrderList } from "./Buying";
import { Headlines, Spans, Weeks } from "./Headlines";
import { Products } from "./Products";
import { WhyItMoved } from "./WhyItMoved";

const SPANS = [
  ["week", "Week"],
  ["month", "Month to date"],
  ["year", "Year to date"],
] as const;

type Asked = Filters & { week?: string };

function Pack({ asked }: { asked: Asked }) {
  const download = useMutation({ mutationFn: () => downloadPack(asked) });
  return (
    <>
      <button type="button" aria-busy={download.isPending} onClick={() => download.isPending || download.mutate()}>
        <Icon name="download" />
        Excel pack
      </button>
      {download.error && (
        <p className="bad" role="alert">
          The download failed. {download.error.message}
        </p>
      )}
    </>
  );
}

function WeekChoice({ answer: { weeks, chosen } }: { answer: Answer }) {
  return (
    <select
      aria-label="Fiscal week"
      className="week"
      value={chosen?.label}
      onChange={(event) => setParameters({ week: event.target.value })}
    >
      {weeks.map((week) => (
        <option key={week.label} value={week.label}>
          {week.label}: {inWords(week)}
          {!week.is_whole && " so far"}
        </option>
      ))}
    </select>
  );
}

function Figures({ now, asked }: { now: TradingSpan; asked: Asked }) {
  const { week: _, ...segment } = asked;
  const filters = { ...segment, from: now.first_day, to: now.last_day };
  return (
    <>
      <Headlines now={now} />
      <StoreGaps filters={filters} />
      <div className="grid">
        <Weeks asked={asked} />
        <WhyItMoved filters={filters} now={now} />
        <Spans asked={asked} titles={Object.fromEntries(SPANS)} />
        <Breakdown filters={filters} hasBudget={now.budget !== null} />
        <Products filters={filters} blanks={now.blanks} />
        <OrderList segment={segment} />
        <DeadStock segment={segment} />
      </div>
    </>
  );
}

export function Trading({ filters: { from: _, to: __, ...segment } }: { filters: Filters }) {
  const query = useAddress().searchParams;
  const asked = { ...segment, week: query.get("week") || undefined };
  const span = SPANS.find(([name]) => name === query.get("span"))?.[0] ?? "week";
  const trading = useFigures("/api/trading", { ...asked, span });
  return (
    <>
      <search className="filters" aria-label="Filters">
        <Segmented label="Period" options={SPANS} value={span} onChange={(span) => setParameters({ span })} />
        {trading.data?.chosen && <WeekChoice answer={trading.data} />}
        {trading.data?.chosen && <Pack asked={asked} />}
        <Segments filters={segment} resets={["week", "span", "level", ...SEGMENT_NAMES]} />
      </search>
      <Loaded from={trading}>
        {({ figures }) => {
          if (figures) return <Figures now={figures} asked={asked} />;
          return (
            <div className="card">
              <Empty title="No sales yet">This page needs a feed of sales.</Empty>
            </div>
          );
        }}
      </Loaded>
    </>
  );
}
