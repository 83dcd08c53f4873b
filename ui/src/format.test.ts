import { expect, test } from "vitest";
import { ago, change, count, moneyIn, NONE } from "./format";

const digits = (text: string) => text.replace(/\D/g, "");

test("an unknown figure is a dash, and nothing is 0", () => {
  expect([count(null), moneyIn("GBP").exact(undefined), count(0), count(-0)]).toEqual([NONE, NONE, "0", "0"]);
});

test("an amount in what is no currency is a plain number", () => {
  expect(["£", "Euro", ""].map((currency) => moneyIn(currency).exact(12))).toEqual(
    Array(3).fill(expect.stringMatching(/^12.00$/)),
  );
});

test("a change is a share of what was before", () => {
  expect(change(150, 200)?.sign).toBe(-1);
  expect(digits(change(150, 200)?.text ?? "")).toBe("250");
});

test("a share changes by points", () => {
  expect(change(0.5, 0.4, true)?.text).toMatch(/^10.0 pts$/);
});

test("there is no change from nothing, from a loss or from an unknown", () => {
  expect([change(5, 0), change(5, -10), change(5, null), change(null, 5)]).toEqual(Array(4).fill(undefined));
});

test("a change too small to show has no direction", () => {
  expect(change(100_001, 100_000)?.sign).toBe(0);
});

test("an age is in the largest unit that suits", () => {
  const after = (minutes: number) => ago("2026-01-01T00:00:00Z", Date.UTC(2026, 0, 1, 0, minutes));
  expect([-1, 59, 60, 2880].map(after)).toEqual(["just now", "59 min ago", "1 hour ago", "2 days ago"]);
});
