// A link opens the screen that its sender saw, and holds no more than the Share dialog lists.

import { inflateRawSync } from "node:zlib";
import { expect, test } from "./fixture.js";
import {
  clickButton,
  compareLearners,
  createFile,
  dispatchTransfer,
  expectLinkShowsScreen,
  locateState,
  QUICK_GIBBS_SETTINGS,
  selectView,
  waitForStoredState,
  withRecipient,
} from "./state-helpers.js";

function decodeRecord(link) {
  return inflateRawSync(Buffer.from(link.split(".").at(-1).slice(0, -8), "base64url")).toString();
}

const expectVerdict = ({ page }) => expect(page.getByText("Reproduced exactly")).toBeVisible();

/** Runs in the page. It returns a link to the textbook's run, whose view map and CPU time are given. */
async function createLink({ view = {}, cpuSeconds = 0, recipe }) {
  const { core, learnModel } = globalThis.pfalab;
  const example = await core.openExample("textbook");
  const sample = await core.readSample(new Blob([example.text]), {});
  const result = await learnModel(sample, recipe ?? example.recipe);
  const sharedRun = await core.shareRun(sample, result.recipe, result.model, view, cpuSeconds);
  return (await sharedRun.toLink(location.href.split("#")[0])).url;
}

test("a link carries a finished comparison, whose models the recipient can open", async ({
  lab,
  page,
  browser,
}) => {
  await lab.openPage();
  await compareLearners(lab);
  await expectLinkShowsScreen(lab, browser, async (recipient) => {
    await recipient.triggerRun(() => clickButton(recipient.page.locator(".learner-scores"), /Bayesian/));
    await expect(recipient.runBar).toContainText("from the comparison");
  });
  await selectView(lab, "Compare", "Two models");
  await clickButton(page, "Keep");
  await page.getByRole("combobox", { name: "Model B" }).selectOption("comparison:bayes-merge");
  await expect(page.locator(".model-distances")).toBeVisible();
  expect((await lab.getShareLink()).length).toBeLessThan(1500);
  await withRecipient(browser, await lab.getShareLink(), async (recipient) =>
    expect(recipient.page.locator(".model-distances")).toHaveText(
      await page.locator(".model-distances").textContent(),
    ),
  );
});

test("a link carries the scored strings, and case ids only if they are ticked", async ({
  lab,
  page,
  browser,
}) => {
  const createLog = (prefix, traces) =>
    `case,activity,owner\n${traces.flatMap((trace, index) => [...trace].map((symbol) => `${prefix}${index},${symbol},Zelda`)).join("\n")}\n`;
  await lab.openPage();
  await lab.selectLearner("alergia", { alpha: 0.05 });
  await lab.triggerRun(() =>
    lab.openFile(createFile("private.csv", createLog("train-", ["ab", "abb", "ab", "b"]))),
  );
  await selectView(lab, "Use", "Score and find anomalies");
  await page
    .locator(".second-sample input[type=file]")
    .setInputFiles(createFile("secret.csv", createLog("test-", ["bba", "ab", "abb"])));
  await expect(page.locator(".score-table")).toContainText("test-0");

  await clickButton(page, "Share");
  const [contents, linkField] = [
    page.getByRole("list", { name: "Contents of the link" }),
    page.getByRole("textbox", { name: "Link" }),
  ];
  await expect(contents).toContainText("the strings to score");
  await expect(contents).not.toContainText("case ids");
  const linkWithoutColumns = await linkField.inputValue();
  expect(decodeRecord(linkWithoutColumns)).not.toMatch(/train-|test-|Zelda|private|secret/);
  await withRecipient(browser, linkWithoutColumns, async (recipient) => {
    const bitCells = ".score-table td.number";
    await expect(recipient.page.locator(bitCells)).toHaveText(await page.locator(bitCells).allTextContents());
    await expectVerdict(recipient);
  });

  await page.getByLabel("Include case ids and other columns").check();
  await expect(contents).toContainText("case ids");
  await expect(linkField).not.toHaveValue(linkWithoutColumns);
  await withRecipient(browser, await linkField.inputValue(), async (recipient) => {
    await expect(recipient.page.locator(".score-table")).toHaveText(
      await page.locator(".score-table").textContent(),
    );
    await expect(recipient.editor).toHaveValue(/train-0,a,Zelda/);
    await expectVerdict(recipient);
  });

  await page.keyboard.press("Escape");
  await lab.selectTab("Watch");
  expect(decodeRecord(await lab.getShareLink())).not.toContain("bba");
});

test("a link carries a second sample and an imported model", async ({ lab, page, browser }) => {
  await lab.openPage();
  await page.locator(".sidebar input[type=file]").first().setInputFiles("tests/fixtures/model-1.json");
  await expect(lab.runBar).toHaveAttribute("data-status", "imported");
  await selectView(lab, "Compare", "Two samples");
  await dispatchTransfer(page.locator("#view"), "paste", "bb\n".repeat(60) + "a\n".repeat(40));
  await expect(page.locator(".test-conclusion")).toContainText("The samples differ");
  await expectLinkShowsScreen(lab, browser);
});

test("the verdict is shown after Learn on a costly link, after a reload, and after a paste with a space", async ({
  lab,
  page,
}) => {
  await lab.openPage();
  const settings = Object.fromEntries(
    Object.entries(QUICK_GIBBS_SETTINGS).map(([name, value]) => [name, String(value)]),
  );
  const recipe = { learner: "gibbs", settings, seed: 1, stop_after: 5 };
  await page.goto(await page.evaluate(createLink, { recipe, cpuSeconds: 600 }));
  await expect(page.getByRole("button", { name: "Run it" })).toBeVisible();
  await waitForStoredState(page, ({ fields }) => fields.sharedRun);
  await page.reload();
  await expect(page.getByRole("button", { name: "Run it" })).toBeVisible();
  await clickButton(page, "Learn");
  await expectVerdict(lab);
  await waitForStoredState(page, (state) => state.hasModel);
  await page.reload();
  await expectVerdict(lab);

  await dispatchTransfer(lab.editor, "paste", ` ${await page.evaluate(createLink, {})}`);
  await expect(lab.runBar).toContainText("ALERGIA");
  await expectVerdict(lab);
});

test("invalid fields in a link are ignored, and a malformed state changes nothing", async ({ lab, page }) => {
  await lab.openPage();
  const fields = { learnerComparison: { entries: 7 }, comparedLearners: "all", targetDraft: { seed: 5 } };
  await page.goto(
    await page.evaluate(createLink, {
      view: { tab: "compare", $state: JSON.stringify({ data: { fields } }) },
    }),
  );
  await expectVerdict(lab);
  await expect(page.locator(".learner-options input").first()).toBeChecked();
  await page.goto(await page.evaluate(createLink, { view: { $state: "{" } }));
  await expect(page.getByRole("alert")).toContainText("malformed");
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Compare");
});

test("a link carries the selection, the level of detail, the labels and the matrix", async ({
  lab,
  page,
  browser,
}) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await lab.openPage();
  await clickButton(page, "Step 1");
  await clickButton(page, /fewer states/i);
  await page.locator("#view").getByText("Probabilities", { exact: true }).click();
  await locateState(page, "b").click();
  await expectLinkShowsScreen(lab, browser, (recipient) =>
    expect(recipient.page.locator(".diagram .dimmed").first()).toBeAttached(),
  );
  await page.getByText("Matrix", { exact: true }).click();
  await expectLinkShowsScreen(lab, browser, (recipient) =>
    expect(recipient.page.getByRole("radio", { name: "Matrix" })).toBeChecked(),
  );
});
