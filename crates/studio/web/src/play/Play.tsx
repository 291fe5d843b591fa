import type { JSX } from "preact";
import { Advice } from "../board/Advice";
import { Table } from "../board/Table";
import { Button } from "../parts/Button";
import { place, play, position } from "../state/line";
import { thinking } from "../state/seats";
import { About } from "./About";
import { candidates, hint, hintWanted } from "./advice";
import { AnalysisPanel } from "./AnalysisPanel";
import { Moves } from "./Moves";
import { Records } from "./Records";
import { GameButtons, Seats } from "./Seats";

function Candidates(): JSX.Element {
  return <Advice moves={candidates.value} spots={position.value?.picture.spots ?? []} />;
}

function Hint(): JSX.Element {
  const move = hint.value?.text;
  if (move !== undefined)
    return <Button primary icon="hint" label={`Play ${move}`} onClick={() => play(move)} />;
  const isWaiting = hintWanted.value === place.value;
  const disabled = isWaiting || !position.value?.choices[0] || thinking.value !== null;
  return (
    <Button
      icon="hint"
      label="Hint"
      disabled={disabled}
      onClick={() => (hintWanted.value = place.value)}
    />
  );
}

export function Play(): JSX.Element {
  return (
    <main class="play">
      <Table>
        <Candidates />
      </Table>
      <aside>
        <section class="panel" aria-label="Players">
          <Seats />
          <div class="row">
            <GameButtons />
            <Hint />
          </div>
        </section>
        <AnalysisPanel />
        <Moves />
        <Records />
        <About />
      </aside>
    </main>
  );
}
