// The menus and words on blocks.

import { FieldDropdown, FieldLabelSerializable, FieldTextInput } from "blockly/core";
import type { Block, Field, Menu as Items, MenuItem } from "blockly/core";
import type { Slot, Usage } from "../server/blocks";
import { language } from "../state/game";
import { fits, kindOf, kindOfName, wantedOf } from "./kinds";
import { CellsField, DirectionsField } from "./pickers";
import { isLocal, Scope, suits, type Named } from "./scope";
import { constants, table } from "./table";

type Option = [phrase: string, word: string];

/** A menu that is filled when it opens, and holds any word that a file may have there. */
export class Menu extends FieldDropdown {
  private offered: Option[] = [];

  constructor(
    private readonly list: (block: Block) => Option[],
    private readonly phraseOf: (word: string) => string,
  ) {
    super([["", ""]]);
    this.maxDisplayLength = 40;
  }

  override getOptions(): Option[] {
    // Blockly asks before this class has its members.
    return (this.offered as Option[] | undefined)?.length ? this.offered : [["", ""]];
  }

  protected override showEditor_(event?: MouseEvent): void {
    const [block, word] = [this.getSourceBlock(), this.getValue() ?? ""];
    this.offered = block ? this.list(block) : [];
    if (this.SERIALIZABLE && !this.offered.some((it) => it[1] === word))
      this.offered.unshift([this.phraseOf(word), word]);
    super.showEditor_(event);
  }

  protected override doClassValidation_(word?: string): string | null {
    return word ?? null;
  }

  protected override getText_(): string {
    return this.phraseOf(this.getValue() ?? "");
  }
}

/** A menu of things to do. */
export class Actions extends Menu {
  override SERIALIZABLE = false;

  constructor(
    phrase: string,
    private readonly actions: (block: Block) => [string, () => void][],
  ) {
    super(
      (block) => actions(block).map(([words], at) => [words, String(at)]),
      () => phrase,
    );
  }

  override isSerializable(): boolean {
    return false;
  }

  protected override onItemSelected_(_: Items, item: MenuItem): void {
    const block = this.getSourceBlock();
    if (block) this.actions(block)[Number(item.getValue())]?.[1]();
  }
}

/** The blocks whose name is the game's own, though a built-in has it too. */
export const hiding = new WeakSet<Block>();

function namesFor(block: Block, usage: Usage): Option[] {
  const scope = new Scope(block.workspace);
  const seen = scope.seenBy(block);
  const own = block.getParent() ? null : kindOf(block, scope);
  const takes =
    own === "cell" || own === "cells"
      ? ["cell" as const, "cells" as const]
      : own
        ? [own]
        : wantedOf(block, scope);
  const isOffered = (named: Named) => {
    const kind = kindOfName(named, scope);
    if (usage === "owned" && isLocal(named)) return kind === "piece";
    return suits(named, usage) && (!["value", "call"].includes(usage) || fits(kind, takes));
  };
  const isBuiltIn = (it: { name: string }) =>
    usage === "value" && !seen.some((own) => own.name === it.name && own.role !== "rule");
  return [
    ...seen.filter(isOffered).map(({ name }): Option => [name, name]),
    ...table.constants
      .filter((it) => isBuiltIn(it) && fits(it.gives, takes))
      .map((it): Option => [it.phrase, it.name]),
  ];
}

/** `mend` makes what is typed acceptable, or refuses it. What a file says is taken as it is. */
class Typed extends FieldTextInput {
  constructor(
    private readonly mend: (typed: string) => string | null,
    longest = 50,
  ) {
    super("", undefined, { spellcheck: false });
    this.maxDisplayLength = longest;
  }

  protected override doClassValidation_(word?: unknown): string | null {
    return this.isBeingEdited_ ? this.mend(String(word)) : String(word);
  }
}

function asName(typed: string): string | null {
  const name = typed
    .trim()
    .normalize()
    .replace(/[\s-]+/g, "_");
  const isName = /^[\p{XID_Start}_]\p{XID_Continue}{0,999}$/u.test(name);
  return isName && !language.peek()?.reserved.includes(name) ? name : null;
}

function asNumber(typed: string): string | null {
  const number = typed.normalize("NFKC").replace(/\s/g, "").replace(/^[−–]/, "-").replace(",", ".");
  return /^-?\d+(\.\d+)?$/.test(number) ? number : null;
}

function asText(typed: string): string {
  const plain = typed.replaceAll('"', "'").replaceAll("\\", "/");
  return plain.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, " ");
}

export function fieldFor(slot: Slot, block: Block): Field {
  switch (slot.slot) {
    case "menu": {
      const phraseOf = (word: string) => slot.options.find((it) => it[1] === word)?.[0] ?? word;
      return new Menu(() => [...slot.options], phraseOf);
    }
    case "use": {
      const isPlain = () => slot.of !== "value" || hiding.has(block);
      const phraseOf = (name: string) => (!isPlain() && constants.get(name)?.phrase) || name;
      return new Menu((it) => namesFor(it, slot.of), phraseOf);
    }
    case "declare":
      return new Typed(asName);
    case "number":
      return new Typed(asNumber);
    case "text":
      return new Typed(asText, 110);
    case "literal":
      return new Typed((typed) => asText(typed).replace(/[{}\s]/g, ""));
    case "note":
      return new Typed((typed) => typed, 110);
    case "cell":
    case "cells":
      return new CellsField(slot.slot === "cells");
    case "directions":
      return new DirectionsField(slot.facing);
    default:
      return new FieldLabelSerializable("");
  }
}
