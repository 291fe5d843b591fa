// The panels that say which tree is searched, and how.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { Button } from "../parts/Button";
import { OpenButton } from "../parts/files";
import { numbers, Select } from "../parts/Select";
import { call } from "../server/call";
import type { TreeSettings, Upload } from "../server/types";
import { game } from "../state/game";
import { position } from "../state/line";
import { randomTree, settings, source, trace, typed } from "./search";

const [branches, levels] = [signal("3"), signal("3")];

function change(some: Partial<TreeSettings>): void {
  settings.value = { ...settings.value, ...some };
}

function OfPosition(): JSX.Element {
  const [at, depth] = [position.value?.at ?? 0, settings.value.depth];
  const usual =
    depth === null && trace.value?.depth ? `Automatic (${trace.value.depth})` : "Automatic";
  return (
    <>
      <p>
        {game.value?.title}, {at > 0 ? `after move ${at}` : "at the start"}.{" "}
        <a href="#play">Change it</a>
      </p>
      <Select
        label="Depth"
        value={String(depth ?? 0)}
        among={{ 0: usual, ...numbers(1, 12) }}
        onChange={(depth) => change({ depth: Number(depth) || null })}
      />
    </>
  );
}

function Typed(): JSX.Element {
  const open = async (file: Upload) => void (typed.value = (await call("decode", file)).text);
  const roll = () => (typed.value = randomTree(Number(branches.value), Number(levels.value)));
  return (
    <>
      <textarea
        aria-label="The tree, as nested lists or .efg text"
        rows={4}
        spellcheck={false}
        value={typed.value}
        onInput={(event) => (typed.value = event.currentTarget.value)}
      />
      <div class="row">
        <Select
          label="Moves"
          value={branches.value}
          among={numbers(2, 4)}
          onChange={(it) => (branches.value = it)}
        />
        <Select
          label="Levels"
          value={levels.value}
          among={numbers(2, 5)}
          onChange={(it) => (levels.value = it)}
        />
      </div>
      <div class="row">
        <Button icon="dice" label="Random tree" onClick={roll} />
        <OpenButton label="Open .efg" accept=".efg" onOpen={open} />
      </div>
    </>
  );
}

export function Source(): JSX.Element {
  const tab = (which: typeof source.value, label: string) => (
    <Button label={label} pressed={source.value === which} onClick={() => (source.value = which)} />
  );
  return (
    <section class="panel" aria-label="Source">
      <div class="tabs">
        {tab("position", "This position")}
        {tab("typed", "A tree of numbers")}
      </div>
      {source.value === "position" ? <OfPosition /> : <Typed />}
    </section>
  );
}

export function Method(): JSX.Element {
  const prunings = { ties: "When α ≥ β", strict: "When α > β", off: "None: minimax" };
  const orders = {
    given: "As given",
    reversed: "Reversed",
    best: "Best first",
    worst: "Worst first",
  };
  return (
    <>
      <Select
        label="Pruning"
        value={settings.value.pruning}
        among={prunings}
        onChange={(pruning) => change({ pruning })}
      />
      <Select
        label="Move order"
        value={settings.value.order}
        among={orders}
        onChange={(order) => change({ order })}
      />
    </>
  );
}
