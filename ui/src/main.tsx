import "@fontsource-variable/inter/wght.css";
import "./styles/theme.css";
import "./styles/shell.css";
import "./styles/controls.css";
import "./styles/cards.css";
import "./styles/tables.css";
import "./styles/figures.css";
import "./styles/graph.css";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { ApiError } from "./api/client";

const queries = new QueryClient({
  defaultOptions: {
    queries: {
      // The server is usually on this machine, so it is there even when the browser says that it is offline.
      networkMode: "always",
      retry: (failures, error) => failures < 1 && !(error instanceof ApiError && error.isRefusal),
    },
    mutations: { networkMode: "always" },
  },
});

const root = document.getElementById("root");
if (!root) throw new Error("index.html has no #root");
createRoot(root).render(
  <StrictMode>
    <QueryClientProvider client={queries}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
