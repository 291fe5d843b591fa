// Who plays each side, and the computer's turns.

import { batch, computed, signal } from "@preact/signals";
import { call, pause } from "../server/call";
import type { Level } from "../server/types";
import { cutTo, isLatest, line, NO_MOVES, place, play, position, stale } from "./line";
import { watch } from "./tasks";
import { view } from "./view";

export type Seat = "person" | Level;

export const SEATS: Record<Seat, string> = {
  person: "Person",
  random: "Computer: random",
  beginner: "Computer: beginner",
  casual: "Computer: casual",
  strong: "Computer: strong",
  master: "Computer: master",
};

/** Long enough to see the move before. */
const SHORTEST_TURN = 350;

export const seats = signal<[Seat, Seat]>(["person", "strong"]);
export const paused = signal(false);

/** The level of the computer, if the position is one in which it would move. */
export const due = computed((): Level | null => {
  const now = position.value;
  const seat = now && !now.result && !now.fault ? seats.value[now.mover] : "person";
  return seat === "person" ? null : seat;
});

export const thinking = computed(() => {
  const isWatched = view.value !== "gallery" && view.value !== "tree";
  return isLatest.value && isWatched && !paused.value ? due.value : null;
});

watch(async (stop) => {
  const [level, from] = [thinking.value, place.value];
  if (!level || !from || stale.value) return;
  try {
    const thought = call("think", { ...from, question: { level } }, stop);
    const [{ move }] = await Promise.all([thought, pause(SHORTEST_TURN, stop)]);
    stop.throwIfAborted();
    if (move !== null) play(move);
  } catch (error) {
    if (stop.aborted) return;
    // Pausing stops this task, which would hide the failure.
    setTimeout(() => (paused.value = true));
    throw error;
  }
});

export function playOn(): void {
  batch(() => {
    cutTo(position.value?.at ?? 0);
    paused.value = false;
  });
}

export function restart(): void {
  batch(() => {
    line.value = NO_MOVES;
    paused.value = false;
  });
}

/** Takes back a begun move, or else the last move of a person and all since. */
export function undo(): void {
  const now = position.value;
  if (!now) return;
  if (now.steps.length > 0) return void (line.value = { ...line.value, steps: [] });
  const before = now.played.slice(0, Math.min(now.at, line.value.at));
  const own = before.findLastIndex((move) => seats.value[move.mover] === "person");
  batch(() => {
    cutTo(own >= 0 ? own : Math.max(before.length - 1, 0));
    paused.value = own < 0;
  });
}
