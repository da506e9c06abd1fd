import { expect, test } from "./fixture.js";
import { generateStrings } from "./native.js";
import {
  captureScreen,
  clickButton,
  compareLearners,
  createFile,
  dispatchTransfer,
  expectLinkShowsScreen,
  expectScreen,
  expectScreenIsKept,
  getWorkId,
  listRecentWorks,
  QUICK_GIBBS_SETTINGS,
  readStoredStates,
  repeatLastLine,
  selectMainFile,
  selectView,
  UNCLOSED_QUOTE_CSV,
  waitForStoredState,
  withRecipient,
} from "./state-helpers.js";

const ENDLESS_GIBBS_SETTINGS = { states: 2, chains: 1, sweeps: 1_000_000, "burn-in": 10, thin: 1000 };

async function startGibbs(lab, settings) {
  await lab.openPage("?workers=1");
  await lab.selectLearner("gibbs", settings);
  await clickButton(lab.page, "Learn");
  await expect(lab.runBar).toHaveAttribute("data-status", "running");
}

/** Runs in the page. It delays every job, so that a run takes seconds on any machine and little CPU time. */
function delayJobs() {
  const postMessage = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (request, transfer) {
    if (request.type !== "serve-jobs") return postMessage.call(this, request, transfer);
    const { port1, port2 } = new MessageChannel();
    request.port.onmessage = ({ data }) =>
      setTimeout(() => port1.postMessage(data), globalThis.jobDelay ?? 0);
    port1.onmessage = ({ data }) => {
      globalThis.jobCount = (globalThis.jobCount ?? 0) + 1;
      request.port.postMessage(data);
    };
    return postMessage.call(this, { ...request, port: port2 }, [port2]);
  };
}

/** Starts a Gibbs run of 40 rounds, each of which has one job and takes at least 100 ms. */
async function startSlowGibbs(lab) {
  await lab.page.addInitScript(delayJobs);
  await lab.openPage("?workers=1");
  await lab.selectLearner("gibbs", { states: 3, chains: 1, sweeps: 400, "burn-in": 100, thin: 20 });
  await lab.page.evaluate(() => Object.assign(globalThis, { jobDelay: 100 }) && undefined);
  await clickButton(lab.page, "Learn");
  await expect(lab.runBar).toHaveAttribute("data-status", "running");
}

test("a finished run is kept when the seed changed during it, and Learn replaces it", async ({
  lab,
  page,
}) => {
  await startSlowGibbs(lab);
  await page.locator("[name=seed]").fill("2");
  await lab.waitForRun();
  const [screen, runBarText] = [await captureScreen(page), await lab.runBar.textContent()];
  await clickButton(page, "Learn");
  await expect(lab.runBar).toHaveAttribute("data-status", "running");
  await page.goBack();
  await expectScreen(page, screen);
  await expect(page.locator("[name=seed]")).toHaveValue("1");
  await waitForStoredState(page, (state) => state.hasModel && !state.run.checkpoint);
  await page.reload();
  // The duration shows that the model was not learned again.
  await expect(lab.runBar).toHaveText(runBarText);
  await expectScreen(page, screen);
});

test("after a reload, a run continues from its checkpoint to the same result", async ({
  lab,
  page,
  browser,
}) => {
  await startSlowGibbs(lab);
  await waitForStoredState(page, ({ run }) => run.checkpoint?.progress >= 0.5);
  await page.reload();
  await expect(lab.runBar).toContainText(/Stopped at [5-9]\d%.*Mixture of/);
  const percent = Number((await lab.runBar.textContent()).match(/(\d+)%/)[1]);
  await clickButton(lab.runBar, "Continue");
  await lab.waitForRun();
  // The chain has 40 rounds of one job, which are followed by one job for each of 10 cross-validation folds.
  expect(await page.evaluate(() => globalThis.jobCount)).toBe(Math.round(0.4 * (100 - percent)) + 10);
  await expectLinkShowsScreen(lab, browser, (recipient) =>
    expect(recipient.page.getByText("Reproduced exactly")).toBeVisible(),
  );
});

test("a rejected file, and the open entry in Recent, leave a running run unchanged", async ({
  lab,
  page,
}) => {
  await startGibbs(lab, ENDLESS_GIBBS_SETTINGS);
  const getIdentity = async () => [
    await getWorkId(page),
    await lab.runBar.getAttribute("data-run"),
    await lab.editor.inputValue(),
  ];
  const [identity, workCount] = [await getIdentity(), (await readStoredStates(page)).length];
  await selectMainFile(page, createFile("broken.csv", UNCLOSED_QUOTE_CSV));
  await expect(page.getByRole("alert")).toContainText(/broken\.csv.*quot/s);
  await clickButton(page, "Recent");
  await clickButton(page, /open now/);
  await clickButton(lab.runBar, "Pause");
  await expect(lab.runBar).toHaveAttribute("data-status", "paused");
  expect(await getIdentity()).toEqual(identity);
  expect(await readStoredStates(page)).toHaveLength(workCount);
});

test("the Seed field stays empty after Backspace during a run", async ({ lab, page }) => {
  await startSlowGibbs(lab);
  await page.locator("[name=seed]").press("End");
  await page.keyboard.press("Backspace");
  await lab.waitForRun();
  await page.keyboard.type("7");
  await expect(page.locator("[name=seed]")).toHaveValue("7");
});

