// What the computer says of the position: a hint, live analysis, and the value after each move.

import { computed, signal } from "@preact/signals";
import { call } from "../server/call";
import type { Analysis, Candidate, Place } from "../server/types";
import { place, position, whole } from "../state/line";
import { thinking } from "../state/seats";
import { steady, watch } from "../state/tasks";
import { view, visible } from "../state/view";

/** Milliseconds of search for each. */
const [LIVE, HINT, GLANCE] = [30_000, 800, 150];
const RANKED = 6;

export const analysing = signal(false);
export const hintWanted = signal<Place | null>(null);

const isLive = computed(() => analysing.value && view.value === "play" && visible.value);
const isOver = computed(() => Boolean(position.value?.result ?? position.value?.fault));
const found = signal<{ of: Place; analysis: Analysis } | null>(null);
const hinted = signal<{ of: Place; move: Candidate | undefined } | null>(null);

export const analysis = computed(() => {
  return analysing.value && found.value?.of === place.value ? found.value.analysis : null;
});
export const hint = computed(() => {
  return hinted.value?.of === place.value ? (hinted.value.move ?? null) : null;
});

/** The moves to draw on the board. */
export const candidates = computed(() => {
  if (position.value?.steps.length) return [];
  return analysis.value?.moves ?? (hint.value ? [{ ...hint.value, brief: "" }] : []);
});

/** The first player's chances in the positions of one game, by the moves that lead to them. */
const setting = steady(() => [whole.value?.rules, whole.value?.start]);
const known = computed(() => ({ of: setting.value, chances: new Map<string, number>() }));
const learnt = signal(0);

function learn({ moves }: Place, { chances }: Analysis): void {
  known.value.chances.set(moves.join("\n"), chances);
  learnt.value++;
}

/** The first player's chances at the start and after each move, where they are known. */
export const curve = computed(() => {
  const [moves, chances] = [whole.value?.moves ?? [], known.value.chances];
  void learnt.value;
  return [...moves, ""].map((_, at) => chances.get(moves.slice(0, at).join("\n")));
});

watch(async (stop) => {
  const of = place.value;
  if (!of || !isLive.value || isOver.value || thinking.value) return;
  const take = (analysis: Analysis) => {
    found.value = { of, analysis };
    learn(of, analysis);
  };
  take(
    await call("analyse", { ...of, question: { milliseconds: LIVE, rank: RANKED } }, stop, take),
  );
});

watch(async (stop) => {
  const line = whole.value;
  if (!line || !isLive.value) return;
  for (let at; (at = curve.peek().indexOf(undefined)) >= 0;) {
    const of = { ...line, moves: line.moves.slice(0, at) };
    learn(of, await call("analyse", { ...of, question: { milliseconds: GLANCE, rank: 0 } }, stop));
  }
});

watch(async (stop) => {
  const of = hintWanted.value;
  if (!of || of !== place.value) return;
  const { moves } = await call(
    "analyse",
    { ...of, question: { milliseconds: HINT, rank: 1 } },
    stop,
  );
  hinted.value = { of, move: moves[0] };
});
