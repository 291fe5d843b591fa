// The drawers of the toolbox, and searching them.

import type { utils, WorkspaceSvg } from "blockly/core";
import type { Form } from "../server/blocks";
import { kindOfName } from "./kinds";
import { declaredBy, isLocal, parametersOf, perOf, Scope, suits, type Named } from "./scope";
import { fresh, readyMade, type State } from "./states";
import { COLOURS, formNamed, keyOf, table, type Build } from "./table";

export const READY = "Ready-made";

type Item = utils.toolbox.FlyoutItemInfo;

interface Entry {
  drawer: string;
  state: State;
  title?: string;
  /** What a search looks in: first what the block says, and then what it means. */
  words: [string, string];
}

/** The blocks that most games need come first in their drawers. */
const FIRST =
  `move put.0 carry.0 remove.0 win.0 lose.0 draw.0 if if_else for has_line.0 in any.0 none.0
  empty mine theirs occupied all owned cells cell row.0 rank.0 column.0 union intersection difference
  facing directions number count.0`.split(/\s+/);

function naming(form: string, name: string, scope: Scope, values = 0): State {
  const state = fresh(formNamed(form), scope, { 1: values });
  state.fields = { ...state.fields, [keyOf(0, 0, form === "owned" ? 1 : 0)]: name };
  return state;
}

/** The block that uses a name of the game's. */
function using(named: Named, scope: Scope): State {
  const [{ name }, kind] = [named, kindOfName(named, scope)];
  const values = named.role === "definition" ? parametersOf(named).length : 0;
  if (suits(named, "procedure") && (kind ?? "nothing") === "nothing")
    return naming("perform", name, scope, values);
  const form = values
    ? "call"
    : ({ "per player": "owned", "per cell": "at" }[perOf(named)] ?? "name");
  const state = naming(form, name, scope, values);
  (state.extraState as Build).kind = kind;
  return state;
}

function wordsOf({ name, parts, tip }: Form): [string, string] {
  const ways = parts.flatMap((part) => part.ways);
  const menus = ways
    .flatMap((way) => way.slots)
    .flatMap((it) => (it.slot === "menu" ? it.options.flat() : []));
  const phrases = ways.map((way) => way.phrase.replace(/%\d/g, ""));
  return [[name, ...phrases].join(" "), [tip, ...menus, ...ways.map((way) => way.label)].join(" ")];
}

function entries(workspace: WorkspaceSvg): Entry[] {
  const scope = new Scope(workspace);
  const rank = (name: string) => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);
  const constants = table.constants.map(({ name, category, phrase, tip }): [string, Entry] => {
    return [
      name,
      { drawer: category, state: naming("name", name, scope), words: [`${name} ${phrase}`, tip] },
    ];
  });
  const variable = scope.globals.find((it) => it.role === "variable");
  const forms = table.forms
    .filter((form) => form.offered)
    .map((form): [string, Entry] => {
      const state = fresh(form, scope);
      if (form.name === "assign" && variable)
        state.inputs = { ...state.inputs, [keyOf(0, 0, 0)]: { shadow: using(variable, scope) } };
      return [form.name, { drawer: form.category, state, words: wordsOf(form) }];
    });
  const groups = table.groups.flatMap(({ title, program }): Entry[] => {
    const state = readyMade(program, scope);
    return state ? [{ drawer: READY, state, title, words: [title, ""] }] : [];
  });
  const locals = workspace.getAllBlocks(true).flatMap(declaredBy).filter(isLocal);
  const names = (title: string, all: Named[]) =>
    [...new Map(all.map((it) => [it.name, it])).values()].map((named, at): Entry => {
      return {
        drawer: "Names",
        state: using(named, scope),
        title: at ? undefined : title,
        words: [named.name, ""],
      };
    });
  return [
    ...[...constants, ...forms]
      .sort(([one], [other]) => rank(one) - rank(other))
      .map(([, entry]) => entry),
    ...names(
      "This game’s names",
      scope.globals.filter((it) => it.role !== "rule"),
    ),
    ...names("Names inside its rules", locals),
    ...groups,
  ];
}

function itemsOf({ title, state }: Entry): Item[] {
  const label = title
    ? [
        { kind: "label", text: title },
        { kind: "sep", gap: 4 },
      ]
    : [];
  return [...label, { kind: "block", gap: 14, ...state }] as Item[];
}

export const DRAWERS = { [READY]: "#e3a008", ...COLOURS };

export const TOOLBOX: utils.toolbox.ToolboxDefinition = {
  kind: "categoryToolbox",
  contents: Object.entries(DRAWERS).map(([name, colour]) => ({
    kind: "category",
    name,
    colour,
    custom: name,
    toolboxitemid: name,
  })),
};

export function fillDrawers(workspace: WorkspaceSvg): void {
  for (const name of Object.keys(DRAWERS)) {
    const items = () =>
      entries(workspace)
        .filter((it) => it.drawer === name)
        .flatMap(itemsOf);
    workspace.registerToolboxCategoryCallback(name, items);
  }
}

const MOST_FOUND = 25;

/** The blocks that have each word of a query, those that say it themselves first. */
export function search(workspace: WorkspaceSvg, query: string): Item[] {
  const wanted = query.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (text: string) => wanted.every((word) => text.toLowerCase().includes(word));
  const all = entries(workspace);
  const found = new Set([
    ...all.filter(({ words }) => has(words[0])),
    ...all.filter(({ words }) => has(words.join(" "))),
  ]);
  const items = [...found]
    .slice(0, MOST_FOUND)
    .flatMap((it) => itemsOf(it.drawer === READY ? it : { ...it, title: undefined }));
  return items[0] ? items : [{ kind: "label", text: "No block has these words." }];
}
