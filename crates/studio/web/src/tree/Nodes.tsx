// The nodes and moves of a tree, as the search has them or as a student fills them in.

import type { JSX, SVGAttributes } from "preact";
import { at } from "../board/Marks";
import { classes } from "../parts/Button";
import type { Point, Trace, TreeNode } from "../server/types";
import { HEIGHT, ROW, type Layout } from "./layout";
import { answers, enter, isStruck, marking, strike } from "./practice";
import { at as stepAt, fold, folded, progressAt, step } from "./search";

interface Props {
  trace: Trace;
  layout: Layout;
}

interface Placed {
  index: number;
  node: TreeNode;
  point: Point;
  above: Point | undefined;
}

function placed({ trace, layout: { places } }: Props): Placed[] {
  return [...places].flatMap(([index, point]) => {
    const node = trace.nodes[index];
    return node ? [{ index, node, point, above: places.get(node.parent ?? -1) }] : [];
  });
}

/** The line to a node, its move, and perhaps the sign of a cut. */
function move({ node, point: [x, y], above }: Placed, isCut: boolean): JSX.Element | null {
  if (!above) return null;
  const [top, bottom] = [above[1] + HEIGHT / 2, y - HEIGHT / 2];
  const path = `M${above[0]} ${top}L${x} ${bottom - 20}V${bottom}`;
  const middle: Point = [above[0] + 0.7 * (x - above[0]), top + 0.7 * (bottom - 20 - top)];
  return (
    <>
      <path class="reach" d={path} />
      <path class="edge" d={path} />
      <text class="label" x={x} y={bottom - 10}>
        {node.label}
      </text>
      {isCut && <path class="cross" d="M-6-6 6 6M6-6-6 6" transform={at(middle)} />}
    </>
  );
}

function shape({ leaf, mover }: TreeNode, width: number): JSX.Element {
  const kind = leaf ? "leaf" : mover === 0 ? "max" : "min";
  const rx = kind === "min" ? HEIGHT / 2 : 5;
  return <rect class={kind} x={-width / 2} y={-HEIGHT / 2} width={width} height={HEIGHT} rx={rx} />;
}

function pressable(label: string, press: () => void): SVGAttributes<SVGGElement> {
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    press();
  };
  return { role: "button", tabindex: 0, "aria-label": label, onClick: press, onKeyDown };
}

/** Who chooses in each row where only one player does. */
export function Rows(props: Props): JSX.Element {
  const inner = placed(props).filter(({ node }) => !node.leaf);
  const row = (_: unknown, depth: number) => {
    const movers = new Set(
      inner.filter((it) => it.point[1] === depth * ROW).map((it) => it.node.mover),
    );
    const word = movers.size !== 1 ? "" : movers.has(0) ? "MAX" : "MIN";
    return (
      <text class="row" x={props.layout.box.x + 30} y={depth * ROW}>
        {word}
      </text>
    );
  };
  return <>{Array.from({ length: props.layout.rows }, row)}</>;
}

export function Searched(props: Props): JSX.Element {
  const { trace, layout } = props;
  const [all, progress] = [placed(props), progressAt(trace, stepAt.value)];
  const edge = (it: Placed) => {
    const [own, above] = [progress[it.index], progress[it.node.parent ?? -1]];
    const best = it.node.best && above?.state === "settled";
    const isCut = own?.state === "skipped" && above?.state !== "skipped";
    return <g class={`${own?.state} ${classes({ best })}`}>{move(it, isCut)}</g>;
  };
  const box = ({ index, node, point }: Placed) => {
    const { state, value } = progress[index] ?? {};
    const [text, isFolded] = [
      (state === "settled" ? node.bound : "") + (value ?? ""),
      folded.value.has(index),
    ];
    const label = `${node.name ?? (node.label || "root")} ${text}`;
    const folding = layout.children[index]?.length
      ? { ...pressable(label, () => fold(index)), "aria-expanded": !isFolded }
      : {};
    return (
      <g
        key={index}
        class={`node ${state} ${classes({ current: index === step.value?.node })}`}
        transform={at(point)}
        data-node={index}
        {...folding}
      >
        {isFolded && <path class="folded" d="M0 10l16 30h-32z" />}
        {shape(node, layout.width)}
        <text class="value">{text}</text>
        {node.name && (
          <text class="label" y={HEIGHT / 2 + 10}>
            {node.name}
          </text>
        )}
      </g>
    );
  };
  const window = ({ index, node, point: [x, y] }: Placed) => {
    const { state, window, isCut } = progress[index] ?? {};
    if (node.leaf || !window || !(state === "open" || isCut || index === step.value?.node))
      return null;
    return (
      <g
        class={classes({ window: true, cut: isCut })}
        transform={at([x + layout.width / 2 + 6, y])}
      >
        <text y={-8}>{window[0]}</text>
        <text y={8}>{window[1]}</text>
      </g>
    );
  };
  return (
    <>
      {all.map(edge)}
      {all.map(box)}
      {all.map(window)}
    </>
  );
}

export function Practised(props: Props): JSX.Element {
  const {
    trace,
    layout: { width },
  } = props;
  const one = (it: Placed) => {
    const { index, node, point } = it;
    const [skipped, isCut] = [isStruck(trace, index), answers.value.cuts.includes(index)];
    const [cut, value] = [marking.value?.cuts.get(index), marking.value?.values.get(index)];
    const name = node.name ?? (node.label || "root");
    return (
      <g key={index} class={classes({ skipped })}>
        {it.above && (
          <g
            class={classes({ strike: true, right: cut, wrong: cut === false })}
            aria-pressed={isCut}
            {...pressable(`Cut ${name}`, () => strike(index))}
          >
            {move(it, isCut)}
          </g>
        )}
        <g
          class={classes({ node: true, right: value, wrong: value === false })}
          transform={at(point)}
          data-node={index}
        >
          {shape(node, width)}
          {node.leaf ? (
            <text class="value">{node.value}</text>
          ) : (
            <foreignObject x={-width / 2} y={-HEIGHT / 2} width={width} height={HEIGHT}>
              <input
                aria-label={`Value of ${name}`}
                aria-invalid={value === false}
                disabled={skipped}
                value={skipped ? "" : (answers.value.values[index] ?? "")}
                onInput={(event) => enter(index, event.currentTarget.value)}
              />
            </foreignObject>
          )}
        </g>
      </g>
    );
  };
  return <>{placed(props).map(one)}</>;
}
