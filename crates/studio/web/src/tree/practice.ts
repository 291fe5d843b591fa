// A student's values and cut-offs, and their marks.

import { computed, effect, signal } from "@preact/signals";
import type { Trace } from "../server/types";
import { ancestry, trace } from "./search";

interface Answers {
  values: Record<number, string>;
  /** The nodes whose move has been struck out. */
  cuts: number[];
  marked: boolean;
}

const BLANK: Answers = { values: {}, cuts: [], marked: false };

export const wanted = signal(false);
/** Without the skipped parts, the tree would give the answers away. */
export const practising = computed(() => wanted.value && Boolean(trace.value?.whole));
export const answers = signal(BLANK);

export function clear(): void {
  answers.value = BLANK;
}

effect(() => void (trace.value && clear()));

export function enter(node: number, text: string): void {
  const { values, cuts } = answers.value;
  answers.value = { values: { ...values, [node]: text }, cuts, marked: false };
}

export function strike(node: number): void {
  const { values, cuts } = answers.value;
  const others = cuts.filter((cut) => cut !== node);
  answers.value = { values, cuts: cuts.includes(node) ? others : [...cuts, node], marked: false };
}

/** Whether the student has cut the way to a node. */
export function isStruck(tree: Trace, node: number): boolean {
  return ancestry(tree, node).some((above) => answers.value.cuts.includes(above));
}

function agree(given: string, right: string): boolean {
  const plain = (text: string) =>
    text
      .toLowerCase()
      .replace(/[\s≥≤<>=+]/g, "")
      .replace("−", "-");
  const [one, other] = [plain(given), plain(right)];
  return one === other || (one !== "" && Number(one.replace(",", ".")) === Number(other));
}

export interface Marking {
  /** Right or wrong, by node, where an answer was due or given. */
  values: Map<number, boolean>;
  cuts: Map<number, boolean>;
}

export const marking = computed((): Marking | null => {
  const [tree, { values, cuts, marked }] = [trace.value, answers.value];
  if (!tree || !marked) return null;
  const marks: Marking = { values: new Map(), cuts: new Map() };
  tree.nodes.forEach(({ parent, pruned, leaf, value }, node) => {
    const given = isStruck(tree, node) ? "" : (values[node] ?? "").trim();
    if (!leaf && (!pruned || given)) marks.values.set(node, !pruned && agree(given, value ?? ""));
    // Striking out more of what is skipped anyway is neither right nor wrong.
    const counts = !tree.nodes[parent ?? -1]?.pruned && (pruned || cuts.includes(node));
    if (counts) marks.cuts.set(node, pruned && cuts.includes(node));
  });
  return marks;
});
