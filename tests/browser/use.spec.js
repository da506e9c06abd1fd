import { readFileSync } from "node:fs";
import { expect, test } from "./fixture.js";
import { generateStrings, runPfalab } from "./native.js";

const createFile = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const getCard = (page, name) => page.getByRole("region", { name, exact: true });

async function waitForDownload(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return download.path();
}

function exportModel(page, name) {
  return waitForDownload(page, async () => {
    await page.getByRole("button", { name: "Export" }).click();
    await page.getByRole("group", { name: "Export" }).getByRole("button", { name }).click();
  });
}

async function scoreFile(lab, file) {
  await lab.selectTab("Use");
  await lab.page.getByText("Score and find anomalies").click();
  await lab.page.locator(".second-sample input[type=file]").setInputFiles(file);
  await expect(lab.page.locator(".score-scroller")).toHaveAttribute("aria-busy", "false", {
    timeout: 30_000,
  });
}

test("a prefix shows the next symbols, its state path and its completions", async ({ lab, page }) => {
  await lab.openPage();
  await lab.selectTab("Use");
  const nextSymbolCard = getCard(page, "Next symbol");
  // The textbook automaton stops in 698 of 1403 visits to state λ, and in 302 of 447 visits to state b.
  await expect(nextSymbolCard.getByRole("listitem").first()).toHaveText(/stop\s*49\.[78]%/);
  await nextSymbolCard.getByRole("button", { name: /^b/ }).click();
  await expect(page.getByRole("textbox", { name: "Prefix" })).toHaveValue("b");
  await expect(nextSymbolCard.getByRole("listitem").first()).toHaveText(/stop\s*67\.[56]%/);
  await expect(page.locator(".path-state")).toHaveText(["λ", "b"]);
  const completions = getCard(page, "Most probable completions").locator("li span:first-child");
  await expect(completions.nth(1)).toHaveText("ba");

  const modelPath = await exportModel(page, "PFA Lab model");
  const expectedStrings = runPfalab(["generate", modelPath, "--prefix", "b"]).split("\n");
  await expect(getCard(page, "Generated strings").locator("li span:first-child")).toHaveText(expectedStrings);
  await lab.expectAccessible();

  await page.getByRole("textbox", { name: "Prefix" }).fill("az");
  await expect(nextSymbolCard).toContainText("does not contain “z”");
});

test("scoring the training sample flags its highest-scoring strings", async ({ lab, page }) => {
  await lab.openPage();
  await lab.pasteSample(
    `${"open read close\n".repeat(200)}${"open close\n".repeat(98)}${"close open\n".repeat(2)}`,
  );
  await lab.runLearner("bayes-merge");
  await lab.selectTab("Use");
  await page.getByText("Score and find anomalies").click();
  await page.getByRole("button", { name: "Find anomalies in" }).click();
  const summary = page.locator(".score-summary");
  await expect(summary).toContainText(/Flagged\s*2\s*of 300/);
  await expect(summary).toContainText("The highest-scoring 1% of the strings are flagged");
  await expect(summary).not.toContainText("held-out");
});

test("scores match the command line, preserve case ids and locate anomalies", async ({ lab, page }) => {
  await lab.openPage();
  await lab.pasteSample("open read close\n".repeat(200) + "open read read close\n".repeat(100));
  await lab.runLearner("bayes-merge");
  const log =
    "id,sequence,label\nc1,open read close,0\n=1+1,open <b> close,1\nc3,open read,1\nc4,open read read close,0\n";
  await scoreFile(lab, createFile("log.csv", log));
  await expect(page.locator(".score-summary")).toContainText("does not contain “<b>”");
  await expect(page.locator(".score-table .flagged th")).toHaveText(["=1+1", "c3"]);
  await expect(page.locator(".score-summary")).toContainText(/F1\s*1\.000/);
  await page.getByRole("button", { name: "c3" }).click();
  await expect(getCard(page, "Case c3")).toContainText("The least probable event is the stop at position 3");
  await expect(getCard(page, "Case c3").getByRole("listitem").first()).toContainText("close");
  await lab.expectAccessible();

  const csvPath = await waitForDownload(page, () =>
    page.getByRole("button", { name: "CSV", exact: true }).click(),
  );
  const expectedCsv = runPfalab(["score", await exportModel(page, "PFA Lab model"), "-", "--csv"], log);
  expect(readFileSync(csvPath, "utf8").trim()).toBe(expectedCsv);
  expect(expectedCsv).toContain("\n'=1+1,");

  await page.getByLabel("Strings are unfinished").check();
  await expect(page.locator(".score-table .flagged th")).toHaveText(["=1+1"]);
});

