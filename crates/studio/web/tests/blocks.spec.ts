import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Desk } from "./desk";
import { expect, test as base, PROGRAM, ROOT } from "./studio";

const test = base.extend<{ desk: Desk }>({ desk: ({ studio }, use) => use(new Desk(studio)) });

const ROW = `players X, O
board square(3, 3)
piece mark

# The only move.
move place(to in empty) {
  put(mark, to)
  if has_line(mine, 3) { win }
}
`;

const STEPS = `players X, O
board square(3, 3)
piece mark
setup each player { put(mark, home([a1])) }
move walk(from in my.mark, to in shift(from, [north]) - mine) { carry(from, to) }
`;

const run = (...args: string[]) => execFileSync(PROGRAM, args, { encoding: "utf8" });

test("tic-tac-toe is built from nothing with the guide, and played", async ({
  page,
  studio,
  desk,
}) => {
  await studio.open("#gallery");
  await studio.button("Build with blocks").click();
  await desk.saved();
  await expect(page.locator(".blocklySvg [data-form]")).toHaveCount(0);
  const guide = page.getByRole("region", { name: "Guide" });
  await studio.button("Show me in Game").click();
  await expect(page.locator(".pointed")).toHaveAttribute("data-form", "players");

  const steps = [
    ["Game", "players", () => desk.free(200, 40)],
    ["Game", "board", () => desk.under(desk.blocks("players"))],
    ["Game", "piece", () => desk.under(desk.blocks("board"))],
    ["Moves", "move", () => desk.under(desk.blocks("piece"))],
    ["Moves", "put.0", () => desk.inside(desk.blocks("move"))],
    ["Control", "if", () => desk.under(desk.blocks("put.0"))],
    ["Questions", "has_line.0", () => desk.gap(desk.blocks("if"))],
    ["Endings", "win.0", () => desk.inside(desk.blocks("if"))],
  ] as const;
  for (const [at, [drawer, form, place]] of steps.entries()) {
    await expect(guide).toContainText(`${at + 1} of 8`);
    await desk.drag(await desk.offered(drawer, form), await place());
  }
  await expect(guide).toContainText("Your game is ready");
  const { path } = await studio.download("Download");
  expect(JSON.parse(run("perft", path, "9", "--json")).leaves).toBe(127872);

  await studio.seat(1, "Computer: strong");
  const free = page.locator(".cell.target");
  await expect(async () => {
    if (await free.count()) await free.first().click({ timeout: 500 });
    await expect(studio.status()).toHaveText(/Blue wins|draw/i, { timeout: 300 });
  }).toPass({ intervals: [100] });
  await expect(guide).toContainText("a whole game");
});

test("Connect Four becomes five in a line", async ({ page, studio, desk }) => {
  await desk.open("connect4");
  await studio.seat(1, "Person");
  await studio.click("a1", "a2", "b1", "b2", "c1", "c2", "d1");
  await expect(studio.status()).toHaveText(/Red wins/);
  await desk.scrollTo(desk.blocks("has_line.0"));
  await desk.type(desk.blocks("has_line.0").locator('[data-form="number"]'), "4", "5");
  await expect(studio.status()).toHaveText(/Yellow to move/);
  await studio.click("d2", "e1");
  await expect(studio.status()).toHaveText(/Red wins/);
  const before = readFileSync(join(ROOT, "games/connect4.game"), "utf8");
  expect(await desk.text()).toBe(before.replace("mine, 4", "mine, 5"));
  await page.getByRole("link", { name: "Rules" }).click();
  await expect(page.getByRole("textbox", { name: "Rules" })).toContainText("has_line(mine, 5)");
});

test("a change that can't reach the server isn't called saved", async ({ page, studio, desk }) => {
  await desk.open(studio.file("row.game", ROW));
  await page.route("**/write-blocks", (route) => route.abort());
  await desk.type(desk.blocks("has_line.0").locator('[data-form="number"]'), "3", "2");
  await expect(page.locator(".file small")).toHaveText("Not saved");
  await expect(page.locator(".desk .banner")).toContainText("last change to the blocks");
});

