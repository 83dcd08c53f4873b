/** The address is the dashboard's state, so any view can be bookmarked, shared or gone back to. */
import { type MouseEvent, useMemo, useSyncExternalStore } from "react";

function subscribe(listener: () => void) {
  addEventListener("popstate", listener);
  return () => removeEventListener("popstate", listener);
}

export function useAddress(): URL {
  const href = useSyncExternalStore(subscribe, () => location.href);
  return useMemo(() => new URL(href), [href]);
}

export function go(address: string | URL, isSameStep = false) {
  history[isSameStep ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** An empty value takes a parameter away. */
export function setParameters(changes: Record<string, string | undefined>, isSameStep = false) {
  const address = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  if (address.href !== location.href) go(address, isSameStep);
}

/** A click on a link to one of our pages. */
export function follow(event: MouseEvent<HTMLAnchorElement>) {
  if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(event.currentTarget.href);
  scrollTo(0, 0);
}
