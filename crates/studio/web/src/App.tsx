import { effect, signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { Gallery } from "./gallery/Gallery";
import logo from "./logo.svg";
import { Banner } from "./parts/Banner";
import { Button, classes } from "./parts/Button";
import { Prose } from "./parts/Prose";
import { Play } from "./play/Play";
import { outage, pause } from "./server/call";
import { game, language } from "./state/game";
import { recall, remember } from "./state/storage";
import { notice, useWatch } from "./state/tasks";
import { view, VIEWS, type View } from "./state/view";
import { Tree } from "./tree/Tree";

type Page = () => JSX.Element;

/** The editors are large, so each is fetched when it is first shown. */
const PAGES: Record<View, () => Page | Promise<Page>> = {
  gallery: () => Gallery,
  play: () => Play,
  tree: () => Tree,
  rules: async () => (await import("./rules/Rules")).Rules,
  blocks: async () => (await import("./blocks/Blocks")).Blocks,
};

const THEME = "plyground-theme";
/** The system's, until the user chooses. */
const theme = signal(recall<"light" | "dark">(THEME));
effect(() => void (document.documentElement.dataset["theme"] = theme.value ?? ""));
effect(() => void (document.title = [game.value?.title, "Plyground"].filter(Boolean).join(" · ")));

function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  theme.value = (theme.value ?? system) === "dark" ? "light" : "dark";
  remember(THEME, theme.value === system ? null : theme.value);
}

export function App(): JSX.Element {
  const page = useSignal<Page | null>(null);
  useWatch(async (stop) => {
    const next = await PAGES[view.value]();
    if (!stop.aborted) page.value = next;
  });
  const link = ([name, words]: [string, string]) => (
    <a href={`#${name}`} aria-current={name === view.value ? "page" : undefined}>
      {words}
    </a>
  );
  return (
    <>
      <header class="top">
        <span class="brand">
          <img src={logo} alt="" />
          Plyground
        </span>
        <nav>{Object.entries(VIEWS).map(link)}</nav>
        <span class="title">{view.value !== "gallery" && game.value?.title}</span>
        <Button bare icon="theme" label="Light or dark" onClick={switchTheme} />
      </header>
      {outage.value && <Banner text={outage.value} />}
      {language.value && page.value && <page.value />}
      <Notice />
    </>
  );
}

function Notice(): JSX.Element | null {
  useWatch(async (stop) => {
    if (!notice.value) return;
    await pause(5000 + 40 * notice.value.text.length, stop);
    notice.value = null;
  });
  return (
    notice.value && (
      <div class={classes({ notice: true, bad: notice.value.bad })} role="alert">
        <p>
          <Prose text={notice.value.text} />
        </p>
        <Button bare icon="close" label="Close" onClick={() => (notice.value = null)} />
      </div>
    )
  );
}
