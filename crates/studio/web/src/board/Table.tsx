import type { ComponentChildren, JSX } from "preact";
import { Button, classes } from "../parts/Button";
import { Prose } from "../parts/Prose";
import type { Choice, Position } from "../server/types";
import { game, refusal } from "../state/game";
import { position, stale } from "../state/line";
import { due, paused, playOn, restart, thinking } from "../state/seats";
import { messageOf } from "../state/tasks";
import { view } from "../state/view";
import { Board } from "./Board";
import { Facts, Figure } from "./Marks";
import { cancel, offered, picked, take } from "./picking";

const MOST_BUTTONS = 300;

/** All that is needed to play: whose turn it is, the board, and the moves that have no cell. */
export function Table({ children }: { children?: ComponentChildren }): JSX.Element {
  const now = position.value;
  if (!now) {
    const failure = !game.value && refusal.value?.failure;
    const mend = (
      <>
        The board appears once{" "}
        {view.value === "play" ? <a href="#rules">the rules</a> : "the rules"} have no mistakes.
      </>
    );
    return (
      <section class="table blank" aria-busy={!failure}>
        {failure && <p>{failure.problems.length > 0 ? mend : messageOf(failure)}</p>}
      </section>
    );
  }
  const hasBoard = now.picture.size[0] > 0;
  return (
    <section
      class={classes({ table: true, boardless: !hasBoard })}
      aria-label="Game"
      aria-busy={stale.value}
      onKeyDown={(event) => event.key === "Escape" && cancel()}
    >
      <Status now={now} />
      {hasBoard && (
        <div class="stage">
          <Board now={now}>{children}</Board>
        </div>
      )}
      <div class="under">
        <Facts picture={now.picture} />
        <Offers now={now} />
      </div>
    </section>
  );
}

function Status({ now }: { now: Position }): JSX.Element {
  const name = game.value?.players[now.mover] ?? "";
  const turn = thinking.value ? "is thinking" : now.begun ? `goes on from ${now.begun}` : "to move";
  return (
    <div class={classes({ status: true, over: now.result, fault: now.fault })}>
      {!now.result && !now.fault && <Figure marks={now.picture.emblems[now.mover]} />}
      <p role="status">
        {now.fault ? (
          <Prose
            text={`The rules fail${now.fault.line ? ` at line ${now.fault.line}` : ""}: ${now.fault.message}`}
          />
        ) : (
          (now.result ?? `${name} ${turn}`)
        )}
      </p>
      {now.result && <Button icon="restart" label="Play again" onClick={restart} />}
      {thinking.value && (
        <Button bare icon="pause" label="Pause" onClick={() => (paused.value = true)} />
      )}
      {due.value && !thinking.value && <Button icon="play" label="Play on" onClick={playOn} />}
    </div>
  );
}

function Offers({ now }: { now: Position }): JSX.Element {
  const isBegun = now.steps.length > 0 || (picked.value.length > 0 && offered.value.length > 0);
  const isUrgent = picked.value.length > 0 || offered.value.length === now.choices.length;
  const isAlike = (choice: Choice) =>
    offered.value.some((it) => it !== choice && it.label === choice.label);
  const offer = (choice: Choice) => (
    <button type="button" class={classes({ urgent: isUrgent })} onClick={() => take(choice)}>
      {choice.figure !== null && <Figure marks={now.picture.figures[choice.figure]} />}
      {isAlike(choice) ? choice.text : choice.label}
    </button>
  );
  return (
    <div class="offers" role="group" aria-label="Choices">
      {offered.value.slice(0, MOST_BUTTONS).map(offer)}
      {isBegun && <Button icon="close" label="Cancel" onClick={cancel} />}
      {(now.cut || offered.value.length > MOST_BUTTONS) && <small>Other moves can be typed.</small>}
    </div>
  );
}
