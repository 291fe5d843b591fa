import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { Banner } from "../parts/Banner";
import { Button } from "../parts/Button";
import { counted } from "../parts/Prose";
import { Stepper } from "../parts/Stepper";
import { pause } from "../server/call";
import type { Trace } from "../server/types";
import { useWatch } from "../state/tasks";
import { Diagram } from "./Diagram";
import { answers, clear, marking, practising, wanted } from "./practice";
import { at, failure, lastStep, search, step, stepBy, trace } from "./search";
import { Method, Source } from "./Setup";

const PACE = 1200;

export function Tree(): JSX.Element {
  useWatch(search);
  const tree = trace.value;
  return (
    <main class="tree">
      <div class="lesson">
        {failure.value && <Banner text={failure.value} />}
        {tree ? <Diagram trace={tree} /> : <div class="canvas" />}
        {tree && (practising.value ? <Practice /> : <Steps />)}
      </div>
      <aside>
        <Source />
        <section class="panel" aria-label="Search">
          <Method />
          {tree && !practising.value && <Counts {...tree} />}
        </section>
        <section class="panel">
          <label class="switch">
            <h2>Practice</h2>
            <input
              type="checkbox"
              role="switch"
              checked={wanted.value}
              onChange={(event) => (wanted.value = event.currentTarget.checked)}
            />
          </label>
          <p>
            {wanted.value && !practising.value
              ? "This tree is too large to show whole. Choose a smaller one."
              : "Work out the values and cut-offs yourself, and have them marked."}
          </p>
        </section>
        {tree && (
          <p class="legend">
            Values are {tree.players[0]}’s. {tree.players[0]} maximises in the boxes, and{" "}
            {tree.players[1]} minimises in the ovals. Click a node to fold it. Drag or press W, A, S
            and D to pan; scroll or press + and − to zoom.
          </p>
        )}
      </aside>
    </main>
  );
}

function Counts({ visited, minimax, leaves, cutoffs }: Trace): JSX.Element {
  return (
    <div class="counts" role="group" aria-label="Counts">
      <p>
        <b>{counted(visited, "node")}</b>{" "}
        {minimax !== null && `of minimax’s ${minimax.toLocaleString("en")}`}
      </p>
      {minimax !== null && <progress value={visited} max={minimax} aria-hidden="true" />}
      <small>
        {leaves.toLocaleString("en")} {leaves === 1 ? "leaf" : "leaves"},{" "}
        {counted(cutoffs, "cut-off")}
      </small>
    </div>
  );
}

function Steps(): JSX.Element {
  const running = useSignal(false);
  useWatch(async (stop) => {
    if (!running.value) return;
    if (at.value === lastStep.value) return void (running.value = false);
    await pause(PACE, stop);
    stepBy(1);
  });
  const run = () => {
    if (at.value === lastStep.value) at.value = 0;
    running.value = !running.value;
  };
  return (
    <section class="panel steps" aria-label="Steps">
      <div class="row">
        <Stepper unit="step" at={at.value} last={lastStep.value} goBy={stepBy} />
        <Button
          bare
          icon={running.value ? "pause" : "play"}
          label={running.value ? "Pause" : "Run"}
          onClick={run}
        />
        <input
          type="range"
          aria-label="Step"
          max={lastStep.value}
          value={at.value}
          onInput={(event) => (at.value = event.currentTarget.valueAsNumber)}
        />
        <small>
          {at.value + 1} of {lastStep.value + 1}
        </small>
        <span class="bounds">{step.value?.window[0]}</span>
        <span class="bounds">{step.value?.window[1]}</span>
      </div>
      <p role="status">
        {step.value?.sentence} {at.value === lastStep.value && <b>{trace.value?.summary}</b>}
      </p>
    </section>
  );
}

function Practice(): JSX.Element {
  const marks =
    marking.value && [marking.value.values, marking.value.cuts].map((it) => [...it.values()]);
  const [values, cuts] =
    marks?.map((all) => `${all.filter(Boolean).length} of ${all.length}`) ?? [];
  const solve = () => ([wanted.value, at.value] = [false, lastStep.value]);
  return (
    <section class="panel steps" aria-label="Your answer">
      <div class="row">
        <Button
          primary
          icon="check"
          label="Mark my work"
          onClick={() => (answers.value = { ...answers.value, marked: true })}
        />
        <Button icon="restart" label="Clear" onClick={clear} />
        <Button label="Show the answer" onClick={solve} />
      </div>
      <p role="status">
        {!marks
          ? "Go from left to right. Click each move that the search skips. In each node that it visits, type the best value of the children that it has looked at."
          : marks.flat().every(Boolean)
            ? `All right: ${values} values and ${cuts} skipped moves.`
            : `You have ${values} values and ${cuts} skipped moves right. Look again at what is red.`}
      </p>
    </section>
  );
}
