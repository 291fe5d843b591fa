// The blocks, kept in step with the draft. There is one editor, which outlives its view, so that
// undoing and the places of blocks do too.

import { signal } from "@preact/signals";
import { Events, renderManagement, serialization, utils } from "blockly/core";
import type { Survey } from "../server/blocks";
import { call, Failure, outage } from "../server/call";
import { attempt, messageOf } from "../state/tasks";
import { draft, inTurn, text } from "../state/work";
import { inject, lineUp, makeRoom, stacksOf } from "./canvas";
import { dress } from "./define";
import { follow, quietly } from "./follow";
import { known } from "./known";
import { programOf } from "./program";
import { Scope } from "./scope";
import { statesOf } from "./states";

/** Why the text can't be shown as blocks. It then stays as it is. */
export const obstacle = signal<Failure | null>(null);
/** Whether a change of the blocks is still to reach the text. */
export const pending = signal(false);
/** Why it has failed to. */
export const unwritten = signal<string | null>(null);

export class Editor {
  readonly host = Object.assign(document.createElement("div"), { className: "blockly" });
  readonly workspace;
  /** The program that the text stands for. The text is left alone until this changes. */
  private agreed = "";
  private timer = 0;

  constructor(parent: Element) {
    this.workspace = inject(parent.appendChild(this.host));
    this.workspace.addChangeListener((event) => {
      const isTyping = event instanceof Events.BlockFieldIntermediateChange;
      if (isTyping || (event.isUiEvent && !(event instanceof Events.BlockDrag))) return;
      follow(event, this.workspace);
      pending.value = true;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => attempt(this.write()));
    });
  }

  /** Shows a text as blocks, unless they stand for it already. */
  async read(wanted: string, stop?: AbortSignal, again = false): Promise<void> {
    if (wanted === known.peek()?.text && !again) return void (obstacle.value = null);
    try {
      const { program, ...survey } = await call("read-blocks", { text: wanted }, stop);
      const ids = program.nodes.map(() => utils.idGenerator.genUid());
      this.build(statesOf(program, { id: (at) => ids[at] ?? "", facts: survey.facts }), again);
      this.agreed = JSON.stringify(programOf(stacksOf(this.workspace)).program);
      this.learn(wanted, ids, survey);
      [obstacle.value, unwritten.value] = [null, null];
    } catch (error) {
      stop?.throwIfAborted();
      if (!(error instanceof Failure || error instanceof RangeError)) throw error;
      const isDeep = error instanceof RangeError;
      known.value = null;
      obstacle.value = isDeep ? new Failure("these rules are nested too deeply for blocks") : error;
    }
  }

  private build(states: serialization.blocks.State[], inPlace: boolean): void {
    const { workspace } = this;
    workspace.cancelCurrentGesture();
    workspace.hideChaff();
    quietly(() => {
      serialization.workspaces.load({ blocks: { blocks: states } }, workspace);
      dress(workspace.getAllBlocks(false), new Scope(workspace));
      renderManagement.triggerQueuedRenders();
      lineUp(workspace.getTopBlocks(false));
    });
    workspace.clearUndo();
    if (!inPlace) workspace.scroll(0, 0);
  }

  private learn(text: string, ids: string[], { facts, board }: Survey): void {
    known.value = { text, board, facts: new Map(facts.map((fact, at) => [ids[at] ?? "", fact])) };
    dress(this.workspace.getAllBlocks(false), new Scope(this.workspace));
  }

  /** Makes the blocks the draft. It waits its turn, so that no other game is opened meanwhile. */
  private write(): Promise<void> {
    const timer = this.timer;
    return inTurn(async () => {
      const old = known.peek()?.text;
      if (this.workspace.isDragging()) return;
      try {
        makeRoom(this.workspace);
        const { program, ids } = programOf(stacksOf(this.workspace));
        const json = JSON.stringify(program);
        const written = json === this.agreed ? null : await call("write-blocks", program);
        unwritten.value = null;
        // A text that has changed meanwhile is the newer of the two.
        if (!written || old !== text.peek()) return;
        this.agreed = json;
        this.learn(written.text, ids, written);
        if (written.text !== old) draft.value = written.text;
      } catch (error) {
        const cause = outage.peek() ? "" : ` ${messageOf(error)}`;
        unwritten.value = `The last change to the blocks isn't saved.${cause}`;
      } finally {
        if (timer === this.timer) pending.value = false;
      }
    });
  }

  /** Lays the blocks out afresh, in the order that they have. */
  async tidy(): Promise<void> {
    await this.write();
    const now = known.peek()?.text;
    if (now === text.peek() && now !== undefined && !unwritten.peek())
      await this.read(now, undefined, true);
  }
}
