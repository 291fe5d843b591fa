// From Blockly's blocks to the server's nodes.

import type { Block } from "blockly/core";
import type { Fill, Node, Program, Remark, Slot } from "../server/blocks";
import { buildOf, formOf, keyOf, stackFrom, wordIn } from "./table";

function remarksOf(block: Block): Remark[] {
  const [comment, { anchors = [] }] = [block.getCommentText(), buildOf(block)];
  if (comment === null || (!comment && !anchors[0])) return [];
  return comment.split("\n").map((text, line) => {
    const { after = null } = anchors.at(-1) ?? {};
    return { text, ...(anchors[line] ?? { after, own_line: line > 0 }) };
  });
}

/** The program of these stacks, and the id of each node's block. */
export function programOf(tops: Block[]): { program: Program; ids: string[] } {
  const [nodes, ids] = [[] as Node[], [] as string[]];
  const fill = (block: Block, slot: Slot, key: string): Fill => {
    const inside = block.getInputTargetBlock(key);
    if (slot.slot === "stack") return stackFrom(inside).map(add);
    return slot.slot === "value" ? inside && add(inside) : wordIn(block, key);
  };
  const add = (block: Block): number => {
    const [form, { rows, blank = false, brackets = 0 }] = [formOf(block), buildOf(block)];
    const parts = rows.map((ways, part) =>
      ways.map((way, row) => {
        const slots = form.parts[part]?.ways[way]?.slots ?? [];
        return {
          way,
          fills: slots.map((slot, index) => fill(block, slot, keyOf(part, row, index))),
        };
      }),
    );
    ids.push(block.id);
    return nodes.push({ form: form.name, parts, blank, brackets, remarks: remarksOf(block) }) - 1;
  };
  const stacks = tops.map((top) => stackFrom(top).map(add));
  return { program: { nodes, stacks }, ids };
}
