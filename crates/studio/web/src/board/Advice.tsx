import type { JSX } from "preact";
import { classes } from "../parts/Button";
import type { Candidate, Point, Spot } from "../server/types";
import { at } from "./Marks";

const MOST_ARROWS = 3;

function arrow([x, y]: Point, [toX, toY]: Point): JSX.Element {
  const [length, angle] = [Math.hypot(toX - x, toY - y), Math.atan2(toY - y, toX - x)];
  const shape = `M10 -3.5H${length - 22}v-6l13 9.5-13 9.5v-6H10z`;
  return <path d={shape} transform={`${at([x, y])} rotate(${(angle * 180) / Math.PI})`} />;
}

/** Candidate moves on the board, the best first. A cell shows the value of the best that ends there. */
export function Advice({ moves, spots }: { moves: Candidate[]; spots: Spot[] }): JSX.Element {
  const drawn = (move: Candidate, rank: number) => {
    const way = move.cells.flatMap((cell): Point[] => (spots[cell] ? [spots[cell].centre] : []));
    const end = way.at(-1);
    if (!end || moves.findIndex((it) => it.cells.at(-1) === move.cells.at(-1)) < rank) return null;
    return (
      <g class={classes({ best: rank === 0 })}>
        {rank < MOST_ARROWS && way.slice(1).map((to, step) => arrow(way[step] ?? to, to))}
        <g transform={at(end)}>
          {move.brief ? <rect x={-19} y={-10} width={38} height={20} rx={10} /> : <circle r={17} />}
          <text font-size={Math.min(13, 54 / move.brief.length)}>{move.brief}</text>
        </g>
      </g>
    );
  };
  return (
    <g class="advice" aria-hidden="true">
      {moves.map(drawn).reverse()}
    </g>
  );
}
