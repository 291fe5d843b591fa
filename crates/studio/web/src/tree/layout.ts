import { hierarchy, tree } from "d3-hierarchy";
import type { Point, Trace } from "../server/types";

export const ROW = 96;
export const HEIGHT = 32;

export interface Layout {
  /** The nodes that aren't folded away, each before its children. */
  places: Map<number, Point>;
  children: number[][];
  /** Of one node. */
  width: number;
  rows: number;
  box: { x: number; y: number; width: number; height: number };
}

export function layOut({ nodes }: Trace, folded: ReadonlySet<number>): Layout {
  const children = nodes.map((): number[] => []);
  nodes.forEach(({ parent }, node) => children[parent ?? -1]?.push(node));
  const longest = (texts: string[]) => Math.max(0, ...texts.map((text) => text.length));
  const width = Math.max(36, 12 + 9 * longest(nodes.map((it) => it.bound + (it.value ?? ""))));
  const gap = Math.max(width + 6, 8 + 7 * Math.min(longest(nodes.map((it) => it.label)), 14));
  const root = hierarchy(0, (node) => (folded.has(node) ? [] : children[node]));
  const spread = tree<number>()
    .nodeSize([gap, ROW])
    .separation((a, b) => (a.parent === b.parent ? 1 : 1.3));
  const places = new Map<number, Point>();
  spread(root).eachBefore(({ data, x, y }) => places.set(data, [x, y]));
  const xs = [...places.values()].map(([x]) => x);
  const [left, right] = [Math.min(...xs) - width / 2 - 90, Math.max(...xs) + width / 2 + 70];
  const box = { x: left, y: -50, width: right - left, height: root.height * ROW + 100 };
  return { places, children, width, rows: root.height + 1, box };
}
