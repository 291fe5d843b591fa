// From the cells that a person clicks, one after another, to one of the position's choices.

import { computed, signal } from "@preact/signals";
import type { Choice, Position, Spot } from "../server/types";
import { choose, line, position, stale } from "../state/line";
import { thinking } from "../state/seats";

const begun = signal<{ in: Position | null; cells: number[] }>({ in: null, cells: [] });

/** The cells clicked so far in this position. */
export const picked = computed(() => (begun.value.in === position.value ? begun.value.cells : []));

export const choices = computed(() => (thinking.value ? [] : (position.value?.choices ?? [])));

function after(cells: number[]): Choice[] {
  return choices.value.filter((choice) => cells.every((cell, at) => choice.cells[at] === cell));
}

/** The cells that may be clicked next, each with a choice that it leads to. */
export const targets = computed(() => {
  const next = (choice: Choice) => choice.cells.slice(picked.value.length, picked.value.length + 1);
  return new Map(after(picked.value).flatMap((it) => next(it).map((cell) => [cell, it] as const)));
});

/** The choices that no further cell tells apart. */
export const offered = computed(() => {
  return after(picked.value).filter((choice) => choice.cells.length === picked.value.length);
});

/** The cell whose piece is in hand. */
export const held = computed(() => {
  return picked.value.length === 1 ? picked.value[0] : (position.value?.held ?? undefined);
});

export function take(choice: Choice): void {
  choose(position.value?.choices.indexOf(choice) ?? -1);
}

/** Whether a click on the cell would only pick up its piece. */
export function lifts(cell: number): boolean {
  if (cell === held.value || (picked.value.length > 0 && targets.value.has(cell))) return false;
  const found = after([cell]);
  return found.length > 0 && found.every((choice) => choice.cells.length > 1);
}

export function pick(cell: number): void {
  if (stale.value) return;
  const isRestart = !targets.value.has(cell) && cell !== picked.value[0] && lifts(cell);
  const cells = targets.value.has(cell) ? [...picked.value, cell] : isRestart ? [cell] : [];
  const [only, other] = after(cells);
  if (cells.length > 0 && only?.cells.length === cells.length && !other) take(only);
  else begun.value = { in: position.value, cells };
}

export function cancel(): void {
  if (picked.value.length > 0) begun.value = { in: null, cells: [] };
  else if (line.value.steps.length > 0) line.value = { ...line.value, steps: [] };
}

/** Where pieces drop, any cell of a column stands for the one that they would land on. */
export function meant(cell: number): number {
  const picture = position.value?.picture;
  if (!picture?.drops || targets.value.has(cell)) return cell;
  const column = (cell: number) => picture.spots[cell]?.centre[0];
  return [...targets.value.keys()].find((target) => column(target) === column(cell)) ?? cell;
}

/** The nearest cell in a direction, which straying from the line counts against. */
export function neighbour(spots: Spot[], from: number, [dx, dy]: [number, number]): number {
  const [x, y] = spots[from]?.centre ?? [0, 0];
  const costs = spots.map(({ centre }) => {
    const [across, down] = [centre[0] - x, centre[1] - y];
    const ahead = across * dx + down * dy;
    return ahead > 1 ? ahead + 1.5 * Math.abs(across * dy - down * dx) : Infinity;
  });
  const least = Math.min(...costs);
  return least < Infinity ? costs.indexOf(least) : from;
}
