// Adding a part to a block, such as a condition or an `else`, and taking one away.

import { Events, serialization, type Block } from "blockly/core";
import { Scope } from "./scope";
import { fillIn, type State } from "./states";
import { buildOf, formOf, keyOf, socketsIn, wordIn, type Build } from "./table";

/** Runs something as one step for undoing, or as part of the step `group`. */
export function together(act: () => void, group: string | true = Events.getGroup() || true): void {
  const before = Events.getGroup();
  Events.setGroup(group);
  try {
    act();
  } finally {
    Events.setGroup(before);
  }
}

/** A row of the new block: its way, and the old row whose slots it keeps. */
type Row = { way: number; old?: number };

/** Puts a block with other rows in one part in the place of this one. */
export function reshape(block: Block, part: number, next: Row[]): void {
  const [form, build, { workspace }] = [formOf(block), buildOf(block), block];
  const rows = build.rows.with(
    part,
    next.map((row) => row.way),
  );
  const [olds, news] = [socketsIn(form, build.rows), socketsIn(form, rows)];
  const sources = news.map((socket) => {
    const key =
      socket.part === part ? keyOf(part, next[socket.row]?.old ?? -1, socket.index) : socket.key;
    return olds.find((old) => old.key === key && old.slot.slot === socket.slot.slot)?.key;
  });
  together(() => {
    // What was in a row that goes is left lying loose.
    for (const { key } of olds.filter((old) => !sources.includes(old.key))) {
      const inside = block.getInputTargetBlock(key);
      if (inside && !inside.isShadow()) inside.unplug();
    }
    const old = serialization.blocks.save(block, { addCoordinates: true });
    const state: State = { ...old, type: block.type, fields: {}, inputs: {} };
    state.extraState = { ...build, rows, breaks: [] } satisfies Build;
    news.forEach((socket, at) => {
      const source = sources[at];
      if (!source) return fillIn(state, socket, new Scope(workspace));
      if (old?.fields && source in old.fields)
        state.fields = { ...state.fields, [socket.key]: wordIn(block, source) };
      if (old?.inputs?.[source])
        state.inputs = { ...state.inputs, [socket.key]: old.inputs[source] };
    });
    const holder = (block.outputConnection ?? block.previousConnection)?.targetConnection;
    block.dispose(false);
    const made = serialization.blocks.append(state, workspace, { recordUndo: true });
    const plug = made.outputConnection ?? made.previousConnection;
    if (holder && plug) holder.connect(plug);
  });
}

/** What can be done to a block, in words. */
export function changesTo(block: Block): [string, () => void][] {
  const [added, removed] = [[] as [string, () => void][], [] as [string, () => void][]];
  formOf(block).parts.forEach(({ ways, least, many }, part) => {
    const rows = (buildOf(block).rows[part] ?? []).map((way, old) => ({ way, old }));
    const change = (words: string, next: Row[]): [string, () => void] => [
      words,
      () => reshape(block, part, next),
    ];
    ways.forEach(({ label }, way) => {
      if (!label) return;
      if (many || rows.length === 0) {
        // What a step is given comes before what it chooses.
        const at =
          block.type === "step" && part === 1 && way === 1
            ? rows.filter((it) => it.way === way).length
            : rows.length;
        added.push(change(`Add ${label}`, (rows as Row[]).toSpliced(at, 0, { way })));
      } else if (rows[0]?.way !== way) added.push(change(`Use ${label}`, [{ way, old: 0 }]));
    });
    for (const { way, old } of rows.length > least ? rows : []) {
      const { label = "", slots = [] } = ways[way] ?? {};
      const name = slots[0]?.slot === "declare" ? wordIn(block, keyOf(part, old, 0)) : null;
      if (!name && old < rows.length - 1) continue;
      const what =
        name ??
        (label === "one more" || !label
          ? "the last one"
          : label.replace(/^an? /, many ? "the last " : "the "));
      removed.push(change(`Remove ${what}`, rows.toSpliced(old, 1)));
    }
  });
  return [...added, ...removed];
}
