import type { JSX } from "preact";
import { counted } from "../parts/Prose";
import type { Analysis, Candidate } from "../server/types";
import { game } from "../state/game";
import { goTo, play, position } from "../state/line";
import { analysing, analysis, curve } from "./advice";

export function AnalysisPanel(): JSX.Element {
  return (
    <section class="panel analysis" aria-label="Analysis">
      <label class="switch">
        <h2>Analysis</h2>
        <input
          type="checkbox"
          role="switch"
          checked={analysing.value}
          onChange={(event) => (analysing.value = event.currentTarget.checked)}
        />
      </label>
      {analysing.value && <Graph />}
      {analysing.value && (
        <div class="ranking">{analysis.value && <Ranking found={analysis.value} />}</div>
      )}
    </section>
  );
}

function Ranking({ found }: { found: Analysis }): JSX.Element {
  const effort =
    found.playouts > 0
      ? counted(found.playouts, "playout")
      : `depth ${found.depth ?? 0}, ${counted(found.nodes, "position")}`;
  const row = ({ text, value, brief, line }: Candidate) => (
    <li key={text}>
      <button type="button" title={value} onClick={() => play(text)}>
        <b>{text}</b>
        <span class="value">{brief}</span>
        <small>{line.slice(line[0] === text ? 1 : 0).join(" ")}</small>
      </button>
    </li>
  );
  return (
    <>
      <p>
        For {game.value?.players[position.value?.mover ?? 0]}: <b>{found.value}</b>{" "}
        <small>{effort}</small>
      </p>
      <ol>{found.moves.map(row)}</ol>
    </>
  );
}

const [WIDTH, HEIGHT, MARGIN] = [320, 80, 5];

/** The game's value from move to move. A click goes to that move. */
function Graph(): JSX.Element {
  const step = (WIDTH - 2 * MARGIN) / Math.max(curve.value.length - 1, 10);
  const x = (at: number) => MARGIN + at * step;
  const y = (chances: number) => MARGIN + (1 - chances) * (HEIGHT - 2 * MARGIN);
  const points = curve.value.flatMap((it, at) => (it === undefined ? [] : [`${x(at)},${y(it)}`]));
  const [last, now] = [
    curve.value.findLastIndex((it) => it !== undefined),
    position.value?.at ?? 0,
  ];
  const [first, second] = game.value?.players ?? [];
  const onClick = ({ currentTarget, clientX }: { currentTarget: Element; clientX: number }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    goTo(Math.round((((clientX - left) * WIDTH) / width - MARGIN) / step));
  };
  return (
    <svg
      class="graph"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label="The value of the game after each move"
      onClick={onClick}
    >
      <path class="even" d={`M0 ${y(0.5)}H${WIDTH}M${x(now)} 0V${HEIGHT}`} />
      <polygon points={`${x(0)},${y(0.5)} ${points.join(" ")} ${x(Math.max(last, 0))},${y(0.5)}`} />
      <polyline points={points.join(" ")} />
      {curve.value[now] !== undefined && <circle cx={x(now)} cy={y(curve.value[now])} r={3} />}
      <text x={10} y={14}>
        {first} ahead
      </text>
      <text x={10} y={HEIGHT - 7}>
        {second} ahead
      </text>
    </svg>
  );
}
