import type { Page } from "@playwright/test";
import { join } from "node:path";
import { expect, ROOT, test, type Studio } from "./studio";

const counts = (page: Page) => page.getByRole("group", { name: "Counts" });

async function openLecture(studio: Studio) {
  await studio.open("#tree");
  await studio.button("A tree of numbers").click();
  await studio.upload("Open .efg", join(ROOT, "tests/data/trees/lecture.efg"));
  await expect(counts(studio.page)).toContainText("16 nodes");
}

test("the lecture's tree is stepped through, forwards and back", async ({ page, studio }) => {
  await openLecture(studio);
  await expect(counts(page)).toContainText("9 leaves, 3 cut-offs");
  const [sentence, bounds] = [page.locator(".steps p"), page.locator(".bounds")];
  await expect(bounds).toHaveText([/α = [-−]∞/, /β = \+?∞/]);
  const [said, cuts] = [[await sentence.innerText()], [] as string[]];
  while ((await studio.button("Next step").getAttribute("aria-disabled")) !== "true") {
    await studio.button("Next step").click();
    await expect(sentence).not.toHaveText(said[said.length - 1]);
    said.push(await sentence.innerText());
    if ((await page.locator(".window.cut").count()) > cuts.length) {
      cuts.push(
        [
          await page.locator(".current").getAttribute("aria-label"),
          ...(await bounds.allInnerTexts()),
        ].join(", "),
      );
    }
  }
  expect(cuts).toEqual(["h 5, α = 5, β = 3", "l 4, α = 4, β = 3", "z 2, α = 3, β = 2"]);
  await expect(page.locator('[data-node="0"] .value')).toHaveText("3");
  await expect(page.locator(".node.settled")).toHaveCount(16);
  await page.keyboard.press("ArrowLeft");
  await expect(sentence).toHaveText(said[said.length - 2]);
  await page.keyboard.press("Home");
  await expect(page.locator(".node.settled")).toHaveCount(0);
});

test("pruning and move order change the count", async ({ page, studio }) => {
  await studio.open("#tree", "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]");
  await expect(counts(page)).toContainText("11 nodes of minimax’s 13");
  await page.getByLabel("Move order").selectOption("best");
  await expect(counts(page)).toContainText("9 nodes");
  await page.getByLabel("Pruning").selectOption("off");
  await expect(counts(page)).toContainText("13 nodes");
});

test("a typed tree with a mistake keeps the last one, and a random one replaces it", async ({
  page,
  studio,
}) => {
  await studio.open("#tree");
  await studio.button("A tree of numbers").click();
  await page.getByRole("textbox").fill("[[1, 2], [3]]");
  await expect(page.locator(".node")).toHaveCount(6);
  await page.getByRole("textbox").fill("[[1, 2], [3");
  await expect(page.getByRole("alert")).toBeVisible();
  await expect(page.locator(".node")).toHaveCount(6);
  await studio.button("Random tree").click();
  await expect(page.locator(".node")).toHaveCount(40);
});

test("a position that can't be searched doesn't get the last one's tree", async ({
  page,
  studio,
}) => {
  await studio.open("#tree", "tictactoe");
  await expect(page.locator(".node").first()).toBeVisible();
  await page.getByRole("link", { name: "Games" }).click();
  await page.locator('[data-game="connect4"]').click();
  await expect(page.locator(".cell")).toHaveCount(42);
  await page.route("**/api/tree", (route) => route.fulfill({ status: 400, body: "too large" }));
  await page.getByRole("link", { name: "Tree" }).click();
  await expect(page.getByRole("alert")).toContainText("Too large");
  await expect(page.locator(".node")).toHaveCount(0);
});

test("a node shows its board and folds, and the tree pans and zooms", async ({ page, studio }) => {
  await studio.play("tictactoe", "a1 b2 c3 a3");
  await page.getByRole("link", { name: "Tree" }).click();
  await page.getByLabel("Depth").selectOption("2");
  await expect(page.locator(".node")).toHaveCount(26);
  const child = page.locator(".node[aria-expanded]").nth(1);
  await child.hover();
  await expect(page.locator(".peek [data-piece]")).toHaveCount(5);
  await child.click();
  await expect(page.locator(".node")).toHaveCount(22);

  const box = async () => (await page.locator('[data-node="0"] rect').boundingBox())!;
  const before = await box();
  await page.mouse.move(before.x, before.y - 40);
  await page.mouse.down();
  await page.mouse.move(before.x + 50, before.y - 40);
  await page.mouse.up();
  expect((await box()).x).toBeCloseTo(before.x + 50, 0);
  await studio.button("Zoom in").click();
  expect((await box()).width / before.width).toBeCloseTo(1.4, 1);
});

test("a student's answers are marked", async ({ page, studio }) => {
  await studio.open("#tree", "[[3, 5], [2, 9]]");
  await page.getByRole("switch", { name: "Practice" }).check();
  const [values, said] = [page.locator(".diagram input"), page.locator(".steps p")];
  for (const [at, value] of ["3", "3", "9"].entries()) await values.nth(at).fill(value);
  await studio.button("Mark my work").click();
  await expect(said).toContainText("2 of 3 values and 0 of 1 skipped");
  await expect(values.nth(2)).toHaveAttribute("aria-invalid", "true");
  await values.nth(2).fill("≤ 2");
  await page.locator(".strike .label").last().click();
  await studio.button("Mark my work").click();
  await expect(said).toContainText("All right");
  await page.locator(".strike").nth(2).press("Enter");
  await studio.button("Mark my work").click();
  await expect(said).toContainText("1 of 2 skipped");
});

test("the tree is exported as SVG, in which names stay text", async ({ page, studio }) => {
  const name = "<script>alert(1)</script>&";
  const efg = `EFG 2 R "t" { "A" "B" }\n""\np "${name}" 1 1 "" { "l" "r" } 0\nt "" 1 "" { 7, -7 }\nt "" 2 "" { 4, -4 }\n`;
  await studio.open("", studio.file("odd.efg", efg));
  await studio.button("End").click();
  const { text } = await studio.download("SVG");
  const texts = await page.evaluate((svg) => {
    const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
    return [...parsed.querySelectorAll("text, script, parsererror")].map(
      (it) => `${it.tagName} ${it.textContent}`,
    );
  }, text);
  expect(texts).toEqual(expect.arrayContaining([`text ${name}`, "text 7", "text 4"]));
  expect(texts.filter((it) => !it.startsWith("text"))).toEqual([]);
});
