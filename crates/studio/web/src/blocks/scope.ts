// The names that blocks declare, and which of them a block can see.

import type { Block, Workspace } from "blockly/core";
import type { Role, Usage } from "../server/blocks";
import { formOf, keyOf, sockets, stackFrom, wordIn, type Socket } from "./table";

export interface Named {
  name: string;
  role: Role;
  block: Block;
  socket: Socket;
}

export function declaredBy(block: Block): Named[] {
  return sockets(block, "declare").map((socket) => {
    return { name: wordIn(block, socket.key), role: socket.slot.role, block, socket };
  });
}

export function isLocal({ role }: Named): boolean {
  return role === "member" || role === "local";
}

export function isSame(one: Named | undefined, other: Named | undefined): boolean {
  return one?.block === other?.block && one?.socket.key === other?.socket.key;
}

export function parametersOf({ block }: Named): Named[] {
  return declaredBy(block).filter(isLocal);
}

/** The locals that a block sees, the nearest first. */
export function localsAt(block: Block): Named[] {
  const locals: Named[] = [];
  for (let child = block, parent; (parent = child.getParent()); child = parent) {
    const key = parent.getInputWithBlock(child)?.name;
    const [part = 0, row = 0] = key?.split(".").map(Number) ?? [];
    const isInner = sockets(parent, "value").some((it) => it.key === key && it.slot.inner);
    const isSeen = ({ role, socket }: Named) => {
      if (key === undefined) return role === "local";
      const order = socket.part - part || socket.row - row;
      return role === "member" && (order < 0 || (order === 0 && isInner));
    };
    locals.push(...declaredBy(parent).filter(isSeen).reverse());
  }
  return locals;
}

/** `per player`, `per cell` or nothing. */
export function perOf({ role, block }: Named): string {
  return role === "variable" ? wordIn(block, keyOf(2, 0, 0)) : "";
}

/** Whether a slot's menu offers a name. Only a type can tell a local that is a piece. */
export function suits(named: Named, usage: Usage): boolean {
  const { role, block } = named;
  const takesValues = role === "definition" && parametersOf(named).length > 0;
  switch (usage) {
    case "value":
      return role !== "rule" && !takesValues && !perOf(named);
    case "owned":
      return role === "piece" || perOf(named) === "per player";
    case "per_cell":
      return perOf(named) === "per cell";
    case "call":
      return takesValues;
    case "procedure":
      return role === "definition" && block.type === "procedure";
    default:
      return role === usage;
  }
}

/** The names of a game as they are now. */
export class Scope {
  readonly globals: Named[];

  /** A block in the toolbox sees the names of the game. */
  constructor(readonly workspace: Workspace & { targetWorkspace?: Workspace | null }) {
    const tops = (workspace.targetWorkspace ?? workspace).getTopBlocks(true);
    const stacks = tops.filter((it) => formOf(it).shape === "declaration").flatMap(stackFrom);
    this.globals = stacks.flatMap(declaredBy).filter((it) => !isLocal(it));
  }

  /** The names that a block sees, the nearest first, without those that are hidden. */
  seenBy(block: Block): Named[] {
    const all = [...localsAt(block), ...this.globals];
    const isAlike = (one: Named, other: Named) =>
      one.name === other.name && (one.role === "rule") === (other.role === "rule");
    return all.filter((named) => all.find((it) => isAlike(it, named)) === named);
  }

  /** What the name in a slot stands for, as the checker would find it. */
  meaning(block: Block, usage: Usage, name: string): Named | undefined {
    const isIt = (it: Named) => it.name === name && (it.role === "rule") === (usage === "rule");
    const global = this.globals.find(isIt);
    if (usage === "rule" || (usage === "owned" && global && suits(global, usage))) return global;
    return localsAt(block).find(isIt) ?? global;
  }

  /** Each slot that names something, among some blocks. */
  uses(blocks: Block[]): Use[] {
    return blocks.flatMap((block) =>
      sockets(block, "use").map(({ key, slot }) => {
        const name = wordIn(block, key);
        return { block, key, name, named: this.meaning(block, slot.of, name) };
      }),
    );
  }

  first(role: Role): string | undefined {
    return this.globals.find((it) => it.role === role)?.name;
  }
}

export interface Use {
  block: Block;
  key: string;
  name: string;
  named: Named | undefined;
}
