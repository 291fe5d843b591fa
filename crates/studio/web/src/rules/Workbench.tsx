// What goes round an editor of rules: the file, the mistakes, and the game to try them in.

import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Table } from "../board/Table";
import { Button } from "../parts/Button";
import { download } from "../parts/files";
import { Prose } from "../parts/Prose";
import { GameButtons, Seats } from "../play/Seats";
import type { Problem, Rules } from "../server/types";
import { game, refusal, stem } from "../state/game";
import { line, NO_MOVES } from "../state/line";
import { paused } from "../state/seats";
import { attempt, useWatch } from "../state/tasks";
import { conflict, file, save, saveFailure, settle, text, unsaved } from "../state/work";
import { findings, tryOut, type Finding } from "./findings";
import { Playtest } from "./Playtest";

interface Props {
  tools: ComponentChildren;
  children: ComponentChildren;
  goTo: (problem: Problem) => void;
}

export function Workbench({ tools, children, goTo }: Props): JSX.Element {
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
          <FileState />
          {tools}
          <Button
            icon="download"
            label="Download"
            onClick={() => download(`${stem()}.game`, text.value ?? "")}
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
          <p class="banner" role="alert">
            <span>
              <Prose text={saveFailure.value} />
            </span>
          </p>
        )}
        {children}
        <Problems goTo={goTo} />
      </section>
      <aside>
        <Table />
        <section class="panel" aria-label="Players">
          <Seats />
          <div class="row">
            <GameButtons />
          </div>
        </section>
      </aside>
      {tested.value && <Playtest rules={tested.value} onClose={() => (tested.value = null)} />}
    </main>
  );
}

function FileState(): JSX.Element {
  const isStuck = conflict.value ?? saveFailure.value;
  const state = unsaved.value
    ? isStuck
      ? "Not saved"
      : "Saving"
    : file.value
      ? "Saved"
      : "An edit makes it yours";
  return (
    <p class="file">
      <b>{file.value?.name ?? `${stem()}.game`}</b> <small>{state}</small>
    </p>
  );
}

function Conflict(): JSX.Element {
  return (
    <div class="banner" role="alert">
      <span>
        Another program has changed {conflict.value?.name}. The version that you don’t choose is
        kept among your games.
      </span>
      <Button label="Load theirs" onClick={() => attempt(settle("theirs"))} />
      <Button label="Keep mine" onClick={() => attempt(settle("mine"))} />
    </div>
  );
}

function Problems({ goTo }: Pick<Props, "goTo">): JSX.Element {
  // The last list stays until there is a new one, or it would flicker with each key.
  const list = useRef<Finding[] | null>(null);
  list.current = findings.value ?? list.current;
  const replay = (moves: string[]) => {
    [paused.value, line.value] = [true, { ...NO_MOVES, moves, at: moves.length }];
  };
  const row = (it: Finding) => (
    <li class={it.severity}>
      <button type="button" onClick={() => goTo(it)}>
        <b>{it.line ? `Line ${it.line}` : "Rules"}</b>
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
      {list.current?.map(row)}
      {list.current?.length === 0 && <li class="none">No mistakes found.</li>}
      {refusal.value && game.value && (
        <li class="kept">The board has the last rules that worked.</li>
      )}
    </ul>
  );
}
