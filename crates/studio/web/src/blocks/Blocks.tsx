import { effect, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../parts/Button";
import { Prose } from "../parts/Prose";
import { Editable, Workbench } from "../rules/Workbench";
import { outage } from "../server/call";
import type { Problem } from "../server/types";
import { create } from "../state/open";
import { attempt, messageOf, watch } from "../state/tasks";
import { show } from "../state/view";
import { text } from "../state/work";
import { Editor, obstacle, pending, unwritten } from "./editor";
import { blockAt, reworded, showFaults } from "./faults";
import { Guide, guided } from "./Guide";
import { known } from "./known";
import { light, listenForChoice, LitCaption, LitCells } from "./Light";
import { search } from "./toolbox";

const editor = signal<Editor | null>(null);

export function Blocks(): JSX.Element {
  return (
    <Editable>
      <Desk />
    </Editable>
  );
}

/** Shows the editor in an element, until the function that it gives is called. */
function mount(parent: Element): () => void {
  const it = editor.peek() ?? new Editor(parent);
  if (!editor.peek()) listenForChoice(it.workspace);
  parent.append((editor.value = it).host);
  const stops = [
    watch(async (stop) => {
      const now = text.value;
      if (now === null) return;
      if (now !== known.peek()?.text) guided.value = !now.trim();
      await it.read(now, stop);
    }),
    watch((stop) => light(it.workspace, stop)),
    effect(() => showFaults(it.workspace)),
  ];
  return () => {
    stops.forEach((stop) => stop());
    it.workspace.hideChaff();
  };
}

function goTo(problem: Problem): void {
  const workspace = editor.value?.workspace;
  if (obstacle.value || !workspace) return show("rules");
  const block = blockAt(workspace, problem);
  if (block) workspace.centerOnBlock(block.id, true);
}

function find(query: string): void {
  const workspace = editor.value?.workspace;
  workspace?.getToolbox()?.clearSelection();
  if (workspace && query.trim()) workspace.getFlyout()?.show(search(workspace, query));
  else workspace?.getFlyout()?.hide();
}

async function startGuide(): Promise<void> {
  if (text.value?.trim()) await create("my-game", "", "blocks");
  guided.value = true;
}

function Tools(): JSX.Element {
  const [it, isOff] = [editor.value, obstacle.value !== null];
  const look = ({ currentTarget }: { currentTarget: HTMLInputElement }) =>
    find(currentTarget.value);
  return (
    <>
      <input
        type="search"
        class="find"
        placeholder="Find a block"
        aria-label="Find a block"
        disabled={isOff}
        onInput={look}
        onClick={look}
      />
      <Button
        bare
        icon="undo"
        label="Undo"
        disabled={isOff}
        onClick={() => it?.workspace.undo(false)}
      />
      <Button
        bare
        icon="redo"
        label="Redo"
        disabled={isOff}
        onClick={() => it?.workspace.undo(true)}
      />
      <Button
        bare
        icon="tidy"
        label="Tidy"
        disabled={isOff}
        onClick={() => it && attempt(it.tidy())}
      />
      <Button
        bare
        icon="hint"
        label="Build a first game with a guide"
        onClick={() => attempt(startGuide())}
      />
    </>
  );
}

function Obstacle(): JSX.Element | null {
  const failure = obstacle.value;
  const why = failure?.problems[0]
    ? "The text has a mistake that blocks can’t show."
    : `${messageOf(failure)}.`;
  return (
    failure && (
      <div class="blank obstacle" role="alert">
        <p>
          <Prose text={why} /> Nothing is lost: <a href="#rules">go on with it as text</a>.
        </p>
      </div>
    )
  );
}

function Canvas(): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (parent.current ? mount(parent.current) : undefined), []);
  const isCurrent = known.value?.text === text.value;
  return (
    <div class="blocks" aria-busy={!obstacle.value && (pending.value || !isCurrent)}>
      <div ref={parent} inert={!isCurrent || outage.value !== null} />
      <Obstacle />
    </div>
  );
}

function Desk(): JSX.Element {
  const placeOf = ({ line }: Problem) =>
    !line ? "Game" : obstacle.value ? `Line ${line}` : "Show";
  return (
    <Workbench
      tools={<Tools />}
      marks={<LitCells />}
      caption={<LitCaption />}
      unwritten={unwritten.value}
      reword={obstacle.value ? undefined : reworded}
      {...{ placeOf, goTo }}
    >
      {editor.value && <Guide workspace={editor.value.workspace} />}
      <Canvas />
    </Workbench>
  );
}
