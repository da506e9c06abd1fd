import { expect, Lab, test } from "./fixture.js";
import { generateStrings, runPfalab } from "./native.js";

const createFile = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("a link to a run on pasted strings is reproduced in a new browser context", async ({
  lab,
  page,
  browser,
  baseURL,
}) => {
  await lab.openPage();
  await expect(lab.runBar).toContainText("ALERGIA · 2 states");
  await lab.triggerRun(() => lab.pasteSample(generateStrings(200)));
  await expect(page.locator("[name=learner] option").first()).toHaveJSProperty("selected", true);
  await expect(page.locator(".parse-summary")).toContainText("200 strings over 3 symbols");
  await lab.runLearner("alergia", { alpha: 0.3, t0: 5 });
  await lab.waitForGraph();
  const summary = (await lab.runBar.textContent()).match(/.*symbol/)[0];
  await lab.selectTab("Use");
  expect(page.url()).toBe(baseURL);

  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("dialog")).toContainText("The link contains your data");
  await lab.expectAccessible();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();

  const recipient = new Lab(await browser.newPage());
  await recipient.openPage(link);
  await expect(recipient.page.getByText("Reproduced exactly")).toBeVisible();
  await expect(recipient.runBar).toContainText(summary);
  await expect(recipient.page.getByRole("tab", { selected: true })).toHaveText("Use");
  // Changing a setting removes the shared run from the URL.
  await recipient.triggerRun(() => recipient.selectLearner("alergia", { alpha: 0.2 }));
  expect(recipient.page.url()).toBe(baseURL);
  await recipient.page.close();
});

test("the page and the command line open links from each other", async ({ lab, page, baseURL }) => {
  const args = ["-", "--learner", "ngram", "--order", "2"];
  await lab.openPage(runPfalab(["link", ...args, "--base", baseURL], generateStrings(100)));
  await expect(page.getByText("Reproduced exactly")).toBeVisible();
  expect(runPfalab(["replay", await lab.getShareLink(), "-o", "-"])).toBe(
    runPfalab(["learn", ...args, "-o", "-"], generateStrings(100)),
  );
});

test("a truncated link shows an error and leaves the current work unchanged", async ({ lab, page }) => {
  await lab.openPage();
  const link = await lab.getShareLink();
  await lab.pasteSample("mine\nall mine");
  await page.goto(link.slice(0, -9));
  await expect(page.getByRole("alert")).toContainText(/truncated/);
  await expect(lab.editor).toHaveValue("mine\nall mine");
});

test("a sample too large for a link is shared as a run file", async ({ lab, page }, testInfo) => {
  await lab.openPage();
  await lab.selectLearner("ngram", { order: 2 });
  const text = generateStrings(160_000).replace(/\n(.*)\n(.*)\n(.*)\n/g, "$1$2$3\n");
  await lab.triggerRun(() => lab.openFile(createFile("big.txt", text)));
  await expect(lab.editor).toHaveCount(0);
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("dialog")).toContainText("too large for a link");
  const downloadPromise = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save a run file" }).click();
  const savedPath = testInfo.outputPath((await downloadPromise).suggestedFilename());
  await (await downloadPromise).saveAs(savedPath);
  await lab.openPage();
  await lab.openFile(savedPath);
  await expect(page.getByText("Reproduced exactly")).toBeVisible();
});

test("a run can be paused, continued and stopped, and is then reproduced", async ({ lab, page, browser }) => {
  await lab.openPage();
  await lab.selectLearner("gibbs", { sweeps: 1_000_000, "burn-in": 10, thin: 200, states: 3, chains: 2 });
  await lab.pasteSample(generateStrings(100));
  const clickButton = (name) => page.getByRole("button", { name, exact: true }).first().click();
  await clickButton("Learn");
  await expect(lab.runBar.getByRole("button", { name: "Stop" })).toBeVisible();
  for (const [name, status] of [
    ["Pause", "paused"],
    ["Continue", "running"],
    ["Stop", "stopped"],
  ]) {
    await lab.runBar.getByRole("button", { name }).click();
    await expect(lab.runBar).toHaveAttribute("data-status", status);
  }
  const link = await lab.getShareLink();

  await page.reload();
  await expect(lab.runBar).toHaveAttribute("data-status", "stopped");
  await expect(lab.runBar).toContainText("Mixture of");

  const recipient = new Lab(await browser.newPage());
  await recipient.openPage(link.replace("#", "?workers=1#"));
  await expect(recipient.page.getByText("Reproduced exactly")).toBeVisible();
  await recipient.page.close();
});

test("a link to a long run asks for confirmation before it starts", async ({ lab, page }) => {
  await lab.openPage();
  const link = await page.evaluate(async () => {
    const { core, learnModel } = globalThis.pfalab;
    const { text, recipe } = await core.openExample("textbook");
    const sample = await core.readSample(new Blob([text]), {});
    const { model } = await learnModel(sample, recipe);
    // The link records a time of 0, so the page must estimate the time from the recipe.
    const longRecipe = { learner: "gibbs", settings: { states: "50", sweeps: "1000000" }, seed: 1 };
    return (await (await core.shareRun(sample, longRecipe, model, {}, 0)).toLink("?workers=1")).url;
  });
  await page.goto(link);
  await expect(page.getByText(/will take about .* (min|h)/)).toBeVisible();
  await expect(page.getByText(/This run takes about .* (min|h) on 1 core/)).toBeVisible();
  await expect(lab.runBar).toHaveAttribute("data-status", "none");
  await page.getByRole("button", { name: "Run it" }).click();
  await lab.runBar.getByRole("button", { name: "Cancel" }).click();
  await expect(lab.runBar).toHaveAttribute("data-status", "none");
});

test("an invalid setting value marks only its own field", async ({ lab, page }) => {
  await lab.openPage();
  await page.locator("input[name=alpha]").fill("-1");
  await expect(page.locator("[aria-invalid=true]")).toHaveAttribute("name", "alpha");
});

test("an embedded link shows the run, with reduced controls, and stores nothing", async ({
  lab,
  page,
  browser,
}) => {
  await lab.openPage();
  const frame = new Lab(await browser.newPage());
  await frame.openPage((await lab.getShareLink()).replace("#", "?embed#"));
  await frame.waitForGraph();
  await expect(frame.editor).toHaveCount(0);
  await frame.page.getByRole("button", { name: "Settings" }).click();
  await frame.triggerRun(() => frame.selectLearner("alergia", { alpha: 0.05 }));
  expect(await frame.page.evaluate(() => indexedDB.databases())).toEqual([]);
  expect(await page.evaluate(() => indexedDB.databases())).not.toEqual([]);
  await frame.page.close();
});