test("a table of 100,000 rows sorts, and scrolls to its end", async ({ lab, page }) => {
  await lab.openPage();
  await scoreFile(lab, createFile("many.txt", generateStrings(100_000)));
  await page.getByRole("button", { name: "Row", exact: true }).click();
  const rowHeaders = page.locator(".score-table tbody th");
  await expect(rowHeaders.first()).toHaveText("1");
  await page.getByRole("region", { name: "Scores", exact: true }).press("End");
  await expect(rowHeaders.last()).toHaveText("100,000");
  expect(await rowHeaders.count()).toBeLessThan(30);
  await page.getByRole("button", { name: "Length" }).click();
  const maxLength = generateStrings(100_000)
    .split("\n")
    .reduce((maximum, string) => Math.max(maximum, string.length), 0);
  await expect(page.locator("td.score-length").first()).toHaveText(String(maxLength));
});

test("an exported model reports its changes, can be imported, and is scored against a solution", async ({
  lab,
  page,
}) => {
  await lab.openPage();
  const fsm = readFileSync(await exportModel(page, "treba"), "utf8");
  await expect(page.getByRole("status").filter({ hasText: "Saved model.fsm" })).toContainText(
    "model.fsm.syms",
  );
  await page.locator(".sidebar input[type=file]").first().setInputFiles(createFile("model.fsm", fsm));
  await expect(page.locator(".workspace")).toContainText("model.fsm");
  await scoreFile(lab, createFile("test.txt", "a\nb\n"));
  await page
    .locator(".score-summary input[type=file]")
    .setInputFiles(createFile("solution.txt", "2\n0.5\n0.5\n"));
  await expect(page.locator(".score-summary")).toContainText(/True model’s score\s*2\.0000/);
});

test("learners are compared on one split, and distances between their models are shown", async ({
  lab,
  page,
}) => {
  await lab.openPage();
  await lab.selectTab("Compare");
  const checkboxes = page.locator(".learner-options input");
  await expect(checkboxes.first()).toBeChecked();
  for (const checkbox of await checkboxes.all()) await checkbox.uncheck();
  for (const name of [/ALERGIA/, /Bayesian/]) await page.locator(".learner-options").getByLabel(name).check();
  await page.getByRole("button", { name: "Compare the learners" }).click();
  await expect(page.locator(".learner-scores")).toHaveAttribute("aria-busy", "false");
  await expect(page.locator("#view")).toContainText("the same 900 strings, and is scored on the 100");
  const table = runPfalab(
    ["compare", "-", "--learners", "alergia,bayes-merge"],
    await lab.editor.inputValue(),
  );
  const expectedBits = table
    .split("\n")
    .slice(1)
    .map((row) => Number(row.split("\t")[1]).toFixed(4));
  await expect(page.locator(".learner-scores td:nth-child(2)")).toHaveText(expectedBits);
  await lab.expectAccessible();

  await page.getByText("Two models").click();
  await expect(page.locator(".model-distances td.hint")).toHaveText(["Exact", "Exact", "Exact", "Exact"]);
  await expect(page.locator(".contrasts tbody tr")).toHaveCount(10);
  await lab.expectAccessible();

  await page.getByText("Learners", { exact: true }).click();
  await page
    .locator(".learner-scores")
    .getByRole("button", { name: /ALERGIA/ })
    .click();
  await expect(page.locator(".workspace")).toContainText("from the comparison");
});

test("the two-sample test rejects different samples and accepts identical ones", async ({ lab, page }) => {
  await lab.openPage();
  await lab.selectTab("Compare");
  await page.getByText("Two samples").click();
  const enterSecondSample = async (text) => {
    await page.getByRole("textbox", { name: "A second sample" }).fill(text);
    await page.getByRole("button", { name: "Use these strings" }).click();
  };
  await enterSecondSample("bb\n".repeat(60) + "a\n".repeat(40));
  await expect(page.locator(".test-conclusion")).toContainText("The samples differ");
  await expect(getCard(page, "Strings that differ most").locator("tbody th").first()).toHaveText("bb");
  await lab.expectAccessible();
  await page.getByRole("button", { name: "Change the strings" }).click();
  await enterSecondSample(await lab.editor.inputValue());
  await expect(page.locator(".test-conclusion")).toContainText("No difference was found");
});
