/** The figures of the published run, fetched again whenever another is published. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { ApiError, getJson, type Parameters } from "./client";
import type { paths, Status } from "./schema";

const POLL_MS = 3000;

type Answer<Path extends keyof paths> = paths[Path]["get"] extends {
  responses: { 200: { content: { "application/json": infer Body } } };
}
  ? Body
  : never;

export type Loading<Data> = {
  data: Data | undefined;
  error: Error | null;
  refetch: () => unknown;
  /** The figures on show answer an earlier choice of filters. */
  isOutdated: boolean;
};

export const StatusContext = createContext<Status | null>(null);

export function useStatusQuery() {
  return useQuery({
    queryKey: ["status"],
    queryFn: () => getJson<Status>("/api/status"),
    refetchInterval: ({ state }) => (state.error instanceof ApiError && state.error.isRefusal ? false : POLL_MS),
  });
}

export function useStatus(): Status {
  const status = use(StatusContext);
  if (!status) throw new Error("useStatus needs a StatusContext");
  return status;
}

export function useFigures<Path extends keyof paths>(path: Path, parameters: Parameters = {}): Loading<Answer<Path>> {
  const { published_at, last_error } = useStatus();
  const asked = JSON.stringify(parameters);
  const { data, error, refetch } = useQuery({
    queryKey: [path, asked, published_at, last_error],
    queryFn: async () => ({ asked, answer: await getJson<Answer<Path>>(path, parameters) }),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 60_000,
    refetchInterval: ({ state }) => (state.error instanceof ApiError && !state.error.isRefusal ? POLL_MS : false),
  });
  return { data: data?.answer, error, refetch, isOutdated: data !== undefined && data.asked !== asked };
}
