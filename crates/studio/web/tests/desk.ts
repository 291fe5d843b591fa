// What a person does with blocks: only the mouse and the keys, on what is drawn.

import type { Locator } from "@playwright/test";
import { expect, type Studio } from "./studio";

type Point = { x: number; y: number };

async function boxOf(shape: Locator) {
  const box = await shape.boundingBox();
  if (!box) throw new Error(`${shape} isn't drawn`);
  return box;
}

const outline = (block: Locator) => boxOf(block.locator("> .blocklyPath").first());

/** Where a block is held, from its top left corner. */
const GRIP = { x: 6, y: 14 };

export class Desk {
  readonly page;

  constructor(readonly studio: Studio) {
    this.page = studio.page;
  }

  async open(...args: string[]) {
    await this.studio.open("#blocks", ...args);
    await this.saved();
  }

  drawn() {
    return this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 30))),
    );
  }

  async saved() {
    await this.drawn();
    await expect(this.page.locator(".blocks")).toHaveAttribute("aria-busy", "false");
  }

  async text() {
    await this.saved();
    return (await this.studio.download("Download")).text;
  }

  blocks(form: string) {
    return this.page.locator(`.blocklySvg [data-form="${form}"]`);
  }

  /** The words and menus of the block itself. */
  field(block: Locator, words: string) {
    return block
      .locator("> .blocklyEditableField")
      .filter({ hasText: new RegExp(`^${words.replaceAll(" ", "\\s")}\\s?$`) });
  }

  /** A block of an open drawer, by its form or its first words. */
  async offered(drawer: string, form: string, words = "") {
    const tab = this.page.locator(".blocklyToolboxCategory", { hasText: drawer });
    const flyout = this.page.locator(".blocklyToolboxFlyout");
    if (!(await flyout.isVisible()) || !(await tab.getAttribute("class"))?.includes("Selected"))
      await tab.click();
    const block = flyout
      .locator(`.blocklyBlockCanvas > [data-form="${form}"]`)
      .filter({ hasText: new RegExp(words.replaceAll(" ", "\\s*")) })
      .first();
    await this.scrollTo(block, flyout);
    return block;
  }

  async scrollTo(block: Locator, frame = this.page.locator(".blocklySvg")) {
    const view = await boxOf(frame);
    await this.page.mouse.move(view.x + view.width - 120, view.y + 10);
    await expect(async () => {
      const off = (await outline(block)).y - view.y;
      if (off >= 0 && off < view.height - 70) return;
      await this.page.mouse.wheel(0, off - view.height / 3);
      throw new Error("out of sight");
    }).toPass({ intervals: [50], timeout: 10_000 });
  }

  /** Drags a block until its top left corner is at a point. */
  async drag(block: Locator, to: Point) {
    const { x, y } = await outline(block);
    await this.page.mouse.move(x + GRIP.x, y + GRIP.y);
    await this.page.mouse.down();
    await this.page.mouse.move(x + GRIP.x + 30, y + GRIP.y, { steps: 2 });
    await this.page.mouse.move(to.x + 150, to.y + GRIP.y);
    await this.page.mouse.move(to.x + GRIP.x, to.y + GRIP.y);
    // Blocks that made room on the way have moved back.
    await this.drawn();
    await this.page.mouse.move(to.x + GRIP.x + 1, to.y + GRIP.y);
    await this.page.mouse.up();
    await this.saved();
  }

  async free(x: number, y: number) {
    const view = await boxOf(this.page.locator(".blocklySvg"));
    return { x: view.x + x, y: view.y + y };
  }

  async under(block: Locator) {
    const { x, y, height } = await outline(block);
    return { x, y: y + height - 4 };
  }

  /** The mouth of a block that holds no steps yet. */
  async inside(block: Locator) {
    const { x, y, height } = await outline(block);
    return { x: x + 12, y: y + height - 46 };
  }

  /** The first empty slot of a block. */
  gap(block: Locator) {
    return boxOf(block.locator("> .blocklyOutlinePath").first());
  }

  over(value: Locator) {
    return outline(value);
  }

  async type(block: Locator, old: string, words: string) {
    await this.field(block, old).click();
    await this.page.locator(".blocklyHtmlInput").fill(words);
    await this.page.keyboard.press("Enter");
    await this.saved();
  }

  async menu(block: Locator, shown: string) {
    await this.field(block, shown).click();
    return this.page.locator(".blocklyDropDownDiv .blocklyMenuItem");
  }

  async choose(block: Locator, shown: string, wanted: string) {
    await (await this.menu(block, shown)).getByText(wanted, { exact: true }).click();
    await this.saved();
  }

  async press(block: Locator) {
    await this.scrollTo(block);
    const { x, y, height } = await outline(block);
    await this.page.mouse.click(x + 3, y + height / 2);
  }

  async expectLit(names: string) {
    const lit = this.page.locator("[data-lit]");
    const found = () =>
      lit.evaluateAll((all) =>
        all
          .map((it) => it.dataset.lit)
          .sort()
          .join(" "),
      );
    await expect.poll(found).toBe(names);
  }
}
