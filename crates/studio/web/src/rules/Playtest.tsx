import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Button } from "../parts/Button";
import { download } from "../parts/files";
import { counted, Prose } from "../parts/Prose";
import { Select } from "../parts/Select";
import { call } from "../server/call";
import type { PlaytestProgress, Rules } from "../server/types";
import { stem } from "../state/game";
import { messageOf, useWatch } from "../state/tasks";

const LENGTHS = { 3: "3 seconds", 10: "10 seconds", 30: "30 seconds", 120: "2 minutes" };

/** A dialog that runs `playtest` for as long as it is open. */
export function Playtest({ rules, onClose }: { rules: Rules; onClose: () => void }): JSX.Element {
  const [dialog, seconds] = [useRef<HTMLDialogElement>(null), useSignal("10")];
  const [report, failure] = [useSignal<string | null>(null), useSignal<string | null>(null)];
  const progress = useSignal<PlaytestProgress | null>(null);
  useEffect(() => dialog.current?.showModal(), []);
  useWatch(async (stop) => {
    report.value = failure.value = progress.value = null;
    try {
      const request = { rules, seconds: Number(seconds.value) };
      report.value = (await call("playtest", request, stop, (it) => (progress.value = it))).html;
    } catch (error) {
      if (!stop.aborted) failure.value = messageOf(error);
    }
  });
  const save = () => download(`${stem()}-playtest.html`, report.value ?? "");
  const { doing = "starting", games = 0 } = progress.value ?? {};
  return (
    <dialog ref={dialog} class="playtest" aria-label="Playtest" onClose={onClose}>
      <header class="row">
        <h2>Playtest</h2>
        <Select<string>
          label="Length"
          value={seconds.value}
          among={LENGTHS}
          onChange={(it) => (seconds.value = it)}
        />
        <Button icon="download" label="Report" disabled={!report.value} onClick={save} />
        <Button bare icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </header>
      {report.value ? (
        <iframe title="Report" sandbox="" srcdoc={report.value} />
      ) : (
        <div class="waiting">
          {!failure.value && <progress aria-label="Playing" />}
          <p>
            <Prose
              text={failure.value ?? `${messageOf(doing)}: ${counted(games, "game")} so far`}
            />
          </p>
        </div>
      )}
    </dialog>
  );
}
