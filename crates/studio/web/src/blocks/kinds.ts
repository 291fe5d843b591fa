// The types of blocks, and what fits where. An unknown type fits anywhere: the checker will tell.

import { ConnectionChecker, ConnectionType, type Block, type Connection } from "blockly/core";
import type { RenderedConnection } from "blockly/core";
import type { Kind } from "../server/blocks";
import { known } from "./known";
import { declaredBy, isSame, parametersOf, Scope, type Named } from "./scope";
import { constants, formOf, keyOf, sockets, wordIn } from "./table";

const MEMBER: Partial<Record<Kind, Kind>> = {
  cells: "cell",
  cell: "cell",
  dirs: "dir",
  range: "int",
};
const LIST: Partial<Record<Kind, Kind>> = { cell: "cells", dir: "dirs" };

/** Definitions may go round in a circle, so a type is looked for only this many blocks away. */
const REACH = 12;

function valuesIn(block: Block): (Block | null)[] {
  return sockets(block, "value").map(({ key }) => block.getInputTargetBlock(key));
}

/** The type that a declaration states in a menu. */
function statedKind({ block, socket, role }: Named): Kind | null {
  const key = role === "member" ? keyOf(socket.part, socket.row, 1) : keyOf(1, 0, 0);
  const isStated = sockets(block, "menu").some((it) => it.key === key);
  return isStated ? (wordIn(block, key) as Kind) : null;
}

export function kindOfName(named: Named, scope: Scope, reach = REACH): Kind | null {
  const { role, block, socket } = named;
  if (role === "player" || role === "piece") return role;
  const at = declaredBy(block).findIndex((it) => isSame(it, named));
  const told = statedKind(named) ?? known.peek()?.facts.get(block.id)?.declares[at];
  if (told) return told;
  const isSource = (it: { part: number; row: number; slot: { inner: boolean } }) =>
    role !== "member" || (it.part === socket.part && it.row === socket.row && !it.slot.inner);
  const source = block.getInputTargetBlock(sockets(block, "value").find(isSource)?.key ?? "");
  const kind = kindOf(source, scope, reach - 1);
  return role === "member" ? ((kind && MEMBER[kind]) ?? null) : kind;
}

export function kindOf(block: Block | null, scope: Scope, reach = REACH): Kind | null {
  if (!block || reach <= 0) return null;
  const [form, [use]] = [formOf(block), scope.uses([block])];
  if (form.gives || form.shape !== "value") return form.gives;
  if (use) {
    const kind = use.named ? kindOfName(use.named, scope, reach) : constants.get(use.name)?.gives;
    return form.name === "owned" && kind === "piece" ? "cells" : (kind ?? null);
  }
  const inside = kindOf(valuesIn(block).findLast(Boolean) ?? null, scope, reach - 1);
  if (form.name === "list") return inside && (LIST[inside] ?? "list");
  return inside === "bool" && form.name === "choose" && !valuesIn(block).at(-1) ? null : inside;
}

/** The types that a slot takes. Empty if it takes any. */
export function wanted(block: Block, key: string, scope: Scope): Kind[] {
  const socket = sockets(block, "value").find((it) => it.key === key);
  if (!socket || socket.slot.takes.length > 0) return socket?.slot.takes ?? [];
  const callee = scope.uses([block])[0]?.named;
  const parameter = callee && parametersOf(callee)[socket.row];
  const other = valuesIn(block).find((it) => it && it !== block.getInputTargetBlock(key));
  const isPaired =
    block.type === "assign" ? !socket.slot.target : block.type === "equal" && !other?.isShadow();
  const kind = parameter
    ? kindOfName(parameter, scope)
    : isPaired
      ? kindOf(other ?? null, scope)
      : null;
  return kind === "cells" ? ["cells", "cell"] : kind ? [kind] : [];
}

/** What the slot that holds a value takes. */
export function wantedOf(value: Block, scope: Scope): Kind[] {
  const parent = value.getParent();
  return parent ? wanted(parent, parent.getInputWithBlock(value)?.name ?? "", scope) : [];
}

export function fits(kind: Kind | null, takes: Kind[]): boolean {
  return kind !== "nothing" && (!kind || takes.length === 0 || takes.includes(kind));
}

function isDraft(block: Block | null): boolean {
  return block?.type.startsWith("draft") ?? false;
}

/** Types count only while dragging, so that a text with a wrong one still opens as blocks. */
export class Fitting extends ConnectionChecker {
  override doTypeChecks(one: Connection, other: Connection): boolean {
    const isValue = [one, other].some((it) => it.type === Number(ConnectionType.OUTPUT_VALUE));
    return isValue || super.doTypeChecks(one, other);
  }

  override doDragChecks(
    held: RenderedConnection,
    near: RenderedConnection,
    distance: number,
  ): boolean {
    if (!super.doDragChecks(held, near, distance)) return false;
    const [outer, inner] = held.isSuperior() ? [held, near] : [near, held];
    const [parent, child] = [outer.getSourceBlock(), inner.getSourceBlock()];
    const key = outer.getParentInput()?.name;
    if (!child.outputConnection) {
      // A draft in a draft would be saved as mere text.
      const around = key === undefined ? parent.getSurroundParent() : parent;
      return !(isDraft(around) && child.getDescendants(false).some(isDraft));
    }
    const isTarget = sockets(parent, "value").some((it) => it.key === key && it.slot.target);
    if (isTarget) return ["name", "owned", "at"].includes(child.type);
    const scope = new Scope(parent.workspace);
    return fits(kindOf(child, scope), wanted(parent, key ?? "", scope));
  }
}
