// The cells of the chosen block, lit on the board.

import { computed, signal } from "@preact/signals";
import { Events, type Block, type WorkspaceSvg } from "blockly/core";
import type { JSX } from "preact";
import { Button } from "../parts/Button";
import { Prose } from "../parts/Prose";
import type { Lit, Spotlight } from "../server/blocks";
import { call } from "../server/call";
import { game } from "../state/game";
import { place, position } from "../state/line";
import { kindOf } from "./kinds";
import { known } from "./known";
import { programOf } from "./program";
import { isLocal, Scope } from "./scope";
import { constants } from "./table";

/** The id of a block. It stays chosen while the board is played on. */
const chosen = signal<string | null>(null);
const lit = signal<Lit | null>(null);
/** The index of the one case that is shown. */
const only = signal<number | null>(null);

const shown = computed(() => {
  const cases = lit.value?.cases ?? [];
  const one = cases[only.value ?? -1] ?? (cases.length === 1 ? cases[0] : undefined);
  return {
    given: one?.given ?? [],
    cells: new Set((one ? [one] : cases).flatMap((it) => it.cells)),
  };
});

/** A press chooses the very block under it, even one that Blockly doesn't let be selected. */
export function listenForChoice(workspace: WorkspaceSvg): void {
  const press = ({ target }: Event) => {
    const id = (target as Element).closest("[data-id]")?.getAttribute("data-id");
    if (id || (target as Element).matches(".blocklyMainBackground")) chosen.value = id ?? null;
  };
  workspace.getParentSvg().addEventListener("pointerdown", press, true);
  workspace.addChangeListener((event) => {
    const isPressed = workspace.getBlockById(chosen.value ?? "")?.isShadow();
    if (event instanceof Events.Selected && event.newElementId && !isPressed)
      chosen.value = event.newElementId;
    if (event instanceof Events.BlockDrag && event.isStart) chosen.value = event.blockId ?? null;
  });
}

/** What to ask the server about a block, or why it can't be asked. */
function spotlightOf(block: Block, scope: Scope): Spotlight | string {
  const inside = block.getDescendants(false);
  const uses = scope.uses(inside);
  const stray = uses.find((it) => !it.named && !constants.has(it.name));
  if (stray) return `\`${stray.name}\` has no value where this block is`;
  if (!uses.some(({ named }) => named && isLocal(named) && !inside.includes(named.block)))
    return { blocks: programOf([block]).program };
  const span = known.value?.facts.get(block.id)?.span;
  return span && known.value?.text === game.value?.text ? { span } : "the rules have a mistake";
}

/** Runs whenever the choice, the blocks or the position change. */
export async function light(workspace: WorkspaceSvg, stop: AbortSignal): Promise<void> {
  const [block, where] = [known.value && workspace.getBlockById(chosen.value ?? ""), place.value];
  const scope = new Scope(workspace);
  if (!block || !where || !kindOf(block, scope)?.startsWith("cell")) return void (lit.value = null);
  block.addClass("lighting");
  stop.addEventListener("abort", () => block.removeClass("lighting"));
  const question = spotlightOf(block, scope);
  lit.value =
    typeof question === "string"
      ? { cases: [], why: question }
      : await call("light", { ...where, question }, stop);
  only.value = null;
}

export function LitCells(): JSX.Element {
  const { cells, given } = shown.value;
  const spots = position.value?.picture.spots ?? [];
  return (
    <g class="lit" aria-hidden="true">
      {spots.map(
        (it) => cells.has(it.name) && <path class="on" data-lit={it.name} d={it.outline} />,
      )}
      {spots.map((it) => given.includes(it.name) && <path class="given" d={it.outline} />)}
    </g>
  );
}

export function LitCaption(): JSX.Element {
  const [{ cases = [], why = null } = {}, { size }] = [lit.value ?? undefined, shown.value.cells];
  const count = size === 1 ? "1 cell" : `${size || "No"} cells`;
  const choose = ({ currentTarget }: { currentTarget: HTMLSelectElement }) =>
    (only.value = currentTarget.selectedIndex ? currentTarget.selectedIndex - 1 : null);
  return (
    <section class="caption" aria-label="Lit cells" aria-live="polite">
      {!lit.value && (
        <small>
          {position.value?.picture.spots[0] && "Click a block of cells to see them on the board."}
        </small>
      )}
      {why && (
        <small>
          <Prose text={`Nothing is lit: ${why}.`} />
        </small>
      )}
      {cases[0] && (
        <p>
          {count}
          {cases.length === 1 && cases[0].label && ` for ${cases[0].label}`}
        </p>
      )}
      {cases[1] && (
        <select aria-label="Case" onChange={choose}>
          <option selected={only.value === null}>over all {cases.length} choices</option>
          {cases.map((it, at) => (
            <option selected={only.value === at}>{it.label}</option>
          ))}
        </select>
      )}
      {lit.value && (
        <Button
          bare
          icon="close"
          label="Put the lights out"
          onClick={() => (chosen.value = null)}
        />
      )}
    </section>
  );
}