test("each bundled game passes through the page's blocks unchanged", async ({ studio, desk }) => {
  test.slow();
  const files = readdirSync(join(ROOT, "games")).map((name) => join(ROOT, "games", name));
  for (const file of [...files, join(ROOT, "crates/blocks/tests/odd.game")]) {
    const text = readFileSync(file, "utf8");
    const path = studio.file("copy.game", /^game "/m.test(text) ? text : `game "Odd"\n${text}`);
    run("fmt", path);
    const tidy = readFileSync(path, "utf8");
    await desk.open(path);
    const title = desk.blocks("game");
    await desk.scrollTo(title);
    await title.locator("> .blocklyEditableField").click();
    await desk.page.locator(".blocklyHtmlInput").fill("Renamed");
    await desk.page.keyboard.press("Enter");
    expect(await desk.text(), file).toBe(tidy.replace(/^game ".*?"/m, 'game "Renamed"'));
  }
});

test("renaming follows the uses, and menus offer the names in scope", async ({
  page,
  studio,
  desk,
}) => {
  await desk.open(studio.file("steps.game", STEPS));
  await desk.type(desk.blocks("piece"), "mark", "big pawn");
  await desk.type(desk.blocks("move"), "from", "start");
  const renamed = STEPS.replaceAll("mark", "big_pawn").replaceAll("from", "start");
  expect((await desk.text()).replace(/\s+/g, " ")).toBe(renamed.replace(/\s+/g, " "));

  const names = (form: string) => desk.blocks(form).locator('[data-form="name"]').first();
  await expect(await desk.menu(names("carry.0"), "start")).toContainText(["to", "start"]);
  await page.keyboard.press("Escape");
  await expect(await desk.menu(names("put.0"), "big_pawn")).toHaveText(["big_pawn"]);
  await page.keyboard.press("Escape");

  await desk.type(desk.blocks("move"), "start", "to");
  expect(await desk.text()).toContain("carry(to2, to)");
  await studio.button("Undo").first().click();
  expect(await desk.text()).toContain("carry(start, to)");
});

test("a number doesn't fit where cells belong, and loose blocks are kept", async ({
  page,
  studio,
  desk,
}) => {
  const path = studio.file("row.game", ROW);
  await desk.open(path);
  const mine = () => desk.blocks("has_line.0").locator('[data-form="name"]');
  await desk.drag(await desk.offered("Numbers", "add"), await desk.over(mine()));
  expect(await desk.text()).toMatch(/has_line\(mine, 3\)[^]*draft \{\s+1 \+ 1\s+\}/);
  await desk.drag(mine(), await desk.free(300, 500));
  const text = await desk.text();
  expect(text).toContain("has_line(?, 3)");
  await expect(desk.blocks("has_line.0")).toHaveClass(/has-error/);
  await expect.poll(() => readFileSync(path, "utf8")).toBe(text);

  const count = await page.locator(".blocklySvg [data-form]").count();
  await desk.open(path);
  await expect(page.locator(".blocklySvg [data-form]")).toHaveCount(count);
  const loose = page.locator('.blocklySvg .blocklyBlockCanvas > [data-form="name"]');
  await desk.drag(loose, await desk.gap(desk.blocks("has_line.0")));
  await desk.press(desk.blocks("add"));
  await page.keyboard.press("Delete");
  expect(await desk.text()).toBe(ROW);
  await expect(page.locator(".has-error")).toHaveCount(0);
});

test("cells and directions are picked, and a block's cells are lit", async ({
  page,
  studio,
  desk,
}) => {
  await desk.open(studio.file("steps.game", STEPS));
  await studio.seat(1, "Person");
  await desk.blocks("cells").locator(".picked").click();
  await page.getByRole("checkbox", { name: "b1" }).click();
  await desk.expectLit("a1 b1");
  await desk.blocks("directions").locator(".picked").click();
  await page.getByRole("checkbox", { name: "1 north, 1 east" }).click();
  expect(await desk.text()).toMatch(/\[a1, b1\][^]*\[north, north \+ east\]/);

  await desk.press(desk.blocks("difference"));
  await desk.expectLit("a2 b2 c2");
  await page.getByLabel("Case").selectOption({ index: 1 });
  await desk.expectLit("a2 b2");
  await desk.press(desk.blocks("owned"));
  await desk.expectLit("a1 b1");
  await studio.drag("a1", "a2");
  await desk.expectLit("a3 b3");
});

test("ready-made groups and search give ordinary blocks", async ({ page, studio, desk }) => {
  await desk.open(studio.file("bare.game", "players X, O\nboard square(4, 4)\npiece disc\n"));
  await desk.drag(await desk.offered("Ready-made", "move", "drop"), await desk.free(200, 280));
  await studio.settled();
  await studio.expectTargets("a1 b1 c1 d1");
  await desk.drag(await desk.offered("Game", "setup"), await desk.under(desk.blocks("piece")));
  await desk.drag(await desk.offered("Moves", "put.0"), await desk.inside(desk.blocks("setup")));
  await studio.expectTargets("a2 b1 c1 d1");
  await page.getByLabel("Find a block").fill("no move");
  const found = page.locator('.blocklyToolboxFlyout [data-form="when_stuck"]').first();
  await desk.drag(found, await desk.free(600, 480));
  expect(await desk.text()).toMatch(/put\(disc, to\)[^]*when stuck/);
  await desk.choose(desk.blocks("move"), "more", "Add a condition");
  expect(await desk.text()).toContain("if ?");
  await desk.choose(desk.blocks("move"), "more", "Remove the condition");
  await expect(studio.button("Download as a plug-in")).toBeEnabled();
  const { path } = await studio.download("Download as a plug-in");
  expect(JSON.parse(run("perft", path, "2", "--json")).leaves).toBe(16);
});

test("text that doesn't parse is kept, and markup stays text", async ({ page, studio, desk }) => {
  const broken = ROW.replace("put(mark, to)", "put(mark, to");
  await desk.open(studio.file("broken.game", broken));
  await expect(page.getByRole("alert")).toContainText("Nothing is lost");
  await page.getByRole("link", { name: "go on with it as text" }).click();
  expect((await studio.download("Download")).text).toBe(broken);

  const markup = "<img src=x onerror=alert(1)>";
  await desk.open(
    studio.file("odd.game", `game "${markup}"\n# ${markup}\n${ROW}def x = true + 1\n`),
  );
  await expect(desk.blocks("game")).toContainText(/<img\ssrc=x/);
  await expect(page.locator(".has-error")).toHaveCount(1);
  await expect(page.locator('img[src="x"]')).toHaveCount(0);
});
