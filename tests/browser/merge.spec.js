// Tests the merge replay against the worked example of the textbook.

import { readFile } from "node:fs/promises";
import { expect, test } from "./fixture.js";

const locateExplanation = (page) => page.locator(".step-explanation");
const clickButton = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function expectPosition(page, step, phase) {
  await expect(
    page.locator(`.step-explanation[data-step="${step}"]${phase ? `[data-phase=${phase}]` : ""}`),
  ).toBeVisible();
}

async function expectLabels(page, labels) {
  for (const [endpoints, text] of Object.entries(labels)) {
    await expect(page.locator(`.diagram [data-label="${endpoints}"]`)).toHaveText(new RegExp(text));
  }
}

async function seekToStep(page, step) {
  await page.getByRole("slider", { name: "Step", exact: true }).fill(String(step));
  await expectPosition(page, step);
}

test.beforeEach(async ({ lab, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await lab.openPage();
  await expect(locateExplanation(page)).toContainText("a tree of 38 states into 2, in 4 steps");
});

test("arrow keys step forwards and backwards through the textbook example", async ({ lab, page }) => {
  await clickButton(page, "Go to the prefix tree");
  await page.keyboard.press("ArrowRight");
  await expect(locateExplanation(page)).toContainText("490/1000 = 0.490");
  await expect(page.locator(".verdict")).toHaveText("gap 0.0081 < bound 0.1150Passes");
  await page.keyboard.press("PageDown");
  await expectLabels(page, { "0-0": "a\\s*257" });
  await page.keyboard.press("ArrowRight");
  await expect(locateExplanation(page).getByRole("row", { name: /^stop/ })).toHaveText("stop490+ 128= 618");
  await clickButton(page, "Next pair");
  await expect(locateExplanation(page).getByRole("row", { name: /^stop/ })).toHaveText("stop618+ 31= 649");
  await lab.expectAccessible();

  await clickButton(page, "Next promotion");
  await expect(page.locator(".verdict")).toHaveText("gap 0.1696 > bound 0.0998Rejected");
  await lab.expectAccessible();
  // No rapid key press is lost: they show the promotion, the test of ba against λ, and ba against b.
  for (let pressIndex = 0; pressIndex < 3; pressIndex++) await page.keyboard.press("ArrowRight");
  await expect(page.locator(".verdict")).toHaveText("gap 0.0136 < bound 0.2058Passes");
  await page.keyboard.press("ArrowLeft");
  await expect(page.locator(".verdict")).toHaveText("gap 0.1832 > bound 0.1729Rejected");
  await seekToStep(page, 1);
  await expectLabels(page, { "0-0": "a\\s*341", "0-1": "b\\s*340" });
});

test("Play runs from the tree to the result", async ({ page }) => {
  await page.getByRole("combobox", { name: "Speed" }).selectOption("fast");
  await clickButton(page, "Play");
  await expect(page.getByRole("button", { name: "Pause", exact: true })).toBeVisible();
  await expect(page.getByRole("button", { name: "Play", exact: true })).toBeVisible();
  await expectPosition(page, 5);
  await expectLabels(page, { "0-0": "354", "0-1": "351", "1-1": "96", "1-0": "49" });
});

test("a hidden verdict is not displayed until it is revealed", async ({ page }) => {
  await page.getByLabel("Hide verdicts").check();
  await clickButton(page, "Step 2");
  await expect(page.locator(".verdict")).toContainText("gap 0.1696 ? bound 0.0998");
  await expect(page.locator("#view")).not.toContainText(/Rejected|promoted|do not overlap/i);
  await page.keyboard.press("ArrowRight");
  await expect(page.locator(".verdict")).toContainText("Rejected");
});

test("an overruled step changes the result, is stored in a link, and can be undone", async ({
  lab,
  page,
  browser,
}) => {
  await clickButton(page, "Step 3");
  await expectPosition(page, 3, "test");
  await lab.triggerRun(() => clickButton(page, "Merge into λ"));
  await expect(locateExplanation(page)).toContainText("You overruled this step. The test rejected the merge");
  await clickButton(page, "Share");
  const link = await page.getByRole("dialog").getByRole("textbox").first().inputValue();
  await page.keyboard.press("Escape");

  const otherPage = await browser.newPage();
  await otherPage.goto(link);
  await expect(otherPage.getByText("Reproduced exactly")).toBeVisible();
  await expectPosition(otherPage, 3, "done");
  await clickButton(otherPage, "Go to the result");
  await expectLabels(otherPage, { "0-0": "371", "0-1": "361" });
  await otherPage.close();

  await lab.triggerRun(() => clickButton(page, "Undo"));
  await expect(locateExplanation(page)).toContainText("ba merged into b");
});

test("each criterion displays its statistic and figure", async ({ lab, page }) => {
  // The stop frequency, which equals Pr(length 0), is 660/1341 in state λ and 225/340 in state b.
  const expected = [
    ["dsai", { mu: 0.2 }, ".intervals", "distance 0.1696 > μ/2 0.1000"],
    ["generalised", { alpha: 0.1 }, ".intervals", "gap 0.1696 > bound 0.0998"],
    ["mdi", { alpha: 0.001 }, ".gauge", /cost [\d.]+ > α 0.00100/],
    ["bayes-merge", {}, ".gauge", /gain −?[\d.]+ [<>] threshold 0/],
  ];
  for (const [learner, settings, figure, verdict] of expected) {
    await lab.runLearner(learner, settings);
    await clickButton(page, "Step 2");
    await expect(page.locator(".verdict")).toContainText(verdict);
    await expect(locateExplanation(page).locator(figure)).toBeVisible();
  }
});

test("decisions can be exported, and an unset threshold displays its search curve", async ({ lab, page }) => {
  const download = page.waitForEvent("download");
  await page.locator(".decisions").getByRole("button", { name: "Save" }).click();
  await clickButton(page, "Decisions as CSV");
  expect(await readFile(await (await download).path(), "utf8")).toContain("stop: 660/1341 and 52/77,reject");
  await lab.runLearner("mdi");
  await expect(page.getByRole("figure", { name: "Held-out fit against size" })).toBeVisible();
});

test("an n-gram learner displays its context tree and the pruned contexts", async ({ lab, page }) => {
  await lab.runLearner("evgram");
  const card = page.getByRole("region", { name: "This context" });
  // 1,000 stops and 850 symbols.
  await expect(card).toContainText("1,850 events");
  await expect(page.locator(".icicle-box.pruned").first()).toBeVisible();
  await card.getByRole("button", { name: "▸ 1,000" }).click();
  await expect(card.getByRole("row", { name: /^stop/ })).toContainText("0.49");
  await lab.expectAccessible();
});
