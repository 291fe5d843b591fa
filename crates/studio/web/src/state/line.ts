// The moves of the open game, and the position that is shown.

import { batch, computed, signal } from "@preact/signals";
import { call } from "../server/call";
import type { Place, Position, Routes } from "../server/types";
import { game } from "./game";
import { steady, watch } from "./tasks";

export interface Line {
  start: string | null;
  /** An edit of the rules may make some illegal. They stay, in case it is undone. */
  moves: string[];
  at: number;
  steps: number[];
}

export const NO_MOVES: Line = { start: null, moves: [], at: 0, steps: [] };

export const line = signal(NO_MOVES);
export const turned = signal(false);

const request = computed((): Routes["position"][0] | null => {
  const { start, moves, at, steps } = line.value;
  const question = { at, steps, turned: turned.value };
  return game.value && { rules: game.value.rules, start, moves, question };
});
const answer = signal<{ to: Routes["position"][0]; position: Position } | null>(null);

watch(async (stop) => {
  const to = request.value;
  answer.value = to && { to, position: await call("position", to, stop) };
});

export const position = computed(() => answer.value?.position ?? null);

/** Whether the position is about to be replaced. */
export const stale = computed(() => answer.value?.to !== request.value);

/** Whether no move follows the position, not even one that the rules refuse for now. */
export const isLatest = computed(() => answer.value?.position.at === answer.value?.to.moves.length);

/** The whole legal line. */
export const whole = steady((): Place | null => {
  if (!answer.value) return null;
  const { to, position } = answer.value;
  return { rules: to.rules, start: to.start, moves: position.played.map((move) => move.text) };
});

/** The line up to the position that is shown. */
export const place = steady((): Place | null => {
  return whole.value && { ...whole.value, moves: whole.value.moves.slice(0, position.value?.at) };
});

/** Makes a move in the position that is shown, and drops any that followed. */
export function play(text: string): void {
  const moves = [...(place.value?.moves ?? []), text];
  line.value = { ...line.value, moves, at: moves.length, steps: [] };
}

export async function playTyped(text: string): Promise<void> {
  const from = place.value;
  if (!from) return;
  const moves = [...from.moves, text];
  const question = { at: moves.length, steps: [], turned: false };
  const move = (await call("position", { ...from, moves, question })).played[from.moves.length];
  if (!move) throw new Error(`“${text}” is no legal move here.`);
  if (place.value === from) play(move.text);
}

/** Takes one of the position's choices, by its index. */
export function choose(index: number): void {
  const [now, choice] = [position.value, position.value?.choices[index]];
  if (!now || !choice || stale.value) return;
  if (choice.ends) play(now.begun + choice.text);
  else line.value = { ...line.value, steps: [...now.steps, index] };
}

export function goTo(at: number): void {
  const length = whole.value?.moves.length ?? 0;
  line.value = { ...line.value, at: Math.max(0, Math.min(at, length)), steps: [] };
}

export function goBy(moves: number): void {
  goTo(Math.min(line.value.at, whole.value?.moves.length ?? 0) + moves);
}

/** Keeps only the first moves. */
export function cutTo(at: number): void {
  line.value = { ...line.value, moves: line.value.moves.slice(0, at), at, steps: [] };
}

export function setLine(next: Line): void {
  batch(() => {
    line.value = next;
    answer.value = null;
  });
}
