import { useEffect } from "react";
import { ApiError } from "./api/client";
import { StatusContext, useStatus, useStatusQuery } from "./api/figures";
import { useSync } from "./api/sync";
import { Definitions } from "./components/Definitions";
import { FilterBar } from "./components/FilterBar";
import { Header } from "./components/Header";
import { Remedy } from "./components/Remedy";
import { Banner, Boundary, Empty, Failure } from "./components/States";
import { SyncPanel } from "./components/SyncPanel";
import { TokenForm } from "./components/TokenForm";
import { day, plural } from "./format";
import { pageAt } from "./pages";
import { UnreadFiles } from "./pages/lineage/Unread";
import { follow, useAddress } from "./state/address";
import { choiceIn, problemWith } from "./state/filters";

export function App() {
  const { data, error, refetch } = useStatusQuery();
  if (error instanceof ApiError && error.status === 401) return <TokenForm onEntered={refetch} />;
  if (!data) {
    return (
      <main className="alone">
        {error ? <Failure error={error} retry={refetch} /> : <p role="status">Opening the lake…</p>}
      </main>
    );
  }
  return (
    <StatusContext value={data}>
      <Boundary>
        <Dashboard lost={error} />
      </Boundary>
    </StatusContext>
  );
}

function Dashboard({ lost }: { lost: Error | null }) {
  const status = useStatus();
  const sync = useSync();
  const address = useAddress();
  const page = pageAt(address.pathname);
  const choice = choiceIn(address.searchParams, status.today);
  const hasDays = !page.isUnfiltered && !page.hasOwnFilters;
  useEffect(() => {
    document.title = `${page.title} · Retail Lake`;
  }, [page]);

  return (
    <>
      <a className="skip" href="#page">
        Skip to the figures
      </a>
      <Header page={page} sync={sync} />
      <main id="page" tabIndex={-1}>
        {lost && <Banner title="These figures may be out of date.">{lost.message}</Banner>}
        {status.last_error && (
          <Banner title="The latest run failed, and published nothing.">
            <Remedy text={status.last_error} />
          </Banner>
        )}
        {status.unread_total > 0 && status.run_id !== null && page.path !== "/lineage" && (
          <Banner title={`${plural(status.unread_total, "file")} in landing went unread, in whole or in part.`} isMild>
            <a href="/lineage" onClick={follow}>
              See which, and why
            </a>
          </Banner>
        )}
        <div className="page-head">
          <h1>{page.title}</h1>
          <p>
            {page.summary}
            {status.today && !page.isUnfiltered && ` The data runs to ${day(status.today)}.`}
          </p>
        </div>
        {status.run_id === null ? (
          <div className="grid">
            <div className="card span-12">
              <Empty title="Nothing has been published yet">
                Put your exports in the landing folders and press Sync Data, or run <code>retail-lake run</code>.
              </Empty>
            </div>
            <UnreadFiles />
          </div>
        ) : (
          <>
            <Boundary>{hasDays && <FilterBar choice={choice} />}</Boundary>
            <Boundary>
              {(!hasDays || !problemWith(choice.filters.from, choice.filters.to)) && (
                <page.Body filters={choice.filters} />
              )}
            </Boundary>
            {page.definitions && <Definitions terms={page.definitions} />}
          </>
        )}
      </main>
      <SyncPanel sync={sync} />
    </>
  );
}
