import type { ReactNode } from "react";

export type Column<Row> = {
  title: string;
  cell: (row: Row) => ReactNode;
  /** Columns are numbers unless they say so. */
  isText?: boolean;
  /** On a phone it goes under the first cell, if it is plain text. */
  isMinor?: boolean;
  /** What goes there, for a cell that is not. */
  asText?: (row: Row) => string;
};

type Props<Row> = { rows: readonly Row[]; columns: Column<Row>[]; keyOf: (row: Row, index: number) => string | number };

const classOf = ({ isText, isMinor }: Column<never>) => `${isText ? "" : "number"} ${isMinor ? "minor" : ""}`;

export function Table<Row>({ rows, columns, keyOf }: Props<Row>) {
  const minorOf = (row: Row) =>
    columns
      .map(({ title, cell, isMinor, asText = cell }) => [title, isMinor && asText(row)])
      .flatMap(([title, text]) => (typeof text === "string" ? `${title}: ${text}` : []))
      .join("\n") || undefined;
  return (
    <div className="scroller">
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.title} scope="col" className={classOf(column)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf(row, index)}>
              {columns.map((column, place) => (
                <td key={column.title} className={classOf(column)} data-more={place ? undefined : minorOf(row)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A name, and beside it something that tells it from others of that name. */
export function Named({ name, detail }: { name: string; detail?: string | null }) {
  return (
    <>
      {name} {detail && <span className="detail">{detail}</span>}
    </>
  );
}
