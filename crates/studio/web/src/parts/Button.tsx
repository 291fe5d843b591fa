import type { JSX } from "preact";

/** Strokes in a square of 20. */
const ICONS = {
  first: "M5 4v12M15 4l-6 6 6 6",
  back: "M13 4l-6 6 6 6",
  next: "M7 4l6 6-6 6",
  last: "M15 4v12M5 4l6 6-6 6",
  undo: "M7 4 3 8l4 4M3 8h9a4 4 0 0 1 0 8H9",
  redo: "M13 4l4 4-4 4M17 8H8a4 4 0 0 0 0 8h3",
  block: "M3 5h3l1.5 2h3L12 5h5v9h-5l-1.5 2h-3L6 14H3z",
  plug: "M7 2v4M13 2v4M5 6h10v3a5 5 0 0 1-10 0zM10 14v4",
  restart: "M16 10a6 6 0 1 1-2-4.5M15 2v4h-4",
  turn: "M7 16V4L4 7M13 4v12l3-3",
  hint: "M8 17h4M7.5 14c0-2-2.5-3-2.5-6a5 5 0 0 1 10 0c0 3-2.5 4-2.5 6z",
  play: "M6 4l10 6-10 6z",
  pause: "M7 4v12M13 4v12",
  open: "M3 15V5h5l2 2h7v8z",
  download: "M10 3v10M6 9l4 4 4-4M4 17h12",
  plus: "M10 4v12M4 10h12",
  minus: "M4 10h12",
  fit: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4",
  close: "M5 5l10 10M15 5 5 15",
  chart: "M4 16v-5M10 16V4M16 16V8",
  tidy: "M3 5h14M7 10h10M3 15h10",
  dice: "M4 4h12v12H4zM7.5 7.5h.1M12.5 12.5h.1",
  check: "M4 11l4 4 8-10",
  remove: "M4 6h12M8 3h4M6 6l1 11h6l1-11",
  theme: "M10 3a7 7 0 1 0 7 8 5.5 5.5 0 0 1-7-8z",
};

interface Props {
  label: string;
  icon?: keyof typeof ICONS;
  /** Show the icon alone. */
  bare?: boolean;
  primary?: boolean;
  pressed?: boolean;
  disabled?: boolean;
  onClick: () => void;
}

/** A disabled one stays in the tab order, so that stepping to an end doesn't lose the focus. */
export function Button({
  label,
  icon,
  bare,
  primary,
  pressed,
  disabled,
  onClick,
}: Props): JSX.Element {
  return (
    <button
      type="button"
      class={classes({ primary, bare })}
      title={bare ? label : undefined}
      aria-label={bare ? label : undefined}
      aria-pressed={pressed}
      aria-disabled={disabled}
      onClick={() => disabled || onClick()}
    >
      {icon && (
        <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
          <path d={ICONS[icon]} />
        </svg>
      )}
      {!bare && label}
    </button>
  );
}

export function classes(names: Record<string, unknown>): string {
  return Object.keys(names)
    .filter((name) => names[name])
    .join(" ");
}
