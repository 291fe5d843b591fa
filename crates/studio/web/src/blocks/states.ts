// From the server's nodes to what Blockly makes blocks of, and new blocks with their examples.

import type { serialization } from "blockly/core";
import type { Fact, Fill, Form, Node, Program, Slot } from "../server/blocks";
import { known } from "./known";
import { suits, type Scope } from "./scope";
import {
  constants,
  formNamed,
  keyOf,
  piecesOf,
  socketsIn,
  table,
  type Build,
  type Socket,
} from "./table";

export type State = serialization.blocks.State;

/** About how many letters fit in a line of a block. */
const LINE = 88;
/** The room that a block's outline or a menu's arrow takes, in letters. */
const RIM = 4;

interface Reading {
  /** The id of the block for a node. */
  id?: (node: number) => string;
  facts?: Fact[];
  /** Names to put in place of others. */
  names?: Map<string, string>;
  /** Whether every name is an example, which gives way to a block that is dropped on it. */
  examples?: boolean;
}

/** The state of each stack of a program. */
export function statesOf({ nodes, stacks }: Program, reading: Reading): State[] {
  const { id, facts, names, examples } = reading;
  const [states, widths] = [[] as State[], [] as number[]];
  const chain = (stack: number[]) =>
    stack.reduceRight<State | undefined>((next, at) => {
      return states[at] && { ...states[at], ...(next && { next: { block: next } }) };
    }, undefined);
  /** Such a value is typed or chosen in its place, and isn't dragged about. */
  const isPlain = (at: number) => {
    const { form = "", remarks = [] } = nodes[at] ?? {};
    const isChosen = examples ?? ["piece", "player"].includes(facts?.[at]?.gives ?? "");
    return remarks.length === 0 && (form === "number" || (form === "name" && isChosen));
  };
  // A node comes after those in it.
  nodes.forEach((node, at) => {
    const { form, parts, blank, brackets, remarks } = node;
    const rows = parts.map((part) => part.map((row) => row.way));
    const [width, breaks] = measure(node, widths);
    const anchors = remarks.map(({ after, own_line }) => ({ after, own_line }));
    const extraState: Build = { rows, breaks, blank, brackets, anchors, kind: facts?.[at]?.gives };
    const state = {
      type: form,
      id: id?.(at),
      extraState,
      fields: {},
      inputs: {},
    } as Required<State>;
    for (const { key, part, row, index, slot } of socketsIn(formNamed(form), rows)) {
      const fill = parts[part]?.[row]?.fills[index] ?? null;
      if (typeof fill === "string")
        state.fields[key] = (slot.slot === "use" && names?.get(fill)) || fill;
      else if (typeof fill === "number")
        state.inputs[key] = { [isPlain(fill) ? "shadow" : "block"]: states[fill] };
      else if (fill) state.inputs[key] = { block: chain(fill) };
    }
    if (remarks[0])
      state.icons = {
        comment: { text: remarks.map((it) => it.text).join("\n"), width: 380, height: 90 },
      };
    [states[at], widths[at]] = [state, width];
  });
  return stacks.flatMap((stack) => chain(stack) ?? []);
}

/** A node's width in letters, and the slots after which it starts a new line to keep that down. */
function measure({ form, parts }: Node, widths: number[]): [number, string[]] {
  const breaks: string[] = [];
  let [widest, line, last] = [0, 0, null as { key: string; at: number } | null];
  const sizeOf = (fill: Fill | undefined) =>
    typeof fill === "number"
      ? (widths[fill] ?? 0)
      : RIM + (constants.get(String(fill))?.phrase ?? String(fill)).length;
  parts.forEach((rows, part) =>
    rows.forEach(({ way, fills }, row) => {
      const { lead = "", joiner = "", ways = [] } = formNamed(form).parts[part] ?? {};
      for (const [piece, index] of piecesOf(`${row ? joiner : lead} ${ways[way]?.phrase}`)) {
        const fill = fills[index];
        if (piece === "\n" || Array.isArray(fill)) {
          [widest, line, last] = [Math.max(widest, line), 0, null];
          continue;
        }
        line += fill === undefined ? piece.length : sizeOf(fill);
        const endsRow = rows.length > 1 && index === fills.length - 1;
        if (typeof fill !== "number" && !endsRow) continue;
        const isWorthIt = last && last.at > LINE / 5 && (endsRow || line - last.at > LINE / 5);
        if (last && line > LINE && isWorthIt) {
          breaks.push(last.key);
          [widest, line] = [Math.max(widest, last.at), line - last.at];
        }
        last = { key: keyOf(part, row, index), at: line };
      }
    }),
  );
  return [RIM + Math.max(widest, line), breaks];
}

/** A ready-made program, with the game's own first piece and player in it. */
export function readyMade(program: Program, scope: Scope): State | undefined {
  const names = new Map([
    ["stone", scope.first("piece") ?? "stone"],
    ["Red", scope.first("player") ?? "Red"],
  ]);
  return statesOf(program, { names, examples: true })[0];
}

function shadowed(state: State): State {
  const inputs = Object.entries(state.inputs ?? {}).map(([key, { block, shadow }]) => {
    return [key, { shadow: block ? shadowed(block) : shadow }] as const;
  });
  return { ...state, inputs: Object.fromEntries(inputs) };
}

function exampleWord(slot: Slot, row: number, scope: Scope): string {
  const firstCell =
    known
      .peek()
      ?.board?.rows.flat()
      .find(([, isHole]) => !isHole)?.[0] ?? "a1";
  switch (slot.slot) {
    case "menu":
      return slot.options[0]?.[1] ?? "";
    case "declare":
      return slot.examples.split(" ")[row] ?? `${slot.examples.split(" ")[0]}${row + 1}`;
    case "use":
      return (
        scope.globals.find((it) => suits(it, slot.of))?.name ??
        { rule: "place", owned: "stone" }[slot.of as string] ??
        "score"
      );
    case "text":
      return slot.example;
    case "cell":
    case "cells":
      return firstCell;
    case "directions":
      return "-1,1 0,1 1,1";
    default:
      return { number: "1", literal: "-" }[slot.slot as string] ?? "";
  }
}

/** Puts a slot's example into a state. */
export function fillIn(state: State, { key, row, slot }: Socket, scope: Scope): void {
  if (slot.slot === "value") {
    const program = table.examples[slot.example];
    const example = program && readyMade(program, scope);
    if (example) state.inputs = { ...state.inputs, [key]: { shadow: shadowed(example) } };
  } else if (slot.slot !== "stack") {
    state.fields = { ...state.fields, [key]: exampleWord(slot, row, scope) };
  }
}

/** A block as the toolbox has it. `counts` overrides how many rows some parts have. */
export function fresh(form: Form, scope: Scope, counts: Record<number, number> = {}): State {
  const rows = form.parts.map(({ usual }, part) => Array<number>(counts[part] ?? usual).fill(0));
  const state: State = { type: form.name, extraState: { rows } satisfies Build };
  socketsIn(form, rows).forEach((socket) => fillIn(state, socket, scope));
  return state;
}
