import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../parts/Button";
import { call } from "../server/call";
import { language } from "../state/game";
import { attempt } from "../state/tasks";
import { draft, text } from "../state/work";
import { Editor } from "./editor";
import { Editable, Workbench } from "./Workbench";

async function tidy(): Promise<void> {
  const old = text.value ?? "";
  const tidied = (await call("format", { text: old })).text;
  if (text.value === old && tidied !== old) draft.value = tidied;
}

export function Rules(): JSX.Element {
  return (
    <Editable>
      <Text />
    </Editable>
  );
}

function Text(): JSX.Element {
  const [parent, editor] = [useRef<HTMLDivElement>(null), useRef<Editor | null>(null)];
  useLayoutEffect(() => {
    editor.current = parent.current && language.value && new Editor(parent.current, language.value);
    return () => editor.current?.close();
  }, []);
  return (
    <Workbench
      tools={<Button icon="tidy" label="Tidy" onClick={() => attempt(tidy())} />}
      placeOf={({ line }) => (line ? `Line ${line}` : "Rules")}
      goTo={(problem) => editor.current?.goTo(problem)}
    >
      <div class="editor" ref={parent} />
    </Workbench>
  );
}
