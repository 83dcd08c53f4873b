import { expect, test } from "vitest";
import { choiceIn, problemWith } from "./filters";

const choice = (query: string, today: string | null = "2024-03-05") => choiceIn(new URLSearchParams(query), today);

test("a range ends on the data's last day, and counts a leap day", () => {
  expect(choice("range=7d")).toEqual({ range: "7d", filters: { from: "2024-02-28", to: "2024-03-05" } });
});

test("no range, or one that is not known, is 30 days", () => {
  for (const query of ["", "range=constructor"]) expect(choice(query).filters.from).toBe("2024-02-05");
});

test("chosen days beat a range", () => {
  expect(choice("range=7d&to=2024-01-31&country=France")).toEqual({ filters: { to: "2024-01-31", country: "France" } });
});

test("all days, or a lake with none, set no first day", () => {
  expect([choice("range=all").filters, choice("range=7d", null).filters]).toEqual([{ to: "2024-03-05" }, {}]);
});

test("a day that the calendar lacks, or days out of order, are a problem", () => {
  const days = ["2024-11-31", "0202-11-01", "2024-13-01", "", "2024-12-02", "2024-02-29"];
  expect(days.map((day) => problemWith(day, "2024-12-01")?.slice(8))).toEqual([
    ...Array(4).fill("not a date."),
    "after To.",
    undefined,
  ]);
});
