// CodeMirror, kept in step with the draft and its findings.

import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  moveCompletionSelection,
  selectedCompletionIndex,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { effect } from "@preact/signals";
import type { Language, Problem } from "../server/types";
import { draft, text } from "../state/work";
import { findings, type Finding } from "./findings";
import { ruleLanguage } from "./words";

/** Kept while another view is shown, for the cursor and for undoing. */
let kept: EditorState | null = null;

function rangeOf(doc: Text, { line, column, length = 1 }: Problem): { from: number; to: number } {
  const { from, text } = doc.line(Math.min(Math.max(line ?? 1, 1), doc.lines));
  const offset = (characters: number) => from + [...text].slice(0, characters).join("").length;
  return { from: offset((column ?? 1) - 1), to: offset((column ?? 1) - 1 + length) };
}

/** The one change that makes the text another, sparing what they start and end with. */
function difference(old: string, next: string) {
  let [from, tail] = [0, 0];
  const shorter = Math.min(old.length, next.length);
  while (from < shorter && old[from] === next[from]) from++;
  while (from + tail < shorter && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: next.slice(from, next.length - tail) };
}

function complete(view: EditorView): boolean {
  if (selectedCompletionIndex(view.state) === null) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

function freshState(doc: string, words: Language): EditorState {
  const keys = [closeBracketsKeymap, defaultKeymap, historyKeymap, searchKeymap, lintKeymap].flat();
  const extensions = [
    [lineNumbers(), lintGutter(), highlightActiveLine(), highlightSelectionMatches()],
    [history(), indentOnInput(), bracketMatching(), closeBrackets(), ruleLanguage(words)],
    // Tab completes. Enter does so only after an arrow, or it would replace a word that is just like another.
    autocompletion({ icons: false, selectOnOpen: false }),
    keymap.of([{ key: "Tab", run: complete }, ...keys]),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": "Rules" }),
    EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged && state.doc.toString() !== text.peek()) draft.value = state.doc.toString();
    }),
  ];
  return EditorState.create({ doc, extensions });
}

export class Editor {
  private readonly view: EditorView;
  private readonly stops: (() => void)[];

  constructor(parent: Element, words: Language) {
    const doc = text.peek() ?? "";
    const state = kept?.doc.toString() === doc ? kept : freshState(doc, words);
    this.view = new EditorView({ parent, state });
    // An edit changes these signals, and CodeMirror takes no change in the middle of another.
    const later = (act: () => void) => queueMicrotask(act);
    this.stops = [
      effect(() => void (text.value !== null && later(() => this.showText()))),
      effect(() => void (findings.value && later(() => this.showFindings()))),
    ];
  }

  private showText(): void {
    const [old, next] = [this.view.state.doc.toString(), text.value];
    if (next !== null && next !== old) this.view.dispatch({ changes: difference(old, next) });
  }

  private showFindings(): void {
    const { state } = this.view;
    const diagnostic = (it: Finding) => {
      const message = [it.message, it.help].filter(Boolean).join("\n");
      return { ...rangeOf(state.doc, it), severity: it.severity, message };
    };
    const placed = findings.value?.filter((it) => it.line);
    if (placed) this.view.dispatch(setDiagnostics(state, placed.map(diagnostic)));
  }

  goTo(problem: Problem): void {
    const { from, to } = rangeOf(this.view.state.doc, problem);
    this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.view.focus();
  }

  close(): void {
    this.stops.forEach((stop) => stop());
    kept = this.view.state;
    this.view.destroy();
  }
}
