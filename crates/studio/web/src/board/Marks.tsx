// Drawing what the server describes.

import type { JSX } from "preact";
import type { Mark, Picture, Point } from "../server/types";

export function at([x, y]: Point): string {
  return `translate(${x} ${y})`;
}

function drawn(mark: Mark): JSX.Element {
  if ("text" in mark) {
    const [x, y] = mark.at;
    return (
      <text x={x} y={y} font-size={mark.size} fill={mark.fill}>
        {mark.text}
      </text>
    );
  }
  const [stroke, width] = mark.stroke ?? [];
  const paint = { fill: mark.fill ?? "none", stroke, "stroke-width": width };
  return <path d={mark.path} opacity={mark.opacity < 1 ? mark.opacity : undefined} {...paint} />;
}

export function Marks({ marks }: { marks: Mark[] | undefined }): JSX.Element {
  return <>{marks?.map(drawn)}</>;
}

/** A piece by itself, the size of a letter. */
export function Figure({ marks }: { marks: Mark[] | undefined }): JSX.Element {
  return (
    <svg class="scene figure" viewBox="-24 -24 48 48" aria-hidden="true">
      <Marks marks={marks} />
    </svg>
  );
}

/** The board and all on it. The piece on `lifted` is faint. */
export function Layers({ picture, lifted }: { picture: Picture; lifted?: number }): JSX.Element {
  const { ground, spots, figures } = picture;
  return (
    <g aria-hidden="true">
      <Marks marks={ground} />
      <Marks marks={spots.flatMap((spot) => spot.under)} />
      {spots.map(
        ({ centre, figure }, cell) =>
          figure !== null && (
            <g key={cell} transform={at(centre)} opacity={cell === lifted ? 0.3 : undefined}>
              <g data-piece={cell}>
                <Marks marks={figures[figure]} />
              </g>
            </g>
          ),
      )}
      <Marks marks={spots.flatMap((spot) => spot.over)} />
    </g>
  );
}

export function viewBox({ size }: Picture): string {
  return `0 0 ${size[0]} ${size[1]}`;
}

/** A picture to look at only. */
export function Still({ picture }: { picture: Picture }): JSX.Element {
  if (picture.size[0] === 0) return <Facts picture={picture} />;
  return (
    <svg class="scene" viewBox={viewBox(picture)} aria-hidden="true">
      <Layers picture={picture} />
    </svg>
  );
}

/** The game's variables. */
export function Facts({ picture }: { picture: Picture }): JSX.Element {
  const fact = ({ name, values }: Picture["facts"][number]) => (
    <div>
      <dt>{name}</dt>
      {values.map((value, side) => (
        <dd>
          {values.length === 2 && <Figure marks={picture.emblems[side]} />}
          {value}
        </dd>
      ))}
    </div>
  );
  return <dl class="facts">{picture.facts.map(fact)}</dl>;
}
