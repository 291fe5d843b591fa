// The open game: the rules that are wanted, and the last of them that worked.

import { batch, signal } from "@preact/signals";
import { call, Failure } from "../server/call";
import type { About, Language, Rules } from "../server/types";
import { watch } from "./tasks";

export interface Game extends About {
  rules: Rules;
}

export const language = signal<Language | null>(null);
export const rules = signal<Rules | null>(null);
export const game = signal<Game | null>(null);
/** Why some wanted rules didn't become the game. */
export const refusal = signal<{ rules: Rules; failure: Failure } | null>(null);

watch(async (stop) => {
  const wanted = rules.value;
  if (!wanted) return;
  try {
    const about = await call("game", { rules: wanted }, stop);
    batch(() => {
      game.value = { ...about, rules: wanted };
      refusal.value = null;
    });
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    refusal.value = { rules: wanted, failure };
  }
});

/** For files that are made from the game. */
export function stem(): string {
  const open = rules.value;
  return open && "name" in open ? open.name.replace(/\.(game|sgs)$/i, "") : "game";
}
