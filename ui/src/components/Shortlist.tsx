/** The top of a ranking, which says how long the whole is. Those that are opened out are named in the address. */
import type { ReactNode } from "react";
import { count } from "../format";
import { setParameters, useAddress } from "../state/address";

const [USUAL, MOST] = [8, 1000];

const useOpened = () => useAddress().searchParams.get("all")?.split(",") ?? [];

/** The `limit` to ask for, of an answer that has these lists. */
export function useLimit(...names: string[]) {
  return useOpened().some((name) => names.includes(name)) ? MOST : USUAL;
}

type Lists<Name extends string> = Record<Name, unknown[]> & { totals: Record<string, number> };
type Props<Name extends string, Found extends Lists<Name>> = {
  of: Found;
  name: Name;
  children: (rows: Found[Name]) => ReactNode;
};

export function Shortlist<Name extends string, Found extends Lists<Name>>({ of, name, children }: Props<Name, Found>) {
  const opened = useOpened();
  const [isOpen, total] = [opened.includes(name), of.totals[name] ?? 0];
  const rows = of[name].slice(0, isOpen ? MOST : USUAL) as Found[Name];
  const toggled = isOpen ? opened.filter((other) => other !== name) : [...opened, name];
  return (
    <>
      {children(rows)}
      {total > USUAL && (
        <p className="footnote">
          {count(rows.length)} of {count(total)}.{isOpen && total > MOST && " The CSV has all."}{" "}
          <button type="button" className="link" onClick={() => setParameters({ all: toggled.join() })}>
            {isOpen ? "Show fewer" : total > MOST ? "Show more" : "Show all"}
          </button>
        </p>
      )}
    </>
  );
}
