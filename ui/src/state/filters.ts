/** From the address to the API's filters. A range ends on the data's last day, so it moves on as data arrives. */

export const RANGES = {
  "7d": { label: "7 days", days: 7 },
  "30d": { label: "30 days", days: 30 },
  "90d": { label: "90 days", days: 90 },
  "1y": { label: "Year", days: 365 },
  all: { label: "All", days: undefined },
} as const;
export const SEGMENT_NAMES = ["channel", "region", "store", "country", "category"] as const;
export const FILTER_NAMES = ["range", "from", "to", ...SEGMENT_NAMES] as const;

export type Range = keyof typeof RANGES;
export type Filters = Partial<Record<"from" | "to" | (typeof SEGMENT_NAMES)[number], string>>;
/** With no `range`, the days were chosen by hand. */
export type Choice = { range?: Range; filters: Filters };

const USUAL_RANGE = "30d";
const DAY_MS = 86_400_000;

export const addDays = (day: string, days: number) =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
export const daysFrom = (first: string, last: string) => (Date.parse(last) - Date.parse(first)) / DAY_MS + 1;

const isRange = (name: string): name is Range => Object.hasOwn(RANGES, name);

export function choiceIn(query: URLSearchParams, today: string | null): Choice {
  const given = (name: string) => query.get(name) || undefined;
  const segment = Object.fromEntries(SEGMENT_NAMES.map((name) => [name, given(name)]));
  // The last day is always sent, so that the figures are those of the days shown. Stock may move after the last sale.
  const to = given("to") ?? today ?? undefined;
  if (given("from") || given("to")) return { filters: { from: given("from"), to, ...segment } };
  const named = given("range");
  const range = named && isRange(named) ? named : USUAL_RANGE;
  const { days } = RANGES[range];
  return { range, filters: { from: days && today ? addDays(today, 1 - days) : undefined, to, ...segment } };
}

const isDay = (text: string) =>
  /^(19|20)\d\d-\d\d-\d\d$/.test(text) && Date.parse(text) > -Infinity && addDays(text, 0) === text;

export function problemWith(from?: string, to?: string): string | undefined {
  if (from !== undefined && !isDay(from)) return "From is not a date.";
  if (to !== undefined && !isDay(to)) return "To is not a date.";
  return from && to && from > to ? "From is after To." : undefined;
}
