// The tree that is searched, the trace of its search, and how far that has been shown.

import { batch, computed, signal } from "@preact/signals";
import { call } from "../server/call";
import type { Place, Trace, TreeSettings } from "../server/types";
import { game } from "../state/game";
import { place } from "../state/line";
import { messageOf, steady } from "../state/tasks";

export const source = signal<"position" | "typed">("position");
export const typed = signal("[[3, 12, 8], [2, 4, 6], [14, 5, 2]]");
export const settings = signal<TreeSettings>({ depth: null, pruning: "ties", order: "given" });

export const searched = steady((): Place | null => {
  if (source.value === "position") return place.value;
  return { rules: { kind: "tree", text: typed.value }, start: null, moves: [] };
});

export const trace = signal<Trace | null>(null);
export const failure = signal<string | null>(null);
export const busy = signal(false);
/** The index of the step that is shown. */
export const at = signal(0);
/** The nodes whose children are hidden. */
export const folded = signal<ReadonlySet<number>>(new Set());

export const step = computed(() => trace.value?.steps[at.value]);
export const lastStep = computed(() => (trace.value?.steps.length ?? 1) - 1);

let shown = "";
let shownFrom: Place | null = null;

export async function search(stop: AbortSignal): Promise<void> {
  const [from, wanted] = [searched.value, settings.value];
  const question = source.value === "typed" ? { ...wanted, depth: null } : wanted;
  const key = JSON.stringify([from, question]);
  if (!from && !game.value) [trace.value, shown] = [null, ""];
  busy.value = from !== null && key !== shown;
  if (key === shown) failure.value = null;
  if (!from || key === shown) return;
  try {
    const found = await call("tree", { ...from, question }, stop);
    const wasAtEnd = at.value > 0 && at.value === lastStep.value;
    batch(() => {
      [trace.value, failure.value, busy.value, shown] = [found, null, false, key];
      shownFrom = from;
      [at.value, folded.value] = [wasAtEnd ? found.steps.length - 1 : 0, new Set()];
    });
  } catch (error) {
    if (stop.aborted) return;
    [failure.value, busy.value] = [messageOf(error), false];
    // A typed tree outlasts a slip of the keys, but no position gets another's tree.
    if (source.peek() === "position" && from !== shownFrom) [trace.value, shown] = [null, ""];
  }
}

export function stepBy(steps: number): void {
  at.value = Math.max(0, Math.min(at.value + steps, lastStep.value));
}

export function fold(node: number): void {
  const next = new Set(folded.value);
  if (!next.delete(node)) next.add(node);
  folded.value = next;
}

/** The nodes from the root to this one. */
export function ancestry({ nodes }: Trace, node: number): number[] {
  const path = [];
  for (let at: number | null = node; at !== null; at = nodes[at]?.parent ?? null) path.unshift(at);
  return path;
}

/** What is known of a node at some step. */
export interface Progress {
  state: "ahead" | "open" | "settled" | "skipped";
  value: string | null;
  window: [string, string] | null;
  isCut: boolean;
}

export function progressAt({ nodes, steps }: Trace, at: number): Progress[] {
  const all = nodes.map((node): Progress => {
    return { state: "ahead", value: node.leaf ? node.value : null, window: null, isCut: false };
  });
  for (const { event, node, window, value } of steps.slice(0, at + 1)) {
    const isCut = event === "cut" || Boolean(all[node]?.isCut);
    all[node] = { state: event === "settle" ? "settled" : "open", value, window, isCut };
  }
  nodes.forEach(({ parent, pruned }, index) => {
    const [own, above] = [all[index], all[parent ?? -1]];
    if (own && pruned && (above?.isCut || above?.state === "skipped")) own.state = "skipped";
  });
  return all;
}

export function randomTree(moves: number, depth: number): string {
  if (depth === 0) return String(Math.floor(Math.random() * 19) - 9);
  return `[${Array.from({ length: moves }, () => randomTree(moves, depth - 1)).join(", ")}]`;
}
