import { expect, test } from "vitest";
import { chosenIn } from "./choice";

test("a month is its first day, however it was written, and what is no month stays as it is", () => {
  const months = ["2025-09", "2025-09-01", "2025-09-14", "soon", ""];
  const read = months.map((month) => chosenIn(new URLSearchParams({ month })).month);
  expect(read).toEqual(["2025-09-01", "2025-09-01", "2025-09-01", "soon", undefined]);
});
