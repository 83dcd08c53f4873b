/** The filters of Lineage, which are in the address. */

export type Chosen = { feed?: string; month?: string; reason?: string };

/** A month goes by its first day, as in the bridge's rows, whether it was written 2025-09 or 2025-09-14. */
export function chosenIn(query: URLSearchParams): Chosen {
  const given = (name: string) => query.get(name) || undefined;
  const month = given("month")?.replace(/^(\d{4}-\d\d)(-\d\d)?$/, "$1-01");
  return { feed: given("feed"), month, reason: given("reason") };
}

export const isMonth = (text: string) => /^\d{4}-(0[1-9]|1[0-2])-01$/.test(text);
