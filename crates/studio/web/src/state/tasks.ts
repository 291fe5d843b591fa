import { computed, effect, signal, type ReadonlySignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { outage } from "../server/call";

/** A message at the foot of the page. */
export const notice = signal<{ text: string; bad: boolean } | null>(null);

export function tell(text: string): void {
  notice.value = { text, bad: false };
}

export function messageOf(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Lets work go on unawaited, and shows its failure unless it was stopped. */
export function attempt(work: Promise<unknown>, stop?: AbortSignal): void {
  work.catch((error: unknown) => {
    if (!stop?.aborted && !outage.peek()) notice.value = { text: messageOf(error), bad: true };
  });
}

type Task = (stop: AbortSignal) => Promise<void>;

/** Stops the task and runs it anew whenever a signal changes that it read before its first `await`. */
export function watch(task: Task): () => void {
  return effect(() => {
    const control = new AbortController();
    attempt(task(control.signal), control.signal);
    return () => control.abort();
  });
}

/** Watches for as long as the component is shown. */
export function useWatch(task: Task): void {
  useEffect(() => watch(task), []);
}

/** Like `computed`, but an equal value is no change. */
export function steady<T>(compute: () => T): ReadonlySignal<T> {
  const text = computed(() => JSON.stringify(compute()));
  return computed(() => JSON.parse(text.value) as T);
}
