// What the routes take and give. `src/cli/studio` is the other side.

import type { Lit, Program, Spotlight, Survey, Table } from "./blocks";

export type Options = Record<string, string>;

export type Rules =
  | { kind: "bundled"; name: string; options: Options }
  | { kind: "text"; name: string; text: string; options: Options }
  | { kind: "tree"; text: string }
  | { kind: "launched" };

/** Lines and columns count from 1, and columns and lengths are in characters. */
export interface Problem {
  line: number | null;
  column: number | null;
  length?: number;
  message: string;
  help?: string;
  moves?: string[];
}

export interface Findings {
  problems: Problem[];
  warnings: Problem[];
}

export interface GameOption {
  name: string;
  value: string;
  range: [string, string] | null;
}

export interface About {
  title: string;
  about: string;
  players: [string, string];
  options: GameOption[];
  warnings: Problem[];
  formats: string[];
  text: string | null;
}

export type Point = [number, number];

export type Mark =
  | { text: string; at: Point; size: number; fill: string }
  | { path: string; fill: string | null; stroke: [string, number] | null; opacity: number };

/** A cell. Everywhere else a cell is its index in `spots`. */
export interface Spot {
  name: string;
  holds: string;
  centre: Point;
  outline: string;
  under: Mark[];
  figure: number | null;
  over: Mark[];
}

export interface Picture {
  size: Point;
  ground: Mark[];
  spots: Spot[];
  figures: Mark[][];
  emblems: [Mark[], Mark[]];
  drops: boolean;
  /** Each has one value, or one for each player. */
  facts: { name: string; values: string[] }[];
}

export type Side = 0 | 1;

/** A move, or a step of one, and the cells that a person clicks for it. */
export interface Choice {
  text: string;
  label: string;
  cells: number[];
  figure: number | null;
  ends: boolean;
}

export interface Position {
  /** The moves asked for, as far as they are legal. */
  played: { text: string; mover: Side }[];
  at: number;
  mover: Side;
  last: number[];
  result: string | null;
  choices: Choice[];
  /** Whether there are more choices than these. */
  cut: boolean;
  steps: number[];
  /** The text of the steps so far. */
  begun: string;
  held: number | null;
  fault: Problem | null;
  picture: Picture;
}

export interface Place {
  rules: Rules;
  start: string | null;
  moves: string[];
}

export type Level = "random" | "beginner" | "casual" | "strong" | "master";

export interface Candidate {
  text: string;
  cells: number[];
  value: string;
  brief: string;
  line: string[];
}

export interface Analysis {
  value: string;
  /** The first player's, from 0 to 1. */
  chances: number;
  depth: number | null;
  nodes: number;
  playouts: number;
  moves: Candidate[];
}

export interface TreeSettings {
  depth: number | null;
  pruning: "ties" | "strict" | "off";
  order: "given" | "reversed" | "best" | "worst";
}

export interface TreeNode {
  parent: number | null;
  text: string;
  label: string;
  name: string | null;
  mover: Side;
  pruned: boolean;
  leaf: boolean;
  value: string | null;
  bound: string;
  best: boolean;
}

export interface TreeStep {
  event: "cut" | "settle" | "work";
  node: number;
  window: [string, string];
  value: string | null;
  sentence: string;
}

export interface Trace {
  players: [string, string];
  /** Whether it is a tree of numbers, which has no boards. */
  numbers: boolean;
  depth: number | null;
  summary: string;
  visited: number;
  leaves: number;
  cutoffs: number;
  minimax: number | null;
  /** Whether the skipped parts are there too. */
  whole: boolean;
  /** A parent comes before its children. */
  nodes: TreeNode[];
  steps: TreeStep[];
}

export interface Card {
  id: string;
  title: string;
  about: string;
  picture: Picture | null;
}

export interface Saved {
  id: string;
  name: string;
  text: string;
  version: string;
}

export interface Upload {
  name: string;
  base64: string;
}

export interface GameRecord extends Place {
  players: [string, string];
  notes: string[];
  games: number;
  number: number;
}

export interface Word {
  name: string;
  usage: string;
  meaning: string;
}

export interface Language {
  declarations: string[];
  reserved: string[];
  builtins: Word[];
  hints: Word[];
  lookWords: string[];
  template: string;
}

export interface Launch {
  key: string;
  rules: Rules;
  saved: Saved | null;
  record: GameRecord | null;
  /** Where it is shown first, if it has no mistakes. */
  view: "play" | "tree";
}

export interface PlaytestProgress {
  doing: string;
  games: number;
}

type At<Question> = Place & { question: Question };

/** For each route, the request, the answer and what it reports meanwhile. */
export interface Routes {
  start: [object, { launch: Launch | null; language: Language }, never];
  gallery: [object, { bundled: Card[]; own: Card[] }, never];
  game: [{ rules: Rules }, About, never];
  position: [At<{ at: number; steps: number[]; turned: boolean }>, Position, never];
  think: [At<{ level: Level }>, { move: string | null }, never];
  analyse: [At<{ milliseconds: number; rank: number }>, Analysis, Analysis];
  tree: [At<TreeSettings>, Trace, never];
  "write-record": [At<{ format: string; players: string[] }>, { text: string }, never];
  "read-record": [{ file: Upload; number: number; rules: Rules | null }, GameRecord, never];
  decode: [Upload, { text: string }, never];
  format: [{ text: string }, { text: string }, never];
  plugin: [{ rules: Rules }, { ending: string; base64: string }, never];
  "block-table": [object, Table, never];
  "read-blocks": [{ text: string }, Survey & { program: Program }, never];
  "write-blocks": [Program, Survey & { text: string }, never];
  light: [At<Spotlight>, Lit, never];
  trial: [{ rules: Rules }, Findings, never];
  playtest: [{ rules: Rules; seconds: number }, { html: string }, PlaytestProgress];
  "read-work": [{ id: string }, Saved, never];
  "save-work": [
    { over: [string, string] | null; name: string; text: string },
    { conflict: boolean; saved: Saved },
    never,
  ];
  "remove-work": [{ id: string }, { to: string }, never];
}
