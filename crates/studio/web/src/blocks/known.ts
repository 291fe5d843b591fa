// What the server last said of the blocks.

import { signal } from "@preact/signals";
import type { Fact, Grid } from "../server/blocks";

export interface Known {
  /** The text that the blocks stand for. */
  text: string;
  /** By the id of a block. */
  facts: Map<string, Fact>;
  board: Grid | null;
}

export const known = signal<Known | null>(null);
