// A kind of Blockly block for each form.

import { Blocks, FieldLabel, type Block, BlockSvg, type Field, type Input } from "blockly/core";
import type { Form, Kind, Slot } from "../server/blocks";
import { Actions, fieldFor, hiding } from "./fields";
import { kindOf } from "./kinds";
import { changesTo } from "./reshape";
import { parametersOf, Scope } from "./scope";
import {
  buildOf,
  builds,
  constants,
  formOf,
  keyOf,
  piecesOf,
  table,
  wordIn,
  type Build,
} from "./table";

/** Blockly's numbers for the outlines of values. */
const [HEXAGON, ROUND] = [1, 2];

/** Steps and values that often grow have their menu on them, as declarations do. */
const GROWING = ["if", "if_else", "continue", "list"];
/** Blocks whose values are the parameters of what they name. */
export const CALLS = ["call", "perform", "continue"];

export function defineBlocks(): void {
  for (const form of table.forms) {
    Blocks[form.name] = {
      init(this: Block) {
        this.setStyle(form.category);
        if (this instanceof BlockSvg)
          Object.assign(this.getSvgRoot().dataset, { form: form.name, shape: form.shape });
        this.setInputsInline(true);
        this.setTooltip(() => tipOf(this));
        if (form.shape === "value") return this.setOutput(true);
        this.setPreviousStatement(true, form.shape);
        this.setNextStatement(true, form.shape);
      },
      saveExtraState(this: Block): Build {
        return { ...buildOf(this) };
      },
      loadExtraState(this: Block, build: Build) {
        builds.set(this, { ...build });
        lay(this, form, build);
        if (form.shape === "value") outline(this, form.gives ?? build.kind ?? null);
      },
      customContextMenu(this: Block, items: object[]) {
        const changes = this.isInFlyout ? [] : changesTo(this);
        items.push(...changes.map(([text, callback]) => ({ text, callback, enabled: true })));
      },
    };
  }
}

function constantOf(block: Block) {
  return block.type === "name" && !hiding.has(block)
    ? constants.get(wordIn(block, keyOf(0, 0, 0)))
    : undefined;
}

function tipOf(block: Block): string {
  const isLoose = !block.isInFlyout && formOf(block.getRootBlock()).shape !== "declaration";
  const tip = (constantOf(block) ?? formOf(block)).tip.replaceAll("`", "");
  return isLoose ? `${tip} It does nothing until it is inside a rule.` : tip;
}

function outline(block: Block, kind: Kind | null): void {
  block.setOutputShape(kind === "bool" ? HEXAGON : ROUND);
}

/** Puts a block's words, fields and inputs in place. */
function lay(block: Block, form: Form, { rows, breaks = [] }: Build): void {
  let waiting: [Field, string?][] = [];
  const say = (words: string) => words.trim() && waiting.push([new FieldLabel(words.trim())]);
  const flush = (input: Input) => {
    waiting.forEach(([field, key]) => input.appendField(field, key));
    waiting = [];
    return input;
  };
  let hasMenu = !form.parts.some((part) => part.many || !part.least || part.ways.length > 1);
  hasMenu ||= form.shape !== "declaration" && !GROWING.includes(form.name);
  const endHead = () => {
    if (!hasMenu) waiting.push([new Actions("more", changesTo)]);
    hasMenu = true;
    if (waiting.length > 0) flush(block.appendDummyInput());
  };
  const place = (slot: Slot, key: string) => {
    if (slot.slot === "stack") {
      endHead();
      block.appendStatementInput(key).setCheck(slot.of);
    } else if (slot.slot === "value") {
      // The name of a parameter goes here, once it is known.
      if (CALLS.includes(form.name)) waiting.push([new FieldLabel(""), `${key} name`]);
      flush(block.appendValueInput(key)).setCheck(slot.takes.join() === "bool" ? "Boolean" : null);
    } else waiting.push([fieldFor(slot, block), key]);
    if (breaks.includes(key)) flush(block.appendEndRowInput());
  };
  form.parts.forEach(({ lead, joiner, ways }, part) =>
    rows[part]?.forEach((taken, row) => {
      const { phrase, slots } = ways[taken] ?? { phrase: "", slots: [] };
      for (const [piece, index] of piecesOf(`${row ? joiner : lead} ${phrase}`)) {
        if (slots[index]) place(slots[index], keyOf(part, row, index));
        else if (piece === "\n") flush(block.appendEndRowInput());
        else say(piece);
      }
    }),
  );
  endHead();
}

/** Gives blocks that name something the colour, outline and labels of what they name. */
export function dress(blocks: BlockSvg[], scope: Scope): void {
  for (const { block, key, name, named } of scope.uses(blocks)) {
    if (block.type === "name" && constants.has(name) && hiding.has(block) !== Boolean(named)) {
      hiding[named ? "add" : "delete"](block);
      block.getField(key)?.forceRerender();
    }
    const style = (constantOf(block) ?? formOf(block)).category;
    if (block.getStyleName() !== style) block.setStyle(style);
    buildOf(block).rows[1]?.forEach((_, row) => {
      const label = block.getField(`${keyOf(1, row, 0)} name`);
      const words = named && parametersOf(named)[row]?.name;
      if (label && label.getValue() !== (words ?? "")) label.setValue(words ?? "", false);
    });
  }
  for (const block of blocks.filter((it) => it.outputConnection && !formOf(it).gives)) {
    const [build, kind] = [buildOf(block), kindOf(block, scope)];
    if (!kind || (kind === "bool") === (build.kind === "bool")) continue;
    outline(block, (build.kind = kind));
    void block.queueRender();
  }
}
