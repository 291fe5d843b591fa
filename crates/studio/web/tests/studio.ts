// A studio of its own for each test, and what a person does in it.

import { test as base, expect, type Page } from "@playwright/test";
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const ROOT = resolve(import.meta.dirname, "../../../..");
export const PROGRAM =
  process.env.PLYGROUND ??
  resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/plyground");

export class Studio {
  private server: ChildProcess | null = null;

  constructor(
    readonly page: Page,
    readonly home: string,
  ) {}

  /** Starts the server, or restarts it on another port, and opens a view. */
  open(view: string, ...args: string[]) {
    return this.start("0", view, args);
  }

  /** Restarts it on the same port, so that the browser has what it stored. */
  reopen(view: string, ...args: string[]) {
    return this.start(new URL(this.page.url()).port, view, args);
  }

  private async start(port: string, view: string, args: string[]) {
    await this.stop();
    const server = spawn(
      PROGRAM,
      ["studio", ...args, `--port=${port}`, "--no-open", "--json", "--seed=1"],
      {
        env: { ...process.env, PLYGROUND_HOME: this.home },
        stdio: ["ignore", "pipe", "inherit"],
      },
    );
    this.server = server;
    const [line] = await once(createInterface(server.stdout), "line");
    await this.page.goto(JSON.parse(line).url + view);
  }

  async stop() {
    if (this.server?.kill()) await once(this.server, "exit");
    this.server = null;
  }

  /** Opens a game for two people, and types these moves. */
  async play(game: string, moves = "") {
    await this.open("#play", game);
    await this.seat(1, "Person");
    for (const move of moves.split(" ").filter(Boolean)) {
      const before = await this.moves().count();
      await this.page.getByLabel("Type a move").fill(move);
      await this.page.keyboard.press("Enter");
      await expect(this.moves()).toHaveCount(before + 1);
    }
  }

  file(name: string, text: string | Buffer) {
    writeFileSync(join(this.home, name), text);
    return join(this.home, name);
  }

  async seat(side: number, who: string) {
    await this.settled();
    await this.page.locator(".seats select").nth(side).selectOption({ label: who });
  }

  cell(name: string) {
    return this.page.locator(`.board [data-name="${name}"]`);
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  moves() {
    return this.page.locator(".moves li button");
  }

  status() {
    return this.page.locator(".status p");
  }

  async settled() {
    await expect(this.page.locator('.table[aria-label="Game"]')).toHaveAttribute(
      "aria-busy",
      "false",
    );
  }

  async click(...cells: string[]) {
    for (const name of cells) {
      await this.settled();
      await this.cell(name).click();
    }
  }

  async drag(from: string, to: string) {
    await this.settled();
    await this.cell(from).dragTo(this.cell(to));
  }

  async expectTargets(names: string) {
    const targets = this.page.locator(".cell.target");
    const found = () =>
      targets.evaluateAll((all) =>
        all
          .map((it) => it.dataset.name)
          .sort()
          .join(" "),
      );
    await expect.poll(found).toBe(names);
  }

  async upload(button: string, path: string) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button(button).click();
    await (await chooser).setFiles(path);
  }

  async download(button: string) {
    const coming = this.page.waitForEvent("download");
    await this.button(button).click();
    const file = await coming;
    await file.saveAs(join(this.home, file.suggestedFilename()));
    const path = join(this.home, file.suggestedFilename());
    return { path, name: file.suggestedFilename(), text: readFileSync(path, "utf8") };
  }
}

/** Every test also fails if the page throws, opens a dialog, or asks any other server for anything. */
export const test = base.extend<{ studio: Studio }>({
  studio: async ({ page }, use, info) => {
    const [studio, wrongs] = [new Studio(page, info.outputPath("home")), [] as string[]];
    mkdirSync(studio.home, { recursive: true });
    page.on("pageerror", (error) => wrongs.push(String(error.stack)));
    page.on("dialog", (dialog) => (wrongs.push(dialog.message()), dialog.dismiss()));
    page.on("console", (said) => /Content Security/.test(said.text()) && wrongs.push(said.text()));
    page.on(
      "request",
      (it) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(it.url()) || wrongs.push(it.url()),
    );
    await use(studio);
    await studio.stop();
    expect(wrongs).toEqual([]);
  },
});

export { expect };
