import { signal } from "@preact/signals";

export const VIEWS = {
  gallery: "Games",
  play: "Play",
  tree: "Tree",
  rules: "Rules",
  blocks: "Blocks",
};

export type View = keyof typeof VIEWS;

/** The view that the address names, if it names one. */
export function addressed(): View | null {
  const name = location.hash.slice(1);
  return Object.hasOwn(VIEWS, name) ? (name as View) : null;
}

export const view = signal(addressed() ?? "gallery");
addEventListener("hashchange", () => (view.value = addressed() ?? "gallery"));

export function show(next: View): void {
  location.hash = view.value = next;
}

/** False while the tab is hidden. */
export const visible = signal(!document.hidden);
document.addEventListener("visibilitychange", () => (visible.value = !document.hidden));
