// The server's table of forms, and where a block keeps each part of its form.

import type { Block } from "blockly/core";
import type { Form, Kind, Remark, Slot } from "../server/blocks";
import { call } from "../server/call";

export const table = await call("block-table", {});
export const constants = new Map(table.constants.map((it) => [it.name, it]));
const forms = new Map(table.forms.map((it) => [it.name, it]));

/** The drawers of the toolbox, in order. White text reads well on each colour. */
export const COLOURS: Record<string, string> = {
  Game: "#3b66c4",
  Moves: "#7f52cf",
  Endings: "#c8403c",
  Control: "#a86a00",
  Questions: "#2f8641",
  Cells: "#137fa8",
  Directions: "#0f8578",
  Lines: "#4f6bed",
  Numbers: "#66801c",
  Names: "#cb5a12",
  Looks: "#bd459e",
  Hints: "#8a6a4f",
  Notes: "#6c7583",
};

export function formNamed(name: string): Form {
  const form = forms.get(name);
  if (!form) throw new Error(`There is no block “${name}”.`);
  return form;
}

/** A block's type is the name of its form. */
export function formOf(block: Block): Form {
  return formNamed(block.type);
}

/** What a block holds besides its slots. It never changes shape: another block takes its place. */
export interface Build {
  /** For each part, the way of each row. */
  rows: number[][];
  /** The slots after which a long block goes on in a new line. */
  breaks?: string[];
  /** The type that its outline shows. */
  kind?: Kind | null;
  blank?: boolean;
  brackets?: number;
  /** Where each line of its comment stands in the text. */
  anchors?: Omit<Remark, "text">[];
}

export const builds = new WeakMap<Block, Build>();

export function buildOf(block: Block): Build {
  return builds.get(block) ?? { rows: [] };
}

/** A slot of a block. Its key is the name of its field or input. */
export interface Socket<S extends Slot = Slot> {
  key: string;
  part: number;
  row: number;
  index: number;
  slot: S;
}

export function keyOf(part: number, row: number, index: number): string {
  return `${part}.${row}.${index}`;
}

export function socketsIn(form: Form, rows: number[][]): Socket[] {
  return rows.flatMap((ways, part) =>
    ways.flatMap((way, row) =>
      (form.parts[part]?.ways[way]?.slots ?? []).map((slot, index) => {
        return { key: keyOf(part, row, index), part, row, index, slot };
      }),
    ),
  );
}

type Only<Sort> = Socket<Extract<Slot, { slot: Sort }>>;

/** The block's slots of one sort. */
export function sockets<Sort extends Slot["slot"]>(block: Block, sort: Sort): Only<Sort>[] {
  const all = socketsIn(formOf(block), buildOf(block).rows);
  return all.filter((it): it is Only<Sort> => it.slot.slot === sort);
}

export function wordIn(block: Block, key: string): string {
  return String(block.getFieldValue(key) ?? "");
}

/** The block and those under it. */
export function stackFrom(first: Block | null): Block[] {
  const stack = [];
  for (let block = first; block; block = block.getNextBlock()) stack.push(block);
  return stack;
}

/** A row's phrase in pieces: words, line ends, and each slot's mark with the slot's index. */
export function piecesOf(phrase: string): [text: string, index: number][] {
  return phrase.split(/(%\d|\n)/).map((it) => [it, Number(/^%(\d)$/.exec(it)?.[1]) - 1]);
}
