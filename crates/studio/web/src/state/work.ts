// The rule text that is being edited, and the file that it is saved to.

import { batch, computed, signal } from "@preact/signals";
import { call, pause } from "../server/call";
import type { Saved } from "../server/types";
import { game, rules, stem } from "./game";
import { line } from "./line";
import { messageOf, tell, watch } from "./tasks";
import { visible } from "./view";

/** Milliseconds from the last key to each, and between looks at the file. */
const [BUILD_AFTER, SAVE_AFTER, LOOK_EVERY] = [120, 400, 1500];

/** The file as the text last agreed with it. A bundled game has none until it is edited. */
export const file = signal<Saved | null>(null);
/** The text, once it has been edited. */
export const draft = signal<string | null>(null);
/** The file as somebody else changed it, while there were edits here too. */
export const conflict = signal<Saved | null>(null);
export const saveFailure = signal<string | null>(null);

export const text = computed(() => {
  return (
    draft.value ?? (rules.value?.kind === "text" ? rules.value.text : game.value?.text) ?? null
  );
});
export const unsaved = computed(() => draft.value !== null && draft.value !== file.value?.text);

export function isLaunched(id: string): boolean {
  return id.startsWith("/");
}

// The text now says what the options are, so those chosen before are dropped.
watch(async (stop) => {
  const text = draft.value;
  await pause(BUILD_AFTER, stop);
  const old = rules.value;
  if (text === null || (old?.kind === "text" && old.text === text)) return;
  batch(() => {
    rules.value = { kind: "text", name: file.value?.name ?? stem(), text, options: {} };
    if (line.value.steps.length > 0) line.value = { ...line.value, steps: [] };
  });
});

let queue: Promise<unknown> = Promise.resolve();

/** Each use of the file waits for the one before, whose version it needs. */
export function inTurn(work: () => Promise<void>): Promise<void> {
  const done = queue.then(work);
  queue = done.catch(() => null);
  return done;
}

async function write(old: Saved | null, name: string, text: string) {
  return call("save-work", { over: old && [old.id, old.version], name, text });
}

export function save(): Promise<void> {
  return inTurn(async () => {
    if (!unsaved.value || conflict.value) return;
    try {
      const answer = await write(file.value, stem(), draft.value ?? "");
      (answer.conflict ? conflict : file).value = answer.saved;
      saveFailure.value = null;
    } catch (error) {
      saveFailure.value = messageOf(error);
    }
  });
}

/** Saves text that is about to be put away: in its file if it can, and otherwise as a new game. */
export async function rescue(old: Saved | null, name: string, text: string): Promise<void> {
  const answer = await write(old, name, text).catch(() => null);
  const { saved } = answer && !answer.conflict ? answer : await write(null, name, text);
  if (saved.id !== old?.id) tell(`Your changes are kept among your games, as ${saved.name}.`);
}

function adopt(saved: Saved): void {
  batch(() => {
    [file.value, draft.value, conflict.value] = [saved, saved.text, null];
  });
}

/** Gives up changes that can't be saved, so that another game can be opened. */
export function discard(): void {
  batch(() => {
    [draft.value, saveFailure.value] = [file.value?.text ?? null, null];
  });
}

/** Ends a conflict. The text that isn't chosen for the file is kept as a game of its own. */
export function settle(keep: "mine" | "theirs"): Promise<void> {
  return inTurn(async () => {
    const [theirs, mine] = [conflict.value, draft.value ?? ""];
    if (!theirs) return;
    const { saved } = await write(null, stem(), keep === "mine" ? theirs.text : mine);
    tell(`The other version is kept among your games, as ${saved.name}.`);
    if (keep === "theirs") adopt(theirs);
    else batch(() => void ([file.value, conflict.value] = [theirs, null]));
  });
}

async function takeOutsideChanges(): Promise<void> {
  const old = file.value;
  if (!old || unsaved.value) return;
  const now = await call("read-work", { id: old.id }).catch(() => old);
  if (now.version !== old.version && file.value === old && !unsaved.value) adopt(now);
}

watch(async (stop) => {
  if (draft.value === null || !unsaved.value || conflict.value) return;
  for (let wait = SAVE_AFTER; ; wait = LOOK_EVERY) {
    await pause(wait, stop);
    await save();
  }
});

watch(async (stop) => {
  if (!visible.value || !file.value) return;
  for (;;) {
    await inTurn(takeOutsideChanges);
    await pause(LOOK_EVERY, stop);
  }
});
