// Mistakes, shown on the blocks at fault.

import type { BlockSvg, WorkspaceSvg } from "blockly/core";
import { findings, type Finding } from "../rules/findings";
import type { Problem } from "../server/types";
import { text } from "../state/work";
import { known } from "./known";

/** The smallest block that holds the place of a problem. */
export function blockAt(
  workspace: WorkspaceSvg,
  { line, column, length = 1 }: Problem,
): BlockSvg | null {
  if (line === null || column === null) return null;
  const order = ([otherLine, other]: [number, number], at: number) =>
    otherLine - line || other - at;
  let [found, least] = [null as BlockSvg | null, Infinity];
  for (const [id, { from, to, span }] of known.peek()?.facts ?? []) {
    const holds = order(from, column) <= 0 && order(to, column + length) >= 0;
    const block = holds && span[1] - span[0] < least && workspace.getBlockById(id);
    if (block) [found, least] = [block, span[1] - span[0]];
  }
  return found;
}

/** Advice on what to type, by the end of its message, as advice on what to drag. */
const ADVICE: [string, string][] = [
  ["has no `players` line", "Drag “the players are” from the drawer Game."],
  ["needs a board, and this game has none", "Drag “the board has” from the drawer Game."],
  ["isn't filled yet", "Drag a block into it."],
];

/** A finding as it reads beside blocks. */
export function reworded(finding: Finding): Finding {
  const help = ADVICE.find(([ending]) => finding.message.endsWith(ending))?.[1];
  const isOfWhole = finding.message.startsWith("the game has no");
  const whole = { message: "The game has no players.", line: null, column: null };
  return help ? { ...finding, help, ...(isOfWhole && whole) } : finding;
}

let marked = new Set<BlockSvg>();

/** Outlines each block at fault, and gives it a sign that opens the message. */
export function showFaults(workspace: WorkspaceSvg): void {
  const [all, isCurrent] = [findings.value, known.value?.text === text.value];
  if (!all || !isCurrent) return;
  const [said, outlined] = [new Map<BlockSvg, string[]>(), new Map<BlockSvg, string>()];
  for (const finding of all.map(reworded).reverse()) {
    let block = blockAt(workspace, finding);
    if (block) outlined.set(block, finding.severity);
    // A value that is typed in its place has no room for the sign.
    while (block?.isShadow()) block = block.getParent();
    const words = [finding.message, finding.help]
      .filter(Boolean)
      .join("\n")
      .replace(/`(.*?)`/g, "“$1”");
    if (block) said.set(block, [words, ...(said.get(block) ?? [])]);
  }
  const now = new Set([...said.keys(), ...outlined.keys()]);
  for (const block of new Set([...marked, ...now])) {
    if (block.isDeadOrDying()) continue;
    block.setWarningText(said.get(block)?.map(wrapped).join("\n\n") ?? null);
    for (const severity of ["error", "warning"])
      block.getSvgRoot().classList.toggle(`has-${severity}`, outlined.get(block) === severity);
  }
  marked = now;
}

function wrapped(words: string): string {
  return words.replace(/(.{45,}?) /g, "$1\n");
}
