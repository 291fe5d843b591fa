import { useSignal, type Signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { classes } from "../parts/Button";
import type { Picture, Point, Position, Spot } from "../server/types";
import { stale } from "../state/line";
import { at, Layers, Marks, viewBox } from "./Marks";
import { held, lifts, meant, neighbour, pick, picked, targets } from "./picking";
import { slide } from "./slide";

const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** From this many empty targets on, their marks are faint. */
const CROWD = 30;

interface Press {
  cell: number | undefined;
  /** Whether pressing picked the piece up, so that letting go there does no more. */
  lifted: boolean;
  drags: boolean;
}

function cellOf(element: EventTarget | null): number | undefined {
  const cell = element instanceof SVGElement ? element.dataset["cell"] : undefined;
  return cell === undefined ? undefined : Number(cell);
}

function cellUnder({ clientX, clientY }: PointerEvent): number | undefined {
  const cell = cellOf(document.elementFromPoint(clientX, clientY));
  return cell === undefined ? undefined : meant(cell);
}

/** The board to move on. Children are drawn over the pieces. */
export function Board({
  now,
  children,
}: {
  now: Position;
  children?: ComponentChildren;
}): JSX.Element {
  const { picture } = now;
  const [svg, press] = [useRef<SVGSVGElement>(null), useRef<Press | null>(null)];
  const [shown, dropped] = [useRef(now), useRef(false)];
  const [pointer, hovered] = [useSignal<Point | null>(null), useSignal<number | undefined>()];
  const [dragged, focused] = [useSignal<number | undefined>(), useSignal(0)];

  useLayoutEffect(() => {
    if (svg.current && !dropped.current) slide(svg.current, shown.current, now);
    [shown.current, dropped.current] = [now, false];
  }, [now]);

  const onPointerDown = (event: PointerEvent) => {
    const cell = cellUnder(event);
    if (event.button !== 0 || cell === undefined) return;
    const lifted = lifts(cell);
    if (lifted) pick(cell);
    press.current = { cell, lifted, drags: cell === held.value };
    svg.current?.setPointerCapture(event.pointerId);
  };
  const onPointerMove = (event: PointerEvent) => {
    hovered.value = event.pointerType === "touch" ? undefined : cellUnder(event);
    if (!press.current?.drags) return;
    const onScreen = new DOMPoint(event.clientX, event.clientY);
    const { x, y } = onScreen.matrixTransform(svg.current?.getScreenCTM()?.inverse());
    [pointer.value, dragged.value] = [[x, y], press.current.cell];
  };
  const release = () => ([press.current, pointer.value, dragged.value] = [null, null, undefined]);
  const onPointerUp = (event: PointerEvent) => {
    const [begun, cell] = [press.current, cellUnder(event)];
    release();
    if (!begun || cell === undefined) return;
    dropped.current = begun.drags && cell !== begun.cell && targets.value.has(cell);
    if (dropped.current || (cell === begun.cell && !begun.lifted)) pick(cell);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const [cell, direction] = [cellOf(event.target), ARROWS[event.key]];
    if (cell === undefined || !(direction || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (!direction) return pick(meant(cell));
    focused.value = neighbour(picture.spots, cell, direction);
    svg.current?.querySelector<SVGElement>(`[data-cell="${focused.value}"]`)?.focus();
  };

  const cell = ({ name, holds, outline }: Spot, index: number) => (
    <path
      d={outline}
      class={classes({ cell: true, target: targets.value.has(index) })}
      data-cell={index}
      data-name={name}
      role="button"
      aria-label={holds ? `${name}, ${holds}` : name}
      aria-description={targets.value.has(index) ? "legal" : undefined}
      tabindex={index === Math.min(focused.value, picture.spots.length - 1) ? 0 : -1}
    />
  );
  return (
    <svg
      ref={svg}
      class="scene board"
      viewBox={viewBox(picture)}
      style={{ maxWidth: picture.size[0] * 2.6, maxHeight: picture.size[1] * 2.6 }}
      role="group"
      aria-label="Board"
      aria-busy={stale.value}
      {...{ onPointerDown, onPointerMove, onPointerUp, onKeyDown }}
      onPointerCancel={release}
      onPointerLeave={() => (hovered.value = undefined)}
    >
      <Layers picture={picture} lifted={dragged.value} />
      <Targets picture={picture} />
      {children}
      <InHand {...{ picture, hovered, dragged, pointer }} />
      {picture.spots.map(cell)}
    </svg>
  );
}

function Targets({ picture: { spots } }: { picture: Picture }): JSX.Element {
  const chosen = new Set([...picked.value, held.value]);
  const mark = ({ centre, outline, figure, holds }: Spot, cell: number) => {
    if (chosen.has(cell)) return <path class="chosen" d={outline} />;
    if (!targets.value.has(cell)) return null;
    const isEmpty = figure === null && !holds;
    const kind = isEmpty ? "dot" : held.value === undefined ? "movable" : "ring";
    return <circle class={kind} transform={at(centre)} r={isEmpty ? 6 : 21.5} />;
  };
  const crowded = targets.value.size >= CROWD && held.value === undefined;
  return <g class={classes({ targets: true, crowded })}>{spots.map(mark)}</g>;
}

interface Hand {
  picture: Picture;
  hovered: Signal<number | undefined>;
  dragged: Signal<number | undefined>;
  pointer: Signal<Point | null>;
}

/** The piece that is dragged, or a faint one where a click would put it. */
function InHand({ picture: { spots, figures }, hovered, dragged, pointer }: Hand): JSX.Element {
  const [spot, choice] = [spots[hovered.value ?? -1], targets.value.get(hovered.value ?? -1)];
  const isLast = spot?.figure === null && choice?.cells.at(-1) === hovered.value;
  const figure = pointer.value
    ? spots[dragged.value ?? -1]?.figure
    : isLast
      ? choice?.figure
      : null;
  return (
    <g transform={at(pointer.value ?? spot?.centre ?? [0, 0])} opacity={pointer.value ? 1 : 0.55}>
      <Marks marks={figures[figure ?? -1]} />
    </g>
  );
}
