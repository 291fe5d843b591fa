import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, ROOT, test } from "./studio";

/** For each bundled game, what is clicked, and the moves that it makes. `@` marks a button. */
const OPENINGS: Record<string, [string, string[]]> = {
  amazons: ["d1 d7 g7", ["d1d7/g7"]],
  breakthrough: ["a2 b3 h7 h6", ["a2b3", "h7h6"]],
  checkers: ["c3 d4 f6 e5", ["11-15", "22-18"]],
  chess: ["e2 e4 g8 f6", ["e2e4", "g8f6"]],
  connect4: ["d6 d1", ["d", "d"]],
  go: ["e5 @pass", ["e5", "pass"]],
  gomoku: ["h8 h9", ["h8", "h9"]],
  hex: ["f6 a11", ["f6", "a11"]],
  kalah: ["d1 b1", ["3", "1"]],
  market: ["@enter", ["enter"]],
  morris: ["a1 d2", ["a1", "d2"]],
  nim: ["@take_3 @take_1", ["3", "1"]],
  reversi: ["f5 f6", ["f5", "f6"]],
  "russian-draughts": ["c3 d4 f6 e5 d4 f6", ["c3-d4", "f6-e5", "d4:f6"]],
  tictactoe: ["b2 a1", ["b2", "a1"]],
};

for (const file of readdirSync(join(ROOT, "games")).filter((name) => name.endsWith(".game"))) {
  const game = file.replace(".game", "");
  test(`${game} opens from the gallery and is played by mouse`, async ({ page, studio }) => {
    await studio.open("");
    await page.locator(`[data-game="${game}"] .cover`).click();
    await studio.seat(1, "Person");
    const [clicks, moves] = OPENINGS[game];
    for (const it of clicks.split(" ")) {
      await studio.settled();
      await (it[0] === "@"
        ? studio.button(it.slice(1).replace("_", " ")).click()
        : studio.click(it));
    }
    await expect(studio.moves()).toHaveText(moves);
  });
}

test("a multiple jump goes step by step, and can be taken back halfway", async ({ studio }) => {
  await studio.play("russian-draughts", "c3-d4 f6-e5");
  await studio.expectTargets("d4");

  const record = '[FEN "B:W10,19,32:B6"]\n[GameType "21"]\n\n*\n';
  await studio.upload("Open record", studio.file("jump.pdn", record));
  await expect(studio.moves()).toHaveCount(0);
  await studio.click("e1");
  await expect(studio.moves()).toHaveCount(0);
  await studio.drag("f2", "d4");
  await studio.expectTargets("b6");
  await studio.button("Cancel").click();
  await studio.expectTargets("f2");
  await studio.click("f2", "d4", "b6");
  await expect(studio.moves()).toHaveText(["6x15x24"]);
});

test("a promotion asks for the piece", async ({ page, studio }) => {
  await studio.play("chess", "a4 b5 axb5 h7-h6 b5b6 h6h5 b6a7 h5h4");
  await studio.drag("a7", "b8");
  await expect(page.locator(".offers .urgent")).toHaveCount(4);
  await page
    .getByRole("button", { name: /knight$/ })
    .and(page.locator(".urgent"))
    .click();
  await expect(studio.moves().last()).toHaveText("a7b8n");
  await expect(studio.cell("b8")).toHaveAccessibleName("b8, White knight");
});

test("a forced pass is a button", async ({ studio }) => {
  await studio.play("reversi", "d3 c3 b3 b2 f5 a3 a1 c1");
  await studio.expectTargets("");
  await studio.button("pass").click();
  await expect(studio.moves().last()).toHaveText("pass");
  await expect(studio.status()).toHaveText("White to move");
});

test("only legal targets are marked, and a drag to another cell does nothing", async ({
  studio,
}) => {
  await studio.play("chess");
  await studio.click("g1");
  await studio.expectTargets("f3 h3");
  await studio.drag("e2", "e5");
  await studio.expectTargets("e3 e4");
  await studio.drag("e2", "e4");
  await expect(studio.moves()).toHaveText(["e2e4"]);
});

test("the computer answers, and undo goes back to the person's turn", async ({ studio }) => {
  await studio.open("#play", "tictactoe");
  await studio.click("a1");
  await expect(studio.moves()).toHaveText(["a1", "b2"]);
  await studio.button("Undo").click();
  await expect(studio.moves()).toHaveCount(0);
  await studio.seat(0, "Computer: master");
  await expect(studio.status()).toHaveText(/draw/i);
});

