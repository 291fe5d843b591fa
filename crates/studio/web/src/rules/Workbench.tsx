// What goes round an editor of rules: the file, the mistakes, and the game to try them in.

import { computed, useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Table } from "../board/Table";
import { Banner } from "../parts/Banner";
import { Button } from "../parts/Button";
import { download } from "../parts/files";
import { Prose } from "../parts/Prose";
import { GameButtons, Seats } from "../play/Seats";
import { call } from "../server/call";
import type { Problem, Rules } from "../server/types";
import { game, refusal, stem } from "../state/game";
import { line, NO_MOVES } from "../state/line";
import { paused } from "../state/seats";
import { attempt, useWatch } from "../state/tasks";
import { conflict, discard, file, save, saveFailure, settle, text, unsaved } from "../state/work";
import { findings, tryOut, type Finding } from "./findings";
import { Playtest } from "./Playtest";

interface Props {
  tools: ComponentChildren;
  children: ComponentChildren;
  /** What is drawn on the board, and what stands under it. */
  marks?: ComponentChildren;
  caption?: ComponentChildren;
  /** Why the editor's last change hasn't reached the text. */
  unwritten?: string | null;
  /** What the list of mistakes calls a place. */
  placeOf: (problem: Problem) => string;
  goTo: (problem: Problem) => void;
  reword?: (finding: Finding) => Finding;
}

const hasText = computed(() => text.value !== null);

/** Shows an editor, if the game has rules to edit. */
export function Editable({ children }: { children: JSX.Element }): JSX.Element {
  if (hasText.value) return children;
  return (
    <main class="blank">
      {game.value && (
        <p>
          {game.value.title} has no rule text. <a href="#gallery">Pick another game</a>.
        </p>
      )}
    </main>
  );
}

async function downloadPlugin(rules: Rules): Promise<void> {
  const { ending, base64 } = await call("plugin", { rules });
  download(
    `${stem()}.${ending}`,
    Uint8Array.from(atob(base64), (it) => it.charCodeAt(0)),
  );
}

export function Workbench({
  tools,
  children,
  marks,
  caption,
  unwritten,
  ...places
}: Props): JSX.Element {
  const tested = useSignal<Rules | null>(null);
  useWatch(tryOut);
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      attempt(save());
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  const isGood = game.value && !refusal.value;
  return (
    <main class="workbench">
      <section class="panel desk">
        <header class="row">
          <FileState isBehind={Boolean(unwritten)} />
          {tools}
          <Button
            icon="download"
            label="Download"
            onClick={() => download(`${stem()}.game`, text.value ?? "")}
          />
          <Button
            bare
            icon="plug"
            label="Download as a plug-in"
            disabled={!isGood}
            onClick={() => game.value && attempt(downloadPlugin(game.value.rules))}
          />
          <Button
            primary
            icon="chart"
            label="Playtest"
            disabled={!isGood}
            onClick={() => (tested.value = game.value?.rules ?? null)}
          />
        </header>
        {conflict.value && <Conflict />}
        {saveFailure.value && (
          <Banner text={saveFailure.value}>
            <Button label="Discard my changes" onClick={discard} />
          </Banner>
        )}
        {unwritten && <Banner text={unwritten} />}
        {children}
        <Problems {...places} />
      </section>
      <aside>
        <Table>{marks}</Table>
        <div class="beside">
          {caption}
          <section class="panel" aria-label="Players">
            <Seats />
            <div class="row">
              <GameButtons />
            </div>
          </section>
        </div>
      </aside>
      {tested.value && <Playtest rules={tested.value} onClose={() => (tested.value = null)} />}
    </main>
  );
}

function FileState({ isBehind }: { isBehind: boolean }): JSX.Element {
  const isStuck = isBehind || (unsaved.value && (conflict.value ?? saveFailure.value));
  const atRest = file.value ? "Saved" : "An edit makes it yours";
  const state = isStuck ? "Not saved" : unsaved.value ? "Saving" : atRest;
  return (
    <p class="file">
      <b>{file.value?.name ?? `${stem()}.game`}</b> <small>{state}</small>
    </p>
  );
}

function Conflict(): JSX.Element {
  const text =
    `Another program has changed ${conflict.value?.name}. The version that you don’t choose is ` +
    "kept among your games.";
  return (
    <Banner text={text}>
      <Button label="Load theirs" onClick={() => attempt(settle("theirs"))} />
      <Button label="Keep mine" onClick={() => attempt(settle("mine"))} />
    </Banner>
  );
}

function Problems({
  goTo,
  placeOf,
  reword = (it) => it,
}: Pick<Props, "goTo" | "placeOf" | "reword">): JSX.Element {
  // The last list stays until there is a new one, or it would flicker with each key.
  const list = useRef<Finding[] | null>(null);
  list.current = findings.value ?? list.current;
  const replay = (moves: string[]) => {
    [paused.value, line.value] = [true, { ...NO_MOVES, moves, at: moves.length }];
  };
  const row = (it: Finding) => (
    <li class={it.severity}>
      <button type="button" onClick={() => goTo(it)}>
        <b>{placeOf(it)}</b>
        <span>
          <Prose text={it.message} />{" "}
          {it.help && (
            <small>
              <Prose text={it.help} />
            </small>
          )}
        </span>
      </button>
      {it.moves?.[0] && <Button label="Show on the board" onClick={() => replay(it.moves ?? [])} />}
    </li>
  );
  return (
    <ul class="problems" aria-label="Problems" aria-live="polite" aria-busy={!findings.value}>
      {list.current?.map(reword).map(row)}
      {list.current?.length === 0 && <li class="none">No mistakes found.</li>}
      {refusal.value && game.value && (
        <li class="kept">The board has the last rules that worked.</li>
      )}
    </ul>
  );
}
