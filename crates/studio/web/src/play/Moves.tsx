import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Stepper } from "../parts/Stepper";
import type { Position } from "../server/types";
import { goBy, goTo, playTyped, position } from "../state/line";
import { thinking } from "../state/seats";
import { attempt } from "../state/tasks";

/** For each round, the indexes of each side's moves: an extra turn stays in the round. */
function rounds(played: Position["played"]): [number[], number[]][] {
  const all: [number[], number[]][] = [];
  played.forEach(({ mover }, index) => {
    if (index === 0 || (mover === 0 && played[index - 1]?.mover === 1)) all.push([[], []]);
    all.at(-1)?.[mover].push(index);
  });
  return all;
}

export function Moves(): JSX.Element {
  const [played, at] = [position.value?.played ?? [], position.value?.at ?? 0];
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    const shown = list.current;
    if (!shown) return;
    // The observer also fires at once, so it covers a new move as well as a panel that shrinks.
    const observer = new ResizeObserver(() => {
      const current = shown.querySelector<HTMLElement>("[aria-current=true]");
      shown.scrollTo(0, (current?.offsetTop ?? 0) - shown.clientHeight / 2);
    });
    observer.observe(shown);
    return () => observer.disconnect();
  }, [at]);
  const move = (index: number) => (
    <button
      type="button"
      tabindex={-1}
      aria-current={index + 1 === at}
      onClick={() => goTo(index + 1)}
    >
      {played[index]?.text}
    </button>
  );
  return (
    <section class="panel moves" aria-label="Moves">
      <header>
        <h2>Moves</h2>
        <Stepper unit="move" at={at} last={played.length} goBy={goBy} />
      </header>
      <ol ref={list}>
        {rounds(played).map((round) => (
          <li>
            {round.map((side) => (
              <span>{side.map(move)}</span>
            ))}
          </li>
        ))}
      </ol>
      <TypedMove />
    </section>
  );
}

function TypedMove(): JSX.Element {
  const text = useSignal("");
  const example = position.value?.choices.find((choice) => choice.ends && !position.value?.begun);
  const onSubmit = (event: Event) => {
    event.preventDefault();
    if (!text.value.trim() || thinking.value) return;
    attempt(playTyped(text.value.trim()).then(() => (text.value = "")));
  };
  return (
    <form onSubmit={onSubmit}>
      <input
        aria-label="Type a move"
        placeholder={example ? `Type a move, such as ${example.text}` : "Type a move"}
        autocapitalize="off"
        spellcheck={false}
        value={text.value}
        onInput={(event) => (text.value = event.currentTarget.value)}
      />
    </form>
  );
}