test("the move list jumps, and a reload keeps the game", async ({ page, studio }) => {
  await studio.play("tictactoe", "a1 b2 c3");
  await studio.moves().first().click();
  await expect(studio.cell("b2")).toHaveAccessibleName("b2");
  await page.reload();
  await expect(studio.moves()).toHaveCount(3);
  await expect(studio.cell("b2")).toHaveAccessibleName("b2");
  await page.keyboard.press("ArrowRight");
  await expect(studio.cell("b2")).toHaveAccessibleName("b2, O mark");
});

test("a game is played by keyboard alone", async ({ page, studio }) => {
  await studio.play("tictactoe");
  await studio.button("Light or dark").focus();
  for (const key of ["Tab", "ArrowRight", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await expect(studio.moves()).toHaveText(["b2"]);
});

test("the hint and the analysis see a win, and the graph has every move", async ({
  page,
  studio,
}) => {
  await studio.play("tictactoe", "a1 a2 b1 b2");
  await studio.button("Hint").click();
  await expect(studio.button("Play c1")).toBeVisible();
  await page.getByRole("switch", { name: "Analysis" }).check();
  await expect(page.locator(".advice .best")).toHaveText("win");
  await expect(page.locator(".ranking .value")).toHaveText(["win", "draw", "loss", "loss", "loss"]);
  await page.locator(".ranking button").first().click();
  await expect(studio.status()).toHaveText(/X wins/);
  const heights = async () => {
    const points = (await page.locator(".graph polyline").getAttribute("points")) ?? "";
    return points.split(" ").map((point) => Number(point.split(",")[1]));
  };
  // The first positions get too little time for a proof on a busy machine.
  const level = expect.closeTo(40, -1.7);
  await expect.poll(heights).toEqual([level, level, expect.any(Number), 5, 5, 5]);
});

test("a search is dropped when its position changes", async ({ page, studio }) => {
  await studio.play("chess");
  const begun = page.waitForRequest((it) =>
    Boolean(it.postData()?.includes('"milliseconds":30000')),
  );
  await page.getByRole("switch", { name: "Analysis" }).check();
  const search = await begun;
  const dropped = page.waitForEvent("requestfailed", (it) => it === search);
  await studio.click("e2", "e4");
  await dropped;
  await expect(page.locator(".ranking p")).toContainText("For Black");
});

for (const [game, ending, moves] of [
  ["go:size=5", ".record", "c3 b2 pass"],
  ["chess", ".pgn", "e2e4 c7c5 g1f3"],
]) {
  test(`a ${ending} is saved and opened again`, async ({ page, studio }) => {
    await studio.play(game, moves);
    const cells = await page.locator(".cell").count();
    await page.getByLabel("Format").selectOption(ending);
    const { path } = await studio.download("Save");
    await studio.open("");
    await studio.upload("Open a file", path);
    await expect(studio.moves()).toHaveText(moves.split(" "));
    await expect(page.locator(".cell")).toHaveCount(cells);
  });
}

test("a bad move, option or record is explained and changes nothing", async ({ page, studio }) => {
  await studio.play("go", "e5");
  await page.getByLabel("Type a move").fill("e5");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("no legal move");
  await page.getByLabel("size 2 to 19").fill("99");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("99");
  await studio.upload("Open record", studio.file("bad.pgn", "1. e4 e5 2. Ke3 *"));
  await expect(page.getByRole("alert")).toContainText("Ke3");
  await expect(studio.moves()).toHaveText(["e5"]);
  await page.getByLabel("size").fill("13");
  await page.getByLabel("size").press("Enter");
  await expect(page.locator(".cell")).toHaveCount(169);
});

test("no view is wider than a tablet, and the theme switches", async ({ page, studio }) => {
  await page.setViewportSize({ width: 768, height: 1024 });
  await studio.open("", "chess");
  for (const [view, part] of [
    ["Games", ".card"],
    ["Play", ".board"],
    ["Tree", ".node"],
    ["Rules", ".cm-line"],
  ]) {
    await page.getByRole("link", { name: view, exact: true }).click();
    await expect(page.locator(part).first()).toBeAttached();
    expect(await page.locator("main").evaluate((main) => main.scrollWidth)).toBeLessThanOrEqual(
      768,
    );
  }
  await studio.button("Light or dark").click();
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(20, 23, 28)");
});
