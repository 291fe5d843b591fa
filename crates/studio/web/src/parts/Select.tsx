import type { ComponentChildren, JSX } from "preact";

interface Props<Value extends string> {
  label: ComponentChildren;
  value: Value;
  /** The words for each value. */
  among: Record<Value, string>;
  onChange: (value: Value) => void;
}

export function Select<Value extends string>(props: Props<Value>): JSX.Element {
  return (
    <label class="field">
      <span>{props.label}</span>
      <select
        value={props.value}
        onChange={(it) => props.onChange(it.currentTarget.value as Value)}
      >
        {Object.entries<string>(props.among).map(([value, words]) => (
          <option value={value}>{words}</option>
        ))}
      </select>
    </label>
  );
}

/** The whole numbers of a range, as values to select among. */
export function numbers(from: number, to: number): Record<string, string> {
  const all = Array.from({ length: to - from + 1 }, (_, index) => String(from + index));
  return Object.fromEntries(all.map((number) => [number, number]));
}
