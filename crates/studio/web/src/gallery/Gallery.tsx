import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { Still } from "../board/Marks";
import { Button } from "../parts/Button";
import { OpenButton, RECORDS } from "../parts/files";
import { call } from "../server/call";
import type { Card, Routes } from "../server/types";
import { language } from "../state/game";
import { create, openBundled, openFile, openSaved } from "../state/open";
import { attempt, tell, useWatch } from "../state/tasks";
import { show, type View } from "../state/view";
import { file, isLaunched, save } from "../state/work";

export function Gallery(): JSX.Element {
  const cards = useSignal<Routes["gallery"][1] | null>(null);
  const refresh = async (stop?: AbortSignal) => {
    await save();
    cards.value = await call("gallery", {}, stop);
  };
  useWatch(refresh);

  const remove = async ({ id }: Card) => {
    tell(`The game was moved to ${(await call("remove-work", { id })).to}`);
    const other = cards.value?.bundled[0];
    if (file.value?.id === id && other) await openBundled(other.id);
    await refresh();
  };
  const own = (card: Card) => (
    <GameCard
      key={card.id}
      card={card}
      open={async () => openSaved(await call("read-work", { id: card.id }))}
    >
      <small>{isLaunched(card.id) ? "from the command line" : `${card.id}.game`}</small>
      {!isLaunched(card.id) && (
        <Button
          bare
          icon="remove"
          label={`Remove ${card.id}`}
          onClick={() => attempt(remove(card))}
        />
      )}
    </GameCard>
  );
  const start = () => attempt(create("my-game", language.value?.template ?? ""));
  return (
    <main class="gallery" aria-busy={!cards.value}>
      <header>
        <div>
          <h1>Pick a game, or invent one</h1>
          <p>Each is a page of rules that you can change. The computer plays whatever you write.</p>
        </div>
        <OpenButton label="Open a file" accept={`.game,.sgs,.efg,${RECORDS}`} onOpen={openFile} />
        <Button
          icon="block"
          label="Build with blocks"
          onClick={() => attempt(create("my-game", "", "blocks"))}
        />
        <Button primary icon="plus" label="New game" onClick={start} />
      </header>
      {cards.value?.own[0] && <h2>Your games</h2>}
      <ul>{cards.value?.own.map(own)}</ul>
      {cards.value?.own[0] && <h2>Bundled games</h2>}
      <ul>
        {cards.value?.bundled.map((card) => (
          <GameCard card={card} open={() => openBundled(card.id)} />
        ))}
      </ul>
    </main>
  );
}

interface Props {
  card: Card;
  open: () => Promise<void>;
  children?: (JSX.Element | false)[];
}

function GameCard({ card, open, children }: Props): JSX.Element {
  const openIn = (view: View) => attempt(open().then(() => show(view)));
  return (
    <li class="card" data-game={card.id}>
      <button type="button" class="cover" onClick={() => openIn(card.picture ? "play" : "rules")}>
        <div class="picture">{card.picture && <Still picture={card.picture} />}</div>
        <h3>{card.title}</h3>
      </button>
      <p>{card.about}</p>
      <footer>
        <Button label="Play" disabled={!card.picture} onClick={() => openIn("play")} />
        <Button label="Edit rules" onClick={() => openIn("rules")} />
        <Button bare icon="block" label="Open as blocks" onClick={() => openIn("blocks")} />
        {children}
      </footer>
    </li>
  );
}
