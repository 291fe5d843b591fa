// What follows by itself from a user's change: renamed uses, free names, and examples that fit.

import { Events, type Block, type Workspace } from "blockly/core";
import { tell } from "../state/tasks";
import { CALLS } from "./define";
import { fits, kindOfName, wantedOf } from "./kinds";
import { reshape, together } from "./reshape";
import {
  declaredBy,
  isLocal,
  isSame,
  localsAt,
  parametersOf,
  Scope,
  type Named,
  type Use,
} from "./scope";
import type { Kind } from "../server/blocks";
import { fresh, type State } from "./states";
import { buildOf, constants, formNamed, formOf, keyOf, sockets, table, wordIn } from "./table";

export function quietly<T>(act: () => T): T {
  Events.disable();
  try {
    return act();
  } finally {
    Events.enable();
  }
}

/** The built-ins that have blocks of their own. A name of the game's would hide them. */
const FUNCTIONS = new Set(table.forms.flatMap((form) => /^(\w+)\.\d$/.exec(form.name)?.[1] ?? []));

function usesIn(workspace: Workspace): Use[] {
  return new Scope(workspace).uses(workspace.getAllBlocks(false));
}

/** Whether another declaration beside this one has that name. */
function isTaken(named: Named, name: string): boolean {
  const beside = isLocal(named)
    ? [...declaredBy(named.block), ...localsAt(named.block)].filter(isLocal)
    : new Scope(named.block.workspace).globals;
  const isRival = (it: Named) =>
    !isSame(it, named) && (it.role === "rule") === (named.role === "rule");
  return beside.some((it) => it.name === name && isRival(it));
}

function numbered(name: string, isFree: (name: string) => boolean): string {
  for (let number = 1; ; number++) {
    const next = number > 1 ? `${name}${name.length > 1 ? "" : "_"}${number}` : name;
    if (isFree(next)) return next;
  }
}

/** Renames the uses of a name. If the new one would change what any name means, it gets a number. */
function rename(named: Named, old: string): void {
  const { block, socket, name: typed, role } = named;
  const call = (name: string, uses: Use[]) => {
    block.setFieldValue(name, socket.key);
    uses.forEach((use) => use.block.setFieldValue(name, use.key));
  };
  const before = quietly(() => (call(old, []), usesIn(block.workspace)));
  const own = before.filter((use) => isSame(use.named, named));
  const hidesBlocks = (name: string) =>
    role !== "rule" &&
    FUNCTIONS.has(name) &&
    (isLocal(named)
      ? block
          .getRootBlock()
          .getDescendants(false)
          .some((it) => it.type.startsWith(`${name}.`))
      : true);
  const isFree = (name: string) => {
    if (isTaken(named, name) || hidesBlocks(name)) return false;
    const after = quietly(() => (call(name, own), usesIn(block.workspace)));
    quietly(() => call(old, own));
    const isKept = (use: Use, at: number) =>
      isSame(use.named, after[at]?.named) || (!use.named && !constants.has(use.name));
    return before.every(isKept);
  };
  const name = numbered(typed, isFree);
  quietly(() => call(typed, []));
  call(name, own);
  if (name !== typed) tell(`The name \`${typed}\` is taken, so this is now \`${name}\`.`);
}

/** Gives new declarations names of their own. */
function freeNames(blocks: Block[]): void {
  for (const named of blocks.flatMap(declaredBy).filter((it) => !isLocal(it))) {
    const name = numbered(named.name, (it) => !isTaken(named, it));
    named.block.setFieldValue(name, named.socket.key);
  }
}

/** An example that names nothing where it has landed becomes the nearest name that fits. */
function adaptExamples(top: Block): void {
  if (formOf(top.getRootBlock()).shape !== "declaration") return;
  const scope = new Scope(top.workspace);
  const examples = top.getDescendants(false).filter((it) => it.isShadow() && it.type === "name");
  for (const { block, key, name } of scope
    .uses(examples)
    .filter((it) => !it.named && !constants.has(it.name))) {
    const takes = wantedOf(block, scope);
    const isFitting = (it: Named) => {
      const kind = kindOfName(it, scope);
      return kind !== null && fits(kind, takes) && (isLocal(it) || it.role === kind);
    };
    const fitting = scope.seenBy(block).filter(isFitting);
    const nearest = name === "from" ? fitting.at(-1) : fitting[0];
    if (nearest) block.setFieldValue(nearest.name, key);
    else if (takes.includes("cells") && block.getParent()?.outputConnection)
      block.setFieldValue("mine", key);
    else if (takes.includes("cell"))
      block.outputConnection?.targetConnection?.setShadowState(pickerFor(block, takes, scope));
  }
}

/** Where each player is set up, the same cells for both would let one cover the other. */
function pickerFor(example: Block, takes: Kind[], scope: Scope): State {
  const isSet = takes.includes("cells");
  const picker = fresh(formNamed(isSet ? "cells" : "cell"), scope);
  let rule = example;
  for (let outer; (outer = rule.getSurroundParent());) rule = outer;
  if (rule.type !== "setup" || !wordIn(rule, keyOf(0, 0, 0))) return picker;
  const mirror = fresh(formNamed(isSet ? "home.1" : "home.0"), scope);
  return { ...mirror, inputs: { [keyOf(0, 0, 0)]: { shadow: picker } } };
}

/** Gives a call a slot for each value that the rule or definition is given. */
function fitArguments(call: Block, scope: Scope): void {
  const [callee, rows] = [scope.uses([call])[0]?.named, buildOf(call).rows[1] ?? []];
  if (!callee || !CALLS.includes(call.type)) return;
  const isGiven = ({ block, socket }: Named) =>
    buildOf(block).rows[socket.part]?.[socket.row] !== 0;
  const given = parametersOf(callee).filter(isGiven).length;
  const count =
    callee.role === "rule"
      ? Math.max(given, Math.min(rows.length, parametersOf(callee).length))
      : given;
  if (count === rows.length) return;
  reshape(
    call,
    1,
    Array.from({ length: count }, (_, old) => ({ way: 0, old })),
  );
}

function fitCallsOf(block: Block): void {
  const { workspace } = block;
  const isCall = (use: Use) => use.named?.block === block || use.block === block;
  // A call may hold another, and is made anew, so each is found by its id.
  for (const id of usesIn(workspace)
    .filter(isCall)
    .map((use) => use.block.id)) {
    const call = workspace.getBlockById(id);
    if (call) fitArguments(call, new Scope(workspace));
  }
}

/** Undoing records nothing, and replays what followed too. */
export function follow(event: Events.Abstract, workspace: Workspace): void {
  const block =
    event instanceof Events.BlockBase &&
    event.recordUndo &&
    workspace.getBlockById(event.blockId ?? "");
  if (!block) return;
  event.group ||= crypto.randomUUID();
  together(() => {
    if (event instanceof Events.BlockChange && event.element === "field") {
      const named = declaredBy(block).find((it) => it.socket.key === event.name);
      if (named?.name === event.newValue && named) rename(named, String(event.oldValue));
      if (sockets(block, "use").some(({ key }) => key === event.name && wordIn(block, key)))
        fitCallsOf(block);
    } else if (event instanceof Events.BlockCreate) {
      freeNames(
        block
          .getDescendants(false)
          .filter((it) => event.ids?.includes(it.id))
          .reverse(),
      );
      fitCallsOf(block);
    } else if (event instanceof Events.BlockMove && event.newParentId) adaptExamples(block);
  }, event.group);
}
