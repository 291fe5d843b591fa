// What a reload brings back. Each tab remembers its own, and a new tab gets the latest of any.

import { batch, effect } from "@preact/signals";
import { call, token } from "../server/call";
import type { Launch, Rules, Saved } from "../server/types";
import { game, language, rules } from "./game";
import { line, turned, type Line } from "./line";
import { openBundled, openRules, openSaved, origin, showRecord } from "./open";
import { seats, type Seat } from "./seats";
import { recall, remember } from "./storage";
import { tell } from "./tasks";
import { addressed, view } from "./view";
import { draft, file, isLaunched, rescue } from "./work";

const KEY = "plyground-session-1";

interface Session {
  token: string;
  origin: string | null;
  rules: Rules;
  /** The last rules that worked, if they are other ones. */
  good: Rules | null;
  file: Saved | null;
  draft: string | null;
  line: Line;
  seats: [Seat, Seat];
  turned: boolean;
}

async function resume(old: Session): Promise<void> {
  const about = old.good && (await call("game", { rules: old.good }).catch(() => null));
  batch(() => {
    game.value = about && old.good && { ...about, rules: old.good };
    [origin.value, rules.value, file.value] = [old.origin, old.rules, old.file];
    [draft.value, line.value, seats.value] = [old.draft, old.line, old.seats];
    turned.value = old.turned;
  });
}

async function openLaunch(launch: Launch): Promise<void> {
  await (launch.record ? showRecord(launch.record, null) : openRules(launch.rules, launch.saved));
  origin.value = launch.key;
  const works = await call("game", { rules: launch.rules }).catch(() => false);
  // The user may have picked a view meanwhile.
  if (addressed()) return;
  view.value = works ? launch.view : "rules";
  history.replaceState(null, "", `#${view.value}`);
}

async function openLatest(): Promise<void> {
  const { own, bundled } = await call("gallery", {});
  if (own[0]) await openSaved(await call("read-work", { id: own[0].id }));
  else if (bundled[0]) await openBundled(bundled[0].id);
}

/** Whether a session is about what this run of the server was asked to open. */
function suits(old: Session, launch: Launch | null): boolean {
  if (old.token === token) return true;
  if (!launch) return old.rules.kind !== "launched" && !(old.file && isLaunched(old.file.id));
  return old.origin === launch.key && unsavedIn(old) !== null;
}

function unsavedIn({ draft, file }: Session): string | null {
  return draft === file?.text ? null : draft;
}

/** Saves a session's edits. If it can't, they must stay open. */
async function putAway(old: Session): Promise<boolean> {
  const text = unsavedIn(old);
  try {
    if (text !== null) await rescue(old.file, old.file?.name ?? "game", text);
    return true;
  } catch {
    tell("Your last changes can't be saved, so they are still open.");
    return false;
  }
}

export async function begin(): Promise<void> {
  const [start, old] = [await call("start", {}), recall<Session>(KEY)];
  if (old && suits(old, start.launch)) {
    await resume(old);
    if (start.launch && !addressed()) view.value = start.launch.view;
  } else if (old && !(await putAway(old))) await resume(old);
  else await (start.launch ? openLaunch(start.launch) : openLatest());
  language.value = start.language;
  effect(() => {
    if (!rules.value) return;
    remember(KEY, {
      token,
      origin: origin.value,
      rules: rules.value,
      good: game.value?.rules === rules.value ? null : (game.value?.rules ?? null),
      file: file.value,
      draft: draft.value,
      line: line.value,
      seats: seats.value,
      turned: turned.value,
    } satisfies Session);
  });
}
