import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Button } from "./Button";

interface Props {
  /** What is stepped through. */
  unit: string;
  at: number;
  last: number;
  /** Goes so many steps on, or back. It must cope with going too far. */
  goBy: (steps: number) => void;
}

const KEYS: Record<string, number> = {
  Home: -Infinity,
  ArrowLeft: -1,
  ArrowRight: 1,
  End: Infinity,
};

/** Four buttons, and the keys for them wherever the focus has no use of its own for those. */
export function Stepper({ unit, at, last, goBy }: Props): JSX.Element {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const steps = KEYS[event.key];
      const isTyping = (event.target as Element).closest("input, select, textarea");
      if (!steps || isTyping || event.defaultPrevented || event.altKey || event.metaKey) return;
      event.preventDefault();
      goBy(steps);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [goBy]);
  const [atStart, atEnd] = [at <= 0, at >= last];
  return (
    <div class="stepper" role="group" aria-label={`${unit}s`}>
      <Button bare icon="first" label="Start" disabled={atStart} onClick={() => goBy(-Infinity)} />
      <Button
        bare
        icon="back"
        label={`Previous ${unit}`}
        disabled={atStart}
        onClick={() => goBy(-1)}
      />
      <Button bare icon="next" label={`Next ${unit}`} disabled={atEnd} onClick={() => goBy(1)} />
      <Button bare icon="last" label="End" disabled={atEnd} onClick={() => goBy(Infinity)} />
    </div>
  );
}
