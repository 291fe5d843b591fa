import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { Button } from "../parts/Button";
import { download, OpenButton, RECORDS } from "../parts/files";
import { Select } from "../parts/Select";
import { call } from "../server/call";
import { game, stem } from "../state/game";
import { whole } from "../state/line";
import { openRecord, record } from "../state/open";
import { SEATS, seats } from "../state/seats";
import { attempt } from "../state/tasks";

async function saveAs(format: string): Promise<void> {
  if (!whole.value) return;
  const isRead = record.value?.moves.every((move, at) => whole.value?.moves[at] === move);
  const players = (isRead && record.value?.players) || seats.value.map((seat) => SEATS[seat]);
  const { text } = await call("write-record", { ...whole.value, question: { format, players } });
  download(`${stem()}.${format}`, text);
}

export function Records(): JSX.Element {
  const [chosen, formats] = [useSignal(""), game.value?.formats ?? []];
  const format = formats.includes(chosen.value) ? chosen.value : (formats[0] ?? "");
  const [read, file] = [record.value, record.value?.file];
  return (
    <section class="panel" aria-label="Records">
      <div class="row">
        <OpenButton label="Open record" accept={RECORDS} onOpen={(file) => openRecord(file, 1)} />
        <Button icon="download" label="Save" onClick={() => attempt(saveAs(format))} />
        {formats.length > 1 && (
          <Select
            label={<span class="unseen">Format</span>}
            value={format}
            among={Object.fromEntries(formats.map((ending) => [ending, `.${ending}`]))}
            onChange={(ending) => (chosen.value = ending)}
          />
        )}
      </div>
      {read?.players.some(Boolean) && <small>{read.players.join(" against ")}</small>}
      {read && file && read.games > 1 && (
        <label class="field">
          <span>Game, of {read.games}</span>
          <input
            type="number"
            min={1}
            max={read.games}
            value={read.number}
            onChange={({ currentTarget: box }) =>
              box.value && box.reportValidity() && attempt(openRecord(file, box.valueAsNumber))
            }
          />
        </label>
      )}
    </section>
  );
}
