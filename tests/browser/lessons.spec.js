// Visits every lesson page. The app must display each number that the text quotes, and the command must reproduce the run.

import { expect, test } from "./fixture.js";
import { findLegibilityProblems, waitForGraph } from "./graph-helpers.js";
import { runPfalab } from "./native.js";

const LESSON_IDS = [
  "prefix-tree",
  "alergia",
  "dsai",
  "mdi",
  "trap",
  "hoeffding",
  "hard-family",
  "evidence",
  "gibbs",
];

test.use({ contextOptions: { reducedMotion: "reduce" } });

/** Returns the text of the run bar and the view, with a space between text nodes. */
function getDisplayedText(page) {
  return page.evaluate(() => {
    const texts = [];
    for (const container of document.querySelectorAll(".run-bar, #view")) {
      const walker = document.createTreeWalker(container, NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) {
        if (!walker.currentNode.parentElement.closest("title, .chart")) texts.push(walker.currentNode.data);
      }
    }
    return texts.join(" ").replace(/\s+/g, " ");
  });
}

/** Replays the run natively from its link. `replay` fails unless the result is bit-identical to the page's. */
async function expectNativeReplayMatches(lab) {
  const model = runPfalab(["replay", "-"], await lab.getShareLink());
  const { states } = JSON.parse(runPfalab(["info", "-", "--json"], model));
  await expect(lab.runBar).toContainText(new RegExp(`\\b${states} states?\\b`));
  const bits = JSON.parse(model).held_out?.bits_per_symbol;
  if (bits) await expect(lab.runBar).toContainText(`${bits.toFixed(3)} bits`);
}

for (const id of LESSON_IDS) {
  test(`the lesson ${id} quotes the numbers that the app displays`, async ({ lab, page }) => {
    await page.goto(`./?lesson=${id}`);
    const lesson = page.getByRole("region", { name: "Lesson", exact: true });
    const pageCount = Number((await lesson.locator("h2").textContent()).match(/of (\d+)$/)[1]);
    let [quotedCount, previousRunId] = [0, undefined];
    for (let number = 1; number <= pageCount; number++) {
      await expect(lesson.locator("h2")).toContainText(`${number} of ${pageCount}`);
      await expect(lesson).toHaveAttribute("aria-busy", "false");
      // The previous run stays on screen for a moment after the next one has been requested.
      await expect(lab.runBar).toHaveAttribute("aria-busy", "false");
      await lab.waitForRun();
      for (const figure of await lesson.locator("b").allTextContents()) {
        const figurePattern = new RegExp(`(?<![\\d.,])${figure.replaceAll(".", "\\.")}(?![\\d]|[.,]\\d)`);
        await expect
          .poll(() => getDisplayedText(page), { message: `page ${number}`, timeout: 5000 })
          .toMatch(figurePattern);
        quotedCount++;
      }
      await expect.poll(async () => findLegibilityProblems(await waitForGraph(page))).toEqual([]);
      const runId = await lab.runBar.getAttribute("data-run");
      if (runId !== previousRunId) await expectNativeReplayMatches(lab);
      previousRunId = runId;
      if (number < pageCount) await lesson.getByRole("button", { name: "Next", exact: true }).click();
    }
    expect(quotedCount).toBeGreaterThan(1);
  });
}

test("the menu opens a lesson, a shared link restores its page, and the close button leaves it", async ({
  lab,
  page,
  context,
}) => {
  await lab.openPage();
  await page.getByRole("button", { name: "Lessons" }).click();
  await expect(page.getByRole("group", { name: "Lessons" }).getByRole("button")).toHaveCount(
    LESSON_IDS.length,
  );
  await lab.triggerRun(() => page.getByRole("button", { name: /How many strings/ }).click());
  await page.getByRole("button", { name: "Next", exact: true }).click();

  // Exercise 16.3: ln(200) / (2 × 0.05²) is 1,059.7, and a fifth of the error requires 25 times as many strings.
  await expect(page.locator(".lesson output")).toHaveText("n = 1,060 strings");
  await page.getByRole("group", { name: "Error ε" }).getByText("0.01").click();
  await expect(page.locator(".lesson output")).toHaveText("n = 26,492 strings");
  await lab.expectAccessible();

  const otherPage = await context.newPage();
  await otherPage.goto(await lab.getShareLink());
  await expect(otherPage.locator(".lesson h2")).toHaveText("How many strings does a test need? 2 of 4");
  await expect(otherPage.getByRole("region", { name: "Target: Two-state machine" })).toBeVisible();
  await otherPage.getByRole("button", { name: "Leave the lesson" }).click();
  await expect(otherPage.locator(".lesson")).toHaveCount(0);
});

test("in Present mode, the arrow and page keys change the page, and the verdict stays in the viewport", async ({
  lab,
  page,
}) => {
  await page.setViewportSize({ width: 1024, height: 768 });
  await lab.openPage("./?lesson=alergia");
  await page.getByRole("button", { name: "Present" }).click();
  const pressAndExpectPage = async (key, number) => {
    await expect(page.locator(".lesson")).toHaveAttribute("aria-busy", "false");
    await page.keyboard.press(key);
    await expect(page.locator(".lesson h2")).toContainText(`${number} of 6`);
  };
  await pressAndExpectPage("PageDown", 2);
  await pressAndExpectPage("ArrowRight", 3);
  await expect(page.locator(".verdict")).toContainText("0.1729Rejected");
  await expect(page.locator(".verdict")).toBeInViewport({ ratio: 1 });
  await pressAndExpectPage("PageUp", 2);
  await expect(page.locator(".playback-position")).toHaveText("Step 2 of 4");
});

test("on a phone, the lesson's subject is in the viewport, before and after pressing Learn", async ({
  lab,
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await lab.openPage("./?lesson=alergia");
  await expect(page.locator(".test-summary")).toContainText("0.1150");
  await expect(page.locator(".test-summary")).toBeInViewport({ ratio: 1 });
  await lab.runLearner("alergia", { alpha: 0.05 });
  await expect(page.locator(".test-summary")).toBeInViewport({ ratio: 1 });
  await lab.openPage("./?lesson=gibbs");
  await expect(page.locator(".hidden-strings li").first()).toBeInViewport();
});
