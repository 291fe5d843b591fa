// Blocks as the routes take and give them. `crates/blocks` is the other side, and says more.

export type Kind =
  | "int"
  | "bool"
  | "cell"
  | "cells"
  | "dir"
  | "dirs"
  | "piece"
  | "player"
  | "list"
  | "range"
  | "text"
  | "nothing";

export type Shape = "declaration" | "step" | "value";

export type Role =
  "player" | "piece" | "option" | "variable" | "definition" | "rule" | "member" | "local";

export type Usage = "value" | "owned" | "per_cell" | "variable" | "call" | "procedure" | "rule";

export type Slot =
  | { slot: "value"; takes: Kind[]; example: string; inner: boolean; target: boolean }
  | { slot: "stack"; of: Shape }
  | { slot: "menu"; options: [string, string][] }
  | { slot: "declare"; role: Role; examples: string }
  | { slot: "use"; of: Usage }
  | { slot: "text"; example: string }
  | { slot: "directions"; facing: boolean }
  | { slot: "number" | "literal" | "note" | "cell" | "cells" | "raw" };

export interface Way {
  phrase: string;
  label: string;
  slots: Slot[];
}

export interface Part {
  least: number;
  many: boolean;
  usual: number;
  lead: string;
  joiner: string;
  ways: Way[];
}

export interface Form {
  name: string;
  category: string;
  shape: Shape;
  gives: Kind | null;
  tip: string;
  parts: Part[];
  offered: boolean;
}

export interface Constant {
  name: string;
  phrase: string;
  gives: Kind;
  category: string;
  tip: string;
}

export interface Table {
  forms: Form[];
  constants: Constant[];
  groups: { title: string; program: Program }[];
  examples: Record<string, Program>;
}

/** A word, a value or an empty slot, or a stack. Blocks are indexes into `nodes`. */
export type Fill = string | number | null | number[];

export interface Remark {
  text: string;
  after: number | null;
  own_line: boolean;
}

export interface Node {
  form: string;
  parts: { way: number; fills: Fill[] }[][];
  blank: boolean;
  brackets: number;
  remarks: Remark[];
}

export interface Program {
  nodes: Node[];
  stacks: number[][];
}

/** `from` and `to` are a line and a column. */
export interface Fact {
  span: [number, number];
  from: [number, number];
  to: [number, number];
  gives: Kind | null;
  declares: (Kind | null)[];
}

export interface Grid {
  hex: boolean;
  flipped: boolean;
  /** From row 1, each cell's name and whether it is a hole. */
  rows: [string, boolean][][];
}

export interface Survey {
  /** For each node. */
  facts: Fact[];
  board: Grid | null;
}

export type Spotlight = { blocks: Program } | { span: [number, number] };

export interface Case {
  label: string;
  given: string[];
  cells: string[];
}

export interface Lit {
  cases: Case[];
  why: string | null;
}
