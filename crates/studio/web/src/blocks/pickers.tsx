// Cells and directions, picked on a small picture.

import { DropDownDiv, Field } from "blockly/core";
import { render, type JSX } from "preact";
import { classes } from "../parts/Button";
import { known } from "./known";

/** A place on a picture, in cells from its top left corner. */
interface Tile {
  word: string;
  /** What it is called, and what is written on it. */
  name: string;
  sign: string;
  x: number;
  y: number;
  faint?: boolean;
}

interface Picture {
  caption: string;
  tiles: Tile[];
  hex: boolean;
  /** Where the piece stands that directions start from. */
  middle?: [number, number];
}

const HEX_ROW = Math.sqrt(3) / 2;

/** Its value is the words of the picked tiles, with spaces between. */
abstract class Picker extends Field<string> {
  override SERIALIZABLE = true;

  constructor() {
    super("");
    this.maxDisplayLength = 32;
  }

  protected abstract picture(): Picture;
  protected abstract toggled(picked: string[], word: string): string[];

  protected picked(): string[] {
    return this.getValue()?.split(" ").filter(Boolean) ?? [];
  }

  override initView(): void {
    super.initView();
    this.getSvgRoot()?.classList.add("picked");
  }

  override isFullBlockField(): boolean {
    return false;
  }

  protected override showEditor_(): void {
    const host = DropDownDiv.getContentDiv().appendChild(document.createElement("div"));
    const draw = () =>
      render(<Tiles {...this.picture()} picked={this.picked()} pick={pick} />, host);
    const pick = (word: string) => {
      this.setValue(this.toggled(this.picked(), word).join(" "));
      draw();
    };
    draw();
    DropDownDiv.setColour("var(--panel)", "var(--line)");
    DropDownDiv.showPositionedByField(this, () => render(null, host));
  }
}

function flipping(picked: string[], word: string): string[] {
  return picked.includes(word) ? picked.filter((it) => it !== word) : [...picked, word];
}

export class CellsField extends Picker {
  constructor(private readonly many: boolean) {
    super();
  }

  protected override getText_(): string {
    return this.picked().join(" ") || "none";
  }

  protected toggled(picked: string[], word: string): string[] {
    if (!this.many) return [word];
    // Cells that a smaller board has lost can't be clicked, so they go now.
    const { tiles } = this.picture();
    return flipping(picked, word).filter((name) => tiles.some((tile) => tile.word === name));
  }

  protected picture(): Picture {
    const board = known.peek()?.board;
    if (!board) return { caption: "First give the game a board.", tiles: [], hex: false };
    const { rows, hex, flipped } = board;
    const tiles = rows.flatMap((cells, row) =>
      cells.map(([name, faint], column) => {
        const down = flipped ? row : rows.length - 1 - row;
        const [x, y] = hex ? [column + row / 2, down * HEX_ROW] : [column, down];
        return { word: name, name, sign: name, x, y, faint };
      }),
    );
    return { caption: this.many ? "Click the cells." : "Click a cell.", tiles, hex };
  }
}

const REACH = 3;
const ARROWS = ["↙←↖", "↓·↑", "↘→↗"];

function arrow(word: string): string | undefined {
  const [dx = 0, dy = 0] = word.split(",").map(Number);
  return ARROWS[dx + 1]?.[dy + 1];
}

export class DirectionsField extends Picker {
  constructor(private readonly facing: boolean) {
    super();
  }

  protected override getText_(): string {
    const arrows = this.picked().map(arrow);
    return arrows.every(Boolean) ? arrows.join(" ") : `${arrows.length} picked`;
  }

  protected toggled(picked: string[], word: string): string[] {
    const next = flipping(picked, word);
    return next.length > 0 ? next : picked;
  }

  protected picture(): Picture {
    const hex = known.peek()?.board?.hex ?? false;
    const span = Array.from({ length: 2 * REACH + 1 }, (_, at) => at - REACH);
    const [ahead, behind] = this.facing ? ["forward", "backward"] : ["north", "south"];
    const far = (length: number, plus: string, minus: string) =>
      length ? [`${Math.abs(length)} ${length > 0 ? plus : minus}`] : [];
    const place = (dx: number, dy: number): [number, number] =>
      hex ? [REACH + dx + (REACH + dy) / 2, (REACH - dy) * HEX_ROW] : [REACH + dx, REACH - dy];
    const tile = (dx: number, dy: number): Tile => {
      const [word, [x, y]] = [`${dx},${dy}`, place(dx, dy)];
      const name = [...far(dy, ahead, behind), ...far(dx, "east", "west")].join(", ");
      return { word, name, sign: arrow(word) ?? "", x, y };
    };
    const tiles = span.flatMap((dy) => span.filter((dx) => dx || dy).map((dx) => tile(dx, dy)));
    return {
      caption: `Click where a step may land. Up is ${ahead}.`,
      tiles,
      hex,
      middle: place(0, 0),
    };
  }
}

interface Props extends Picture {
  picked: string[];
  pick: (word: string) => void;
}

function Tiles({ caption, tiles, hex, middle, picked, pick }: Props): JSX.Element {
  const extent = (along: "x" | "y") => Math.max(0, ...tiles.map((it) => it[along])) + 1.2;
  const [width, height] = [extent("x"), extent("y")];
  const outline = hex ? "M0-.577.5-.289v.578L0 .577-.5.289v-.578z" : "M-.5-.5h1v1h-1z";
  const drawn = ({ word, name, sign, x, y, faint }: Tile) => (
    <g
      class={classes({ faint })}
      transform={`translate(${x} ${y})`}
      role="checkbox"
      aria-label={name}
      aria-checked={picked.includes(word)}
      tabindex={0}
      onClick={() => pick(word)}
      onKeyDown={(event) => [" ", "Enter"].includes(event.key) && pick(word)}
    >
      <path d={outline} />
      <text font-size={sign.length > 1 ? 0.38 : 0.6}>{sign}</text>
    </g>
  );
  const size = Math.min(34, 440 / width, 380 / height);
  return (
    <div class="picker">
      <p>{caption}</p>
      {tiles[0] && (
        <svg viewBox={`-.6 -.6 ${width} ${height}`} width={width * size} height={height * size}>
          {tiles.map(drawn)}
          {middle && <circle cx={middle[0]} cy={middle[1]} r={0.36} />}
        </svg>
      )}
    </div>
  );
}
