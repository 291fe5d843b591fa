import type { Point, Position } from "../server/types";

/** Slides the piece of the last move to its cell, if `now` is one move on from `before`. */
export function slide(board: Element, before: Position, now: Position): void {
  const isNext = now.at === before.at + 1 && before.steps.length === 0;
  if (!isNext || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const { spots, drops } = now.picture;
  const from = now.last[0] ?? -1;
  const figure = before.picture.spots[from]?.figure ?? null;
  const same = now.last.findLastIndex((cell) => spots[cell]?.figure === figure);
  const cells = figure === null || same < 1 ? now.last : now.last.slice(0, same + 1);
  const way = cells.flatMap((cell): Point[] => (spots[cell] ? [spots[cell].centre] : []));
  const [x, y] = way.at(-1) ?? [0, 0];
  if (drops && way.length === 1) way.unshift([x, 0]);
  else if (figure === null || way.length < 2) return;
  const frames = way.map((point) => ({ translate: `${point[0] - x}px ${point[1] - y}px` }));
  const piece = board.querySelector(`[data-piece="${cells.at(-1)}"]`);
  piece?.animate(frames, { duration: Math.min(100 * way.length, 600), easing: "ease-in-out" });
}
