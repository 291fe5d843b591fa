import { useSignal, type Signal } from "@preact/signals";
import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent } from "d3-zoom";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Still } from "../board/Marks";
import { Button } from "../parts/Button";
import { download } from "../parts/files";
import { call, pause } from "../server/call";
import type { Point, Position, Trace } from "../server/types";
import { useWatch } from "../state/tasks";
import { standalone } from "./export";
import { layOut, type Layout } from "./layout";
import { Practised, Rows, Searched } from "./Nodes";
import { practising } from "./practice";
import { ancestry, busy, folded, searched, step, trace as traced } from "./search";

/** A tree opens at a scale between these, so that it can be read even if it doesn't fit. */
const [SMALLEST, LARGEST] = [0.55, 1.7];
const PAN_KEYS: Record<string, Point> = { w: [0, 80], a: [80, 0], s: [0, -80], d: [-80, 0] };

/** Panning and zooming by pointer, and the same for buttons and keys. */
function camera(svg: SVGSVGElement, drawing: SVGGElement) {
  const [behaviour, target] = [zoom<SVGSVGElement, unknown>(), select(svg)];
  behaviour.scaleExtent([0.005, 4]).clickDistance(4);
  behaviour.on("zoom", ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
    drawing.setAttribute("transform", transform.toString());
  });
  target.call(behaviour).on("dblclick.zoom", null);
  return {
    scale: (by: number) => behaviour.scaleBy(target, by),
    pan: ([x, y]: Point) =>
      behaviour.translateBy(target, x / zoomTransform(svg).k, y / zoomTransform(svg).k),
    fit({ x, y, width, height }: Layout["box"], smallest: number) {
      const { clientWidth, clientHeight } = svg;
      const scale = Math.max(
        smallest,
        Math.min(clientWidth / width, clientHeight / height, LARGEST),
      );
      const centred = zoomIdentity.translate(clientWidth / 2, clientHeight / 2).scale(scale);
      behaviour.transform(target, centred.translate(-x - width / 2, -y - height / 2));
    },
    reveal(point: Point) {
      const [x, y] = zoomTransform(svg).apply(point);
      const off = (at: number, size: number) => (at < 24 || at > size - 24 ? size / 2 - at : 0);
      this.pan([off(x, svg.clientWidth), off(y, svg.clientHeight)]);
    },
  };
}

export function Diagram({ trace }: { trace: Trace }): JSX.Element {
  const [svg, drawing] = [useRef<SVGSVGElement>(null), useRef<SVGGElement>(null)];
  const view = useRef<ReturnType<typeof camera> | null>(null);
  const [hidden, current] = [practising.value ? null : folded.value, step.value?.node ?? 0];
  const layout = useMemo(() => layOut(trace, hidden ?? new Set()), [trace, hidden]);
  const pointed = useSignal<number | null>(null);
  const reveal = (node: number) => {
    const shown = ancestry(trace, node).findLast((it) => layout.places.has(it));
    view.current?.reveal(layout.places.get(shown ?? 0) ?? [0, 0]);
  };

  useLayoutEffect(() => {
    if (svg.current && drawing.current) view.current ??= camera(svg.current, drawing.current);
    view.current?.fit(layout.box, SMALLEST);
    pointed.value = null;
  }, [trace]);
  useLayoutEffect(() => reveal(current), [trace, current]);

  const point = ({ target, type }: Event) => {
    const node = (target as Element).closest<SVGElement>("[data-node]")?.dataset["node"];
    pointed.value = node === undefined ? null : Number(node);
    if (node !== undefined && type === "focusin") reveal(Number(node));
  };
  const onKeyDown = ({ key, target, ctrlKey, metaKey }: KeyboardEvent) => {
    if (target instanceof HTMLInputElement || ctrlKey || metaKey) return;
    if (PAN_KEYS[key]) view.current?.pan(PAN_KEYS[key]);
    if ("+=-".includes(key)) view.current?.scale(key === "-" ? 0.8 : 1.25);
  };
  const save = () => {
    if (drawing.current)
      download("tree.svg", standalone(drawing.current, layout.box), "image/svg+xml");
  };
  return (
    <div class="canvas" aria-busy={busy.value} onKeyDown={onKeyDown}>
      <svg
        ref={svg}
        class="diagram"
        role="group"
        aria-label="Search tree"
        onPointerOver={point}
        onFocusIn={point}
        onPointerLeave={() => (pointed.value = null)}
      >
        <g ref={drawing}>
          <Rows trace={trace} layout={layout} />
          {practising.value ? (
            <Practised trace={trace} layout={layout} />
          ) : (
            <Searched trace={trace} layout={layout} />
          )}
        </g>
      </svg>
      <div class="tools row">
        <Button bare icon="plus" label="Zoom in" onClick={() => view.current?.scale(1.4)} />
        <Button bare icon="minus" label="Zoom out" onClick={() => view.current?.scale(1 / 1.4)} />
        <Button bare icon="fit" label="Show all" onClick={() => view.current?.fit(layout.box, 0)} />
        <Button icon="download" label="SVG" onClick={save} />
      </div>
      <Peek pointed={pointed} />
    </div>
  );
}

/** The board at the node that is pointed at, or else at that of the step. */
function Peek({ pointed }: { pointed: Signal<number | null> }): JSX.Element | null {
  const seen = useSignal<{ moves: string[]; position: Position } | null>(null);
  useWatch(async (stop) => {
    const [from, tree, node] = [
      searched.value,
      traced.value,
      pointed.value ?? step.value?.node ?? 0,
    ];
    if (!from || !tree || tree.numbers) return void (seen.value = null);
    await pause(30, stop);
    const moves = ancestry(tree, node)
      .slice(1)
      .map((it) => tree.nodes[it]?.text ?? "");
    const question = { at: from.moves.length + moves.length, steps: [], turned: false };
    const position = await call(
      "position",
      { ...from, moves: [...from.moves, ...moves], question },
      stop,
    );
    seen.value = { moves, position };
  });
  return (
    seen.value && (
      <figure class="peek">
        <Still picture={seen.value.position.picture} />
        <figcaption>{seen.value.moves.join(" ") || "The position"}</figcaption>
      </figure>
    )
  );
}
