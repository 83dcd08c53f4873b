/** Starting a sync, and following it or one that someone else started. */
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { getJson, post } from "./client";
import type { Sync } from "./schema";

const PATH = "/api/admin/sync";
const POLL_MS: Partial<Record<Sync["state"] | "lost", number>> = { running: 400, busy: 1000, lost: 3000 };

export function useSync() {
  const queries = useQueryClient();
  const [followed, setFollowed] = useState<number>();
  const { data: latest, error: lost } = useQuery({
    queryKey: [PATH],
    queryFn: () => getJson<Sync>(PATH),
    refetchInterval: ({ state }) => POLL_MS[state.error ? "lost" : (state.data?.state ?? "idle")] ?? 10_000,
  });
  const starting = useMutation({
    mutationFn: () => post<Sync>(PATH),
    onSuccess: async (sync) => {
      // A poll that set out before the sync began would put the old state back.
      await queries.cancelQueries({ queryKey: [PATH] });
      queries.setQueryData([PATH], sync);
      // One with wrong settings may be over before its start is answered.
      setFollowed(sync.sync_id);
    },
  });

  const [id, state] = [latest?.sync_id, latest?.state];
  useEffect(() => {
    if (state === "running") setFollowed(id);
    // All the figures, since a sync that publishes nothing may still have brought in new settings.
    else if (id) void queries.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== PATH });
  }, [id, state, queries]);

  const shown = latest && latest.sync_id === followed ? latest : undefined;
  return {
    shown,
    /** The server stopped answering before the outcome was known. */
    isLost: lost !== null && (shown?.state === "running" || shown?.state === "busy"),
    isRunning: starting.isPending || (state === "running" && !lost),
    error: starting.error,
    start: () => starting.mutate(),
    dismiss: () => {
      setFollowed(undefined);
      starting.reset();
    },
  };
}

export type SyncControl = ReturnType<typeof useSync>;
