import { batch } from "@preact/signals";
import type { JSX } from "preact";
import { Figure } from "../board/Marks";
import { Button } from "../parts/Button";
import { Select } from "../parts/Select";
import type { Side } from "../server/types";
import { game } from "../state/game";
import { position, turned } from "../state/line";
import { paused, restart, SEATS, seats, undo, type Seat } from "../state/seats";

function seat(side: Side, who: Seat): void {
  batch(() => {
    seats.value = side === 0 ? [who, seats.value[1]] : [seats.value[0], who];
    paused.value = false;
  });
}

export function Seats(): JSX.Element {
  const select = (side: Side) => (
    <Select
      label={
        <>
          <Figure marks={position.value?.picture.emblems[side]} />
          {game.value?.players[side]}
        </>
      }
      value={seats.value[side]}
      among={SEATS}
      onChange={(who) => seat(side, who)}
    />
  );
  return (
    <div class="seats">
      {select(0)}
      {select(1)}
    </div>
  );
}

export function GameButtons(): JSX.Element {
  const isBegun = Boolean(position.value?.at || position.value?.begun);
  return (
    <>
      <Button icon="restart" label="Restart" onClick={restart} />
      <Button icon="undo" label="Undo" disabled={!isBegun} onClick={undo} />
      <Button
        bare
        icon="turn"
        label="Turn the board"
        onClick={() => (turned.value = !turned.value)}
      />
    </>
  );
}
