// The scores view: explanations, precision at a base rate, its layout, its search and its saving.

import { readFileSync } from "node:fs";
import { expect, test } from "./fixture.js";

const NORMAL_TRACES = ["5 7 7 25 26 25 26", "5 7 7 25 25 26 26", "5 17 27 25 26"];

test("the scores view explains a flag beside the table, and saves the rows that a search finds", async ({
  lab,
  page,
}) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await lab.openPage();
  await lab.pasteSample(`${NORMAL_TRACES.join("\n")}\n`.repeat(100));
  await lab.runLearner("ngram", { order: 2 });
  await lab.selectTab("Use");
  await page.getByText("Score and find anomalies").click();
  const rows = [
    ...Array(8)
      .fill(NORMAL_TRACES)
      .flat()
      .map((trace) => `${trace},0`),
    "5 7 7 25 25 26,1",
    "5 7 7 25 25 26,0",
  ];
  await page.getByRole("textbox", { name: "Strings to score" }).fill(`sequence,label\n${rows.join("\n")}`);
  await page.getByRole("button", { name: "Use these strings" }).click();

  const [summary, details] = [page.locator(".score-summary"), page.locator(".row-details")];
  await expect(summary).toContainText(/Precision\s*0\.500/);
  await expect(details).toContainText("Expected 2 of 26, found 1.");
  await expect(summary.locator(".statistics")).toBeInViewport({ ratio: 1 });
  await expect(details.locator(".count-deviations")).toBeInViewport({ ratio: 1 });
  // One of 25 normal traces is flagged, so precision is 0.01 / (0.01 + 0.99 / 25).
  await page.getByLabel("Base rate").fill("1");
  await page.getByLabel("Base rate").blur();
  await expect(summary).toContainText(/Precision\s*0\.202/);

  const rowCount = page.locator(".score-table-card").getByRole("status");
  for (const [searchText, expected] of [
    ["7", "18 rows"],
    ["#3", "1 row"],
    ["25 26 25", "8 rows"],
  ]) {
    await page.getByRole("searchbox").fill(searchText);
    await expect(rowCount).toHaveText(expected);
  }
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "CSV of these rows" }).click();
  const lines = readFileSync(await (await download).path(), "utf8")
    .trim()
    .split("\n");
  expect(lines.slice(1).map((line) => line.split(",")[0])).toEqual(Array(8).fill(NORMAL_TRACES[0]));
});

test("generated strings that are in the training sample are marked", async ({ lab, page }) => {
  await lab.openPage();
  await lab.pasteSample("a\naaa\n".repeat(20));
  await lab.runLearner("ngram", { order: 2 });
  await lab.selectTab("Use");
  const items = page.getByRole("region", { name: "Generated strings" }).getByRole("listitem");
  await expect(items.locator(".badge").first()).toBeVisible();
  for (const item of await items.all()) {
    const [string, badge] = await item.locator("span").allTextContents();
    expect(badge !== undefined).toBe(["a", "aaa"].includes(string));
  }
});
