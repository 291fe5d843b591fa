// Colours, completion and help, all from the server's table of the language.

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { LanguageSupport, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { hoverTooltip } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Language, Word } from "../server/types";

const NAME = /[\p{L}_][\p{L}\p{N}_]*/u;
const TEXT = /"(?:[^"\\]|\\.)*"?/;
const TEXT_OR_COMMENT = new RegExp(`${TEXT.source}|#.*`, "g");

interface State {
  /** How many brackets are open. */
  depth: number;
}

function help({ usage, meaning }: Word): HTMLElement {
  const element = (tag: string, textContent: string) => {
    return Object.assign(document.createElement(tag), { textContent });
  };
  const box = Object.assign(element("div", ""), { className: "help" });
  const parts = meaning.split("`").map((part, at) => (at % 2 ? element("code", part) : part));
  box.append(element("b", usage), ...parts);
  return box;
}

/** Whether what follows the start of a line is outside quotes and comments. */
function isCode(before: string): boolean {
  return !/["#]/.test(before.replace(/"(?:[^"\\]|\\.)*"/g, ""));
}

function completer(words: Language) {
  const plain =
    (type: string) =>
    (label: string): Completion => ({ label, type });
  const explained = (word: Word): Completion => {
    const detail = word.usage.startsWith(`${word.name}(`) ? word.usage.slice(word.name.length) : "";
    return {
      label: word.name,
      type: "function",
      detail: detail.split(" or ")[0],
      info: () => help(word),
    };
  };
  const keywords = [...words.declarations, ...words.reserved].map(plain("keyword"));
  const usual = [...words.builtins.map(explained), ...keywords];
  const looks = [...words.hints.map(explained), ...words.lookWords.map(plain("constant"))];
  return (context: CompletionContext): CompletionResult | null => {
    const [typed, line] = [context.matchBefore(NAME), context.state.doc.lineAt(context.pos)];
    if (!isCode(line.text.slice(0, context.pos - line.from)) || !(typed ?? context.explicit))
      return null;
    const known = /^\s*look\s/.test(line.text) ? looks : usual;
    const code = context.state.doc.toString().replace(TEXT_OR_COMMENT, "");
    const own = new Set(code.match(new RegExp(NAME, "gu")));
    [typed?.text ?? "", ...known.map((it) => it.label)].forEach((name) => own.delete(name));
    return {
      from: typed?.from ?? context.pos,
      options: [...known, ...[...own].map(plain("variable"))],
    };
  };
}

export function ruleLanguage(words: Language): LanguageSupport {
  const byName = (all: Word[]) => new Map(all.map((word) => [word.name, word]));
  const [builtins, hints] = [byName(words.builtins), byName(words.hints)];
  const language = StreamLanguage.define<State>({
    startState: () => ({ depth: 0 }),
    token(stream, state) {
      if (stream.eatSpace()) return null;
      if (stream.match(/^#.*/)) return "comment";
      if (stream.match(TEXT)) return "string";
      if (stream.match(/^\d+(\.\d+)?/)) return "number";
      if (stream.match(NAME)) {
        const name = stream.current();
        const declares = state.depth === 0 && words.declarations.includes(name);
        if (declares || words.reserved.includes(name)) return "keyword";
        return builtins.has(name) ? "macroName" : null;
      }
      const sign = stream.next() ?? "";
      state.depth = Math.max(0, state.depth + +"{([".includes(sign) - +"})]".includes(sign));
      return "operator";
    },
    indent: ({ depth }, after, { unit }) => unit * Math.max(0, depth - +/^\s*[})\]]/.test(after)),
    languageData: {
      commentTokens: { line: "#" },
      closeBrackets: { brackets: ["(", "[", "{", '"'] },
      indentOnInput: /^\s*\}$/,
      autocomplete: completer(words),
    },
  });
  const hover = hoverTooltip(({ state }, at) => {
    const [range, line] = [state.wordAt(at), state.doc.lineAt(at)];
    const known = /^\s*look\s/.test(line.text) ? hints : builtins;
    const word =
      range &&
      isCode(line.text.slice(0, at - line.from)) &&
      known.get(state.sliceDoc(range.from, range.to));
    return word ? { pos: range.from, end: range.to, create: () => ({ dom: help(word) }) } : null;
  });
  return new LanguageSupport(language, [hover, syntaxHighlighting(classHighlighter)]);
}
