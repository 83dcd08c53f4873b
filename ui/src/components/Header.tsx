import { useStatus } from "../api/figures";
import type { SyncControl } from "../api/sync";
import { ago, instant } from "../format";
import logo from "../logo.svg";
import { PAGES, type Page } from "../pages";
import { follow, useAddress } from "../state/address";
import { useNow } from "../state/hooks";
import { chooseTheme, useTheme } from "../state/theme";
import { Icon } from "./Icon";

// A nightly run that is a little late is no cause for alarm.
const STALE_AFTER_MS = 36 * 3_600_000;

function Freshness() {
  const { published_at, run_id } = useStatus();
  const now = useNow();
  if (!published_at) return null;
  const isStale = now - Date.parse(published_at) > STALE_AFTER_MS;
  return (
    <time className="freshness" dateTime={published_at} title={`Run ${run_id}, published ${instant(published_at)}`}>
      <span className={`dot ${isStale ? "warn" : "good"}`} />
      <span>
        <span className="wide-only">Updated </span>
        {ago(published_at, now)}
      </span>
    </time>
  );
}

export function Header({ page, sync }: { page: Page; sync: SyncControl }) {
  const { search } = useAddress();
  const other = useTheme() === "dark" ? "light" : "dark";
  return (
    <header className="top">
      <div className="top-row">
        <span className="brand">
          <img src={logo} alt="" width={28} height={28} />
          <span className="wide-only">Retail Lake</span>
        </span>
        <nav aria-label="Pages">
          {PAGES.map(({ path, title }) => (
            <a key={path} href={path + search} aria-current={path === page.path ? "page" : undefined} onClick={follow}>
              {title}
            </a>
          ))}
        </nav>
        <div className="actions">
          <Freshness />
          <button
            type="button"
            className="square"
            aria-label={`Use the ${other} theme`}
            onClick={() => chooseTheme(other)}
          >
            <Icon name={other === "dark" ? "moon" : "sun"} />
          </button>
          <button type="button" className={`primary ${sync.isRunning ? "working" : ""}`} onClick={sync.start}>
            <Icon name="sync" />
            {sync.isRunning ? "Syncing…" : "Sync Data"}
          </button>
        </div>
      </div>
    </header>
  );
}
