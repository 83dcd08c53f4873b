/** Numbers and dates in the reader's own locale. A figure that is not known is a dash, never 0. */

type Maybe = number | null | undefined;
export const NONE = "–";

function numbers(options: Intl.NumberFormatOptions) {
  const { format } = new Intl.NumberFormat(undefined, { signDisplay: "negative", ...options });
  return (value: Maybe) => (value == null ? NONE : format(value));
}

const places = (digits: number) => ({ minimumFractionDigits: digits, maximumFractionDigits: digits });

export const count = numbers({ maximumFractionDigits: 0 });
export const quantity = numbers({ maximumFractionDigits: 2 });
export const shortCount = numbers({ notation: "compact", maximumSignificantDigits: 3 });
export const decimal = numbers(places(1));
export const wholePercent = numbers({ style: "percent" });
export const signedPercent = numbers({ style: "percent", signDisplay: "exceptZero" });
export const growth = numbers({ style: "percent", signDisplay: "exceptZero", ...places(1) });
export const finePercent = numbers({ style: "percent", ...places(2) });
export const percent = numbers({ style: "percent", ...places(1) });
export const times = (value: Maybe) => (value == null ? NONE : `${decimal(value)}×`);
export const days = (value: Maybe) => (value == null ? NONE : `${decimal(value)} days`);
export const plural = (value: number, noun: string) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** In an older lake a rejected row's currency is whatever its file said, and `Intl` throws on all but three letters. */
export const isCurrencyCode = (text: string) => /^[A-Za-z]{3}$/.test(text);

export function moneyIn(currency: string) {
  const isCode = isCurrencyCode(currency);
  const options = isCode ? ({ style: "currency", currency, currencyDisplay: "narrowSymbol" } as const) : {};
  const whole = numbers({ ...options, ...places(0) });
  const short = numbers({ ...options, notation: "compact", maximumSignificantDigits: 4 });
  return {
    exact: numbers(isCode ? options : places(2)),
    whole,
    short,
    signed: numbers({ ...options, ...places(0), signDisplay: "exceptZero" }),
    /** As many digits as a card has room for. */
    headline: (value: Maybe) => (Math.abs(value ?? 0) < 1e7 ? whole : short)(value),
  };
}

// A day is the shop's own, so the reader's time zone must not move it.
const calendar = (options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat(undefined, { ...options, timeZone: "UTC" });
const asDate = (text: string) => new Date(text.slice(0, 10));

function dates(options: Intl.DateTimeFormatOptions) {
  const { format } = calendar(options);
  return (text: string) => format(asDate(text));
}

export const day = dates({ dateStyle: "medium" });
export const weekday = dates({ weekday: "short", day: "numeric", month: "short", year: "numeric" });
export const shortDay = dates({ day: "numeric", month: "short" });
export const month = dates({ month: "short", year: "numeric" });
export const span = ({ first_day, last_day }: { first_day: string; last_day: string }) =>
  calendar({ dateStyle: "medium" }).formatRange(asDate(first_day), asDate(last_day));

export const instant = (at: string) =>
  new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function ago(at: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(at)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return `${minutes < 48 * 60 ? plural(Math.floor(minutes / 60), "hour") : plural(Math.floor(minutes / 1440), "day")} ago`;
}

/** `negative_quantity` as "Negative quantity". */
export const words = (name: string) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
// Not an object, which would have an answer for `constructor` too.
const CHANNELS = new Map(Object.entries({ web: "Web shop", pos: "Tills" }));
export const channelName = (channel: string) => CHANNELS.get(channel) ?? channel;

/** The change as a share of what was before, or for a figure that is itself a share, in points. */
export function change(now: Maybe, before: Maybe, isShare = false): { sign: number; text: string } | undefined {
  if (now == null || before == null || (!isShare && before <= 0)) return undefined;
  const size = isShare ? now - before : now / before - 1;
  const text = isShare ? `${decimal(Math.abs(size) * 100)} pts` : percent(Math.abs(size));
  return { sign: Math.abs(size) < 0.0005 ? 0 : Math.sign(size), text };
}
