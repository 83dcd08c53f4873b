/** Where the graph's tables and arrows go, and which of them lead to or from one table. */
import { Graph, layout } from "@dagrejs/dagre";
import type { GraphTable } from "../../api/schema";

type Point = { x: number; y: number };

const HEIGHT = 30;

/** Level at each point, so that arrows leave and arrive sideways. */
function curveThrough([first, ...rest]: [Point, ...Point[]]) {
  let last = first;
  const curves = rest.map((next) => {
    const [middle, from] = [(last.x + next.x) / 2, last.y];
    last = next;
    return `C${middle},${from} ${middle},${next.y} ${next.x},${next.y}`;
  });
  return `M${first.x},${first.y} ${curves.join(" ")}`;
}

export function laidOut(tables: GraphTable[]) {
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 14, edgesep: 6, ranksep: 70, marginx: 4, marginy: 4 });
  // By place, since a user's table may be called `constructor`.
  const id = (name: string) => String(tables.findIndex((table) => table.name === name));
  const links = tables.flatMap(({ name, reads }) => reads.map((from) => ({ from, to: name })));
  const widest = 40 + 7.5 * Math.max(...tables.map(({ name }) => name.length));
  for (const { name } of tables) graph.setNode(id(name), { width: widest, height: HEIGHT });
  for (const { from, to } of links) graph.setEdge(id(from), id(to), {});
  layout(graph);

  const box = (name: string) => {
    const { x = 0, y = 0, width, height } = graph.node(id(name));
    return { left: x - width / 2, top: y - height / 2, width, height };
  };
  const arrows = links.map(({ from, to }) => {
    const [start, end] = [box(from), box(to)];
    // Every other point is in a column of tables, where the arrow must keep clear of them.
    const between = (graph.edge(id(from), id(to)).points as Point[]).slice(1, -1).filter((_, place) => place % 2);
    const passes = between.flatMap(({ x, y }) => [-0.5, 0.5].map((side) => ({ x: x + side * widest, y })));
    const ends = { x: end.left, y: end.top + HEIGHT / 2 };
    return {
      from,
      to,
      path: curveThrough([{ x: start.left + start.width, y: start.top + HEIGHT / 2 }, ...passes, ends]),
    };
  });
  const { width, height } = graph.graph();
  return { size: { width, height }, boxes: tables.map((table) => ({ table, place: box(table.name) })), arrows };
}

export const readersOf = (tables: GraphTable[], name: string) =>
  tables.filter((table) => table.reads.includes(name)).map((table) => table.name);

/** The table with all that it is made from, and the table with all that is made from it. */
export function traced(tables: GraphTable[], name: string) {
  const reached = (next: (from: string) => string[]) => {
    const found = new Set([name]);
    for (const one of found) for (const other of next(one)) found.add(other);
    return found;
  };
  return [
    reached((from) => tables.find((table) => table.name === from)?.reads ?? []),
    reached((from) => readersOf(tables, from)),
  ];
}
