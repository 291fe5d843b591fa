// A first game, step by step. Each step is done when the blocks show it.

import { signal } from "@preact/signals";
import type { Block, Toolbox, WorkspaceSvg } from "blockly/core";
import type { JSX } from "preact";
import { Button } from "../parts/Button";
import { position } from "../state/line";
import { known } from "./known";
import { formNamed, formOf } from "./table";

export const guided = signal(false);

interface Step {
  say: string;
  /** The form to drag, and the form that it goes into. */
  form: string;
  into?: string;
}

const STEPS: Step[] = [
  { form: "players", say: "Let’s build tic-tac-toe. Drag “the players are” onto the empty space." },
  { form: "board", say: "Now drag “the board has” under it. The board appears on the right." },
  { form: "piece", say: "The players need something to put down: drag “players have pieces”." },
  { form: "move", say: "On each turn a player chooses an empty cell. Drag “a move called place”." },
  {
    form: "put.0",
    into: "move",
    say: "Drag “put my stone on to” into the move. “to” is the chosen cell. Now try the board!",
  },
  {
    form: "if",
    into: "move",
    say: "Nobody can win yet. Drag “if … then” into the move, under “put”.",
  },
  {
    form: "has_line.0",
    into: "if",
    say: "Drag “my pieces have 3 in a line” into the pointed slot of “if”.",
  },
  { form: "win.0", into: "if", say: "Drag “I win” inside the “if”." },
];

function isDone({ form, into }: Step, blocks: Block[]): boolean {
  const isPlaced = (block: Block) => !into || block.getSurroundParent()?.type === into;
  return blocks.some(
    (it) => it.type === form && isPlaced(it) && formOf(it.getRootBlock()).shape === "declaration",
  );
}

/** Opens the drawer of a form, and points at its block. */
function point(workspace: WorkspaceSvg, form: string, drawer: string): void {
  const toolbox = workspace.getToolbox() as Toolbox;
  toolbox.setSelectedItem(toolbox.getToolboxItemById(drawer));
  const blocks = workspace.getFlyout()?.getWorkspace().getTopBlocks(false);
  blocks?.find((it) => it.type === form)?.addClass("pointed");
}

export function Guide({ workspace }: { workspace: WorkspaceSvg }): JSX.Element | null {
  if (!guided.value || !known.value) return null;
  const blocks = workspace.getAllBlocks(false);
  const at = STEPS.findIndex((step) => !isDone(step, blocks));
  const [step, drawer] = [STEPS[at], STEPS[at] && formNamed(STEPS[at].form).category];
  const ending = position.value?.result
    ? "That’s a whole game! Now make it yours: try a board 5 wide and 5 high, with 4 in a line."
    : "Your game is ready. Click the board to play it against the computer.";
  return (
    <section class="guide" aria-label="Guide">
      <b>{step ? `${at + 1} of ${STEPS.length}` : "Done"}</b>
      <p role="status">{step?.say ?? ending}</p>
      {step && drawer && (
        <Button
          primary
          label={`Show me in ${drawer}`}
          onClick={() => point(workspace, step.form, drawer)}
        />
      )}
      <Button bare icon="close" label="Close the guide" onClick={() => (guided.value = false)} />
    </section>
  );
}
