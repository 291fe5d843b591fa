import type { Page } from "@playwright/test";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./studio";

const RULES = `game "Row"
players X, O
board square(3, 3)
piece mark

move place(to in empty) {
  put(mark, to)
  if has_line(mine, 3) { win }
}
when stuck { draw }
`;

const editor = (page: Page) => page.getByRole("textbox", { name: "Rules" });
const read = (path: string) => () => readFileSync(path, "utf8");

async function write(page: Page, text: string) {
  await editor(page).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

test("rules are broken, mended and played", async ({ page, studio }) => {
  await studio.open("#rules", "tictactoe");
  await studio.seat(1, "Person");
  await studio.click("a1");
  const edited = RULES.replace("3, 3", "4, 4").replace("mine, 3", "mine, 2");
  await write(page, edited.replace("has_line", "has_lime"));
  await expect(page.locator(".cm-lintRange-error")).toHaveText("has_lime");
  await expect(page.locator(".problems .error")).toContainText(/Line 8.*has_line/);
  await expect(page.locator(".cell")).toHaveCount(9);
  await studio.click("c3");
  await page.reload();
  await expect(page.locator(".cell")).toHaveCount(9);

  await page.locator(".problems .error button").click();
  await page.keyboard.insertText("has_line");
  await expect(page.locator(".cell")).toHaveCount(16);
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  await studio.click("b1");
  await expect(studio.status()).toHaveText(/X wins/);
  expect(await studio.download("Download")).toMatchObject({ name: "tictactoe.game", text: edited });
});

test("built-ins are coloured, completed and explained", async ({ page, studio }) => {
  await studio.open("#rules", studio.file("row.game", RULES));
  await page.locator(".tok-macroName", { hasText: "has_line" }).hover();
  await expect(page.locator(".help")).toContainText("has_line(");
  await write(page, `${RULES}def most = `);
  await page.keyboard.type("occu");
  await expect(page.getByRole("option").first()).toContainText("occupied");
  await expect(async () => {
    await page.keyboard.press("ArrowDown");
    await expect(page.getByRole("option", { selected: true }).first()).toContainText("occupied", {
      timeout: 200,
    });
  }).toPass();
  await page.keyboard.press("Tab");
  await expect(editor(page)).toContainText("def most = occupied");
});

test("a fault that only play shows is reported with its moves", async ({ page, studio }) => {
  const rules = RULES.replace("  put(", "  if 4 / (2 - count(occupied)) > 9 { win }\n  put(");
  await studio.open("#rules", studio.file("row.game", rules));
  await expect(page.locator(".problems .error")).toContainText(/Line 7.*zero/);
  await studio.button("Show on the board").click();
  await expect(page.locator(".board [data-piece]")).toHaveCount(2);
  await expect(studio.status()).toContainText("The rules fail at line 7");
});

test("work survives a reload and a restart, even unfinished", async ({ page, studio }) => {
  await studio.open("");
  await studio.button("New game").click();
  await write(page, `${RULES}move half(`);
  await page.reload();
  await expect(editor(page)).toContainText("move half(");
  await expect.poll(read(join(studio.home, "games/my-game.game"))).toBe(`${RULES}move half(`);
  await studio.open("#rules");
  await expect(editor(page)).toContainText("move half(");
  await page.getByRole("link", { name: "Games" }).click();
  await studio.button("Remove my-game").click();
  await expect(page.locator('[data-game="my-game"]')).toHaveCount(0);
  expect(read(join(studio.home, "games/removed/my-game.game"))()).toContain("move half(");
});

test("a launched file is saved back, and follows changes made outside", async ({
  page,
  studio,
}) => {
  const path = studio.file("row.game", RULES);
  await studio.open("#rules", path);
  await write(page, RULES.replace("Row", "Line"));
  await expect.poll(read(path)).toBe(RULES.replace("Row", "Line"));
  writeFileSync(path, RULES.replace("3, 3", "5, 5"));
  await expect(page.locator(".cell")).toHaveCount(25);
});

test("a launched file that has gone comes back with the next edit", async ({ page, studio }) => {
  const path = studio.file("row.game", RULES);
  await studio.open("#rules", path);
  await expect(editor(page)).toContainText("Row");
  rmSync(path);
  await write(page, RULES.replace("Row", "Line"));
  await expect(page.locator(".file small")).toHaveText("Saved");
  await expect(() => expect(read(path)()).toContain("Line")).toPass();
});

test("a game that is named again opens as it is, not as it was edited", async ({
  page,
  studio,
}) => {
  await studio.open("#rules", "tictactoe");
  await write(page, RULES);
  await expect(page.locator(".file small")).toHaveText("Saved");
  await studio.reopen("#rules", "tictactoe");
  await expect(page.locator(".file small")).toHaveText("An edit makes it yours");
});

test("changes that can't be saved stay open until they are discarded", async ({ page, studio }) => {
  studio.file("games", "This is where the folder belongs.");
  await studio.open("#rules", "tictactoe");
  await write(page, RULES);
  await expect(page.locator(".file small")).toHaveText("Not saved");
  await studio.reopen("#rules", "connect4");
  await expect(editor(page)).toContainText('game "Row"');
  await studio.button("Discard my changes").click();
  await page.getByRole("link", { name: "Games" }).click();
  await page.locator('[data-game="connect4"]').click();
  await expect(page.locator(".cell")).toHaveCount(42);
});

test("moves that an edit makes illegal come back when it is undone", async ({ page, studio }) => {
  await studio.open("#rules", studio.file("row.game", RULES));
  await studio.seat(1, "Person");
  await studio.click("a1", "b2", "c3", "c1");
  await expect(page.locator(".board [data-piece]")).toHaveCount(4);
  await studio.seat(1, "Computer: random");
  await write(page, RULES.replace("in empty", "in empty - [b2]"));
  await expect(page.locator(".board [data-piece]")).toHaveCount(1);
  await expect(studio.button("Play on")).toBeVisible();
  await write(page, RULES);
  await expect(page.locator(".board [data-piece]")).toHaveCount(4);
});

for (const [choice, kept, copied] of [
  ["Load theirs", "# theirs\n", "# mine\n"],
  ["Keep mine", "# mine\n", "# theirs\n"],
]) {
  test(`when both have changed a file, "${choice}" loses neither`, async ({ page, studio }) => {
    const path = studio.file("row.game", RULES);
    await studio.open("#rules", path);
    await page.route(
      "**/save-work",
      (route) => (writeFileSync(path, "# theirs\n"), route.continue()),
      { times: 1 },
    );
    await write(page, "# mine\n");
    await expect(page.getByRole("alert")).toContainText("Another program has changed row.game");
    expect(read(path)()).toBe("# theirs\n");
    await studio.button(choice).click();
    await expect(page.locator(".file small")).toHaveText("Saved");
    await expect(editor(page)).toHaveText(kept.trim());
    expect([read(path)(), read(join(studio.home, "games/row.game"))()]).toEqual([kept, copied]);
  });
}

test("a game's text stays text in every view and in the playtest", async ({ page, studio }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const rules = RULES.replace('"Row"', `"${markup}"\nabout "${markup}"`).replace(
    "empty) {",
    'empty) written "<b>{to}" {',
  );
  await studio.open("#play", studio.file("odd.game", rules));
  await studio.click("b2");
  await expect(studio.moves().first()).toHaveText("<b>b2");
  await expect(page.locator(".about p")).toHaveText(markup);
  await page.getByRole("link", { name: "Games" }).click();
  await expect(page.locator(".card h3").first()).toHaveText(markup);
  await page.getByRole("link", { name: "Rules" }).click();
  await studio.button("Playtest").click();
  await page.getByLabel("Length").selectOption("3");
  await expect(page.frameLocator("iframe").locator("h1")).toContainText(markup, {
    timeout: 60_000,
  });
  await expect(page.frameLocator("iframe").locator("img")).toHaveCount(0);
});

test("the page says so when the server has gone", async ({ page, studio }) => {
  await studio.play("tictactoe");
  await studio.stop();
  await studio.click("a1");
  await expect(page.getByRole("alert")).toContainText("isn't answering");
});
