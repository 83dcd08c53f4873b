import type { ComponentType } from "react";
import type { Filters } from "../state/filters";
import { Commercial } from "./commercial/Commercial";
import { Customers } from "./customers/Customers";
import { COMMERCIAL, CUSTOMERS, OPERATIONS, TRADING } from "./definitions";
import { Lineage } from "./lineage/Lineage";
import { Operations } from "./operations/Operations";
import { Trading } from "./trading/Trading";

export type Page = {
  path: string;
  title: string;
  summary: string;
  /** Another address that leads to it. */
  alias?: string;
  isUnfiltered?: boolean;
  /** It goes by weeks, and not by the filter bar's days. */
  hasOwnFilters?: boolean;
  definitions?: Record<string, string>;
  Body: ComponentType<{ filters: Filters }>;
};

const HOME: Page = {
  path: "/",
  title: "Commercial",
  summary: "What sold, where, and at what margin.",
  alias: "/commercial",
  definitions: COMMERCIAL,
  Body: Commercial,
};

export const PAGES: Page[] = [
  HOME,
  {
    path: "/trading",
    title: "Trading",
    summary: "The week against last year and budget, and what to order.",
    hasOwnFilters: true,
    definitions: TRADING,
    Body: Trading,
  },
  {
    path: "/operations",
    title: "Operations",
    summary: "Stock, deliveries and seasons.",
    definitions: OPERATIONS,
    Body: Operations,
  },
  {
    path: "/customers",
    title: "Customer",
    summary: "Who buys, and who comes back.",
    alias: "/customer",
    definitions: CUSTOMERS,
    Body: Customers,
  },
  {
    path: "/lineage",
    title: "Lineage",
    summary: "What became of every row that landed.",
    isUnfiltered: true,
    Body: Lineage,
  },
];

const NO_PAGE: Page = {
  path: "",
  title: "No such page",
  summary: "Choose one from the top.",
  isUnfiltered: true,
  Body: () => null,
};

export const pageAt = (path: string) => PAGES.find((page) => path === page.path || path === page.alias) ?? NO_PAGE;
