// Going from one game to another.

import { batch, signal } from "@preact/signals";
import { call } from "../server/call";
import type { GameRecord, Options, Rules, Saved, Upload } from "../server/types";
import { game, refusal, rules, stem } from "./game";
import { line, NO_MOVES, setLine, turned } from "./line";
import { paused, seats } from "./seats";
import { tell } from "./tasks";
import { show, type View } from "./view";
import { conflict, draft, file, inTurn, rescue, saveFailure, unsaved } from "./work";

/** The command line's GAME, while the open game is that or an edit of it. */
export const origin = signal<string | null>(null);
/** The record that the moves came from. */
export const record = signal<(GameRecord & { file: Upload | null }) | null>(null);

export function openRules(next: Rules, saved: Saved | null = null): Promise<void> {
  return inTurn(async () => {
    if (unsaved.value) await rescue(file.value, stem(), draft.value ?? "");
    batch(() => {
      for (const it of [game, refusal, draft, conflict, saveFailure, origin, record])
        it.value = null;
      [rules.value, file.value, turned.value, paused.value] = [next, saved, false, false];
      setLine(NO_MOVES);
    });
  });
}

export function openSaved(saved: Saved): Promise<void> {
  return openRules({ kind: "text", name: saved.name, text: saved.text, options: {} }, saved);
}

export function openBundled(name: string): Promise<void> {
  return openRules({ kind: "bundled", name, options: {} });
}

export async function create(name: string, text: string, editor: View = "rules"): Promise<void> {
  await openSaved((await call("save-work", { over: null, name, text })).saved);
  show(editor);
}

export async function showRecord(read: GameRecord, from: Upload | null): Promise<void> {
  const [open, theirs] = [rules.value, read.rules];
  if (open?.kind === "text" && theirs.kind === "text" && open.text === theirs.text) {
    rules.value = { ...open, options: theirs.options };
  } else await openRules(theirs);
  batch(() => {
    setLine({ start: read.start, moves: read.moves, at: read.moves.length, steps: [] });
    [record.value, seats.value] = [{ ...read, file: from }, ["person", "person"]];
  });
  if (read.notes.length > 0) tell(read.notes.join(" "));
}

export async function openRecord(from: Upload, number: number): Promise<void> {
  const request = { file: from, number, rules: game.value?.rules ?? null };
  await showRecord(await call("read-record", request), from);
}

/** Opens rules, a script, a tree or a record, as the ending of its name says. */
export async function openFile(upload: Upload): Promise<void> {
  if (/\.(game|sgs)$/i.test(upload.name)) {
    return create(upload.name.replace(/\.\w+$/, ""), (await call("decode", upload)).text);
  }
  const isTree = /\.efg$/i.test(upload.name);
  if (isTree) await openRules({ kind: "tree", text: (await call("decode", upload)).text });
  else await openRecord(upload, 1);
  show(isTree ? "tree" : "play");
}

/** Starts a new game with other options, unless the rules refuse them. */
export async function setOptions(changed: Options): Promise<void> {
  const old = game.value?.rules;
  if (!old || !("options" in old)) return;
  const next = { ...old, options: { ...old.options, ...changed } };
  const about = await call("game", { rules: next });
  if (rules.value !== old) return;
  batch(() => {
    [rules.value, game.value, line.value] = [next, { ...about, rules: next }, NO_MOVES];
  });
}