test("the entries of Recent are distinguishable, and named work is never evicted", async ({ lab, page }) => {
  await lab.openPage();
  await lab.pasteSample("first\nsample");
  await lab.runLearner("gibbs", QUICK_GIBBS_SETTINGS);
  await clickButton(page, "Recent");
  await clickButton(page, "Name this work…");
  await page.getByRole("dialog").getByLabel("Name", { exact: true }).fill("Thesis");
  await page.keyboard.press("Enter");
  await lab.runLearner("gibbs", { ...QUICK_GIBBS_SETTINGS, seed: 2 });
  const descriptions = (await listRecentWorks(page)).filter((text) => text.startsWith("Thesis"));
  expect(descriptions).toEqual([
    expect.stringMatching(/“first, sample” · 2 strings · Gibbs.*states 2.*seed 2 · open now/),
    expect.stringMatching(/“first, sample” · 2 strings · Gibbs(?!.*seed)/),
  ]);
  for (let index = 0; index < 42; index++) await lab.editor.fill(`sample ${index}`);
  const listOwnSamples = async () =>
    (await readStoredStates(page))
      .filter(({ source }) => !source.example)
      .map(({ name, source }) => name ?? source.content);
  await expect.poll(listOwnSamples).toHaveLength(42);
  await expect.poll(listOwnSamples).not.toContain("sample 1");
  expect(await listOwnSamples()).toEqual(expect.arrayContaining(["Thesis", "sample 2", "sample 41"]));
});

test("a finished comparison and its models are kept, and an edit forks the work", async ({ lab, page }) => {
  await lab.openPage();
  await compareLearners(lab);
  await expectScreenIsKept(lab);
  await selectView(lab, "Compare", "Two models");
  await expect(page.locator(".model-distances")).toBeVisible();
  const screen = await captureScreen(page);
  await lab.triggerRun(() => repeatLastLine(lab));
  await expect(page.locator(".model-distances")).toHaveCount(0);
  await page.goBack();
  await expectScreen(page, screen);
});

test("the scored file and its solution are kept, and a paste or drop replaces only the scored file", async ({
  lab,
  page,
}) => {
  await lab.openPage();
  const trainingText = await lab.editor.inputValue();
  await selectView(lab, "Use", "Score and find anomalies");
  await page.locator(".second-sample input[type=file]").setInputFiles(createFile("test.txt", "a\nb\n"));
  await page
    .locator(".score-summary input[type=file]")
    .setInputFiles(createFile("solution.txt", "2\n0.5\n0.5\n"));
  await expect(page.locator(".score-summary")).toContainText(/True model’s score\s*2\.0000/);
  await expectScreenIsKept(lab);
  for (const [eventType, stringCount] of [
    ["paste", 30],
    ["drop", 40],
  ]) {
    await dispatchTransfer(page.locator(".score-table"), eventType, generateStrings(stringCount));
    await expect(page.locator(".second-sample")).toContainText(`${stringCount} strings`);
    await expect(lab.editor).toHaveValue(trainingText);
  }
  await page.goBack();
  await expect(page.locator(".second-sample")).toContainText("30 strings");
});

test("the generation seed is kept and shared", async ({ lab, page, browser }) => {
  await lab.openPage();
  await lab.selectTab("Use");
  await page.locator("#view").getByLabel("Seed").fill("42");
  await expectScreenIsKept(lab);
  await expectLinkShowsScreen(lab, browser, (recipient) =>
    expect(recipient.page.locator("#view").getByLabel("Seed")).toHaveValue("42"),
  );
});

test("a typed machine survives Escape, and its error plot is kept and shared", async ({
  lab,
  page,
  browser,
}) => {
  const machine = "s a s 0.5";
  await lab.openPage();
  await clickButton(page, "From a target");
  await page.getByLabel("Machine", { exact: true }).selectOption("typed");
  await page.getByLabel("Arcs").fill(machine);
  await page.keyboard.press("Escape");
  await waitForStoredState(page, ({ fields }) => fields.targetDraft?.target.text === machine);
  await page.reload();
  await lab.waitForRun();
  await clickButton(page, "From a target");
  await expect(page.getByLabel("Arcs")).toHaveValue(machine);
  await lab.triggerRun(() => clickButton(page, "Draw and learn"));
  await clickButton(page, "Plot the error");
  const plotSummary = /^States learned:( \d+ →){7} \d+\./;
  await expect(page.getByText(plotSummary)).toBeVisible();
  await expectScreenIsKept(lab);
  await withRecipient(browser, await lab.getShareLink(), (recipient) =>
    expect(recipient.page.getByText(plotSummary)).toBeVisible(),
  );
});

test("work is stored in a browser that cannot store a Blob", async ({ lab, page }) => {
  await page.addInitScript(() => {
    const originalPut = IDBObjectStore.prototype.put;
    const containsBlob = (value) =>
      value instanceof Blob ||
      (value instanceof Object && !ArrayBuffer.isView(value) && Object.values(value).some(containsBlob));
    IDBObjectStore.prototype.put = function (value, key) {
      if (containsBlob(value)) throw new DOMException("Error preparing Blob/File data", "UnknownError");
      return originalPut.call(this, value, key);
    };
  });
  await lab.openPage();
  await lab.selectLearner("ngram", { order: 2 });
  await lab.triggerRun(() => lab.openFile(createFile("big.txt", generateStrings(20_000))));
  await waitForStoredState(page, (state) => state.hasModel);
  await page.reload();
  await expect(page.locator(".parse-summary")).toContainText("20,000 strings");
  await expect(page.getByText(/storage is/)).toHaveCount(0);
});
