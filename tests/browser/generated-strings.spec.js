// Tests that the page keeps the symbols of a typed prefix and of saved strings.

import { readFileSync } from "node:fs";
import { expect, test } from "./fixture.js";
import { runPfalab } from "./native.js";

test("a prefix keeps its trailing space, in the prediction and in the saved strings", async ({
  lab,
  page,
}) => {
  await lab.openPage();
  await lab.pasteSample(
    JSON.stringify({ splitting: "characters", strings: ["new ", "newark"], counts: [9, 1] }),
  );
  await lab.triggerRun(() => lab.selectLearner("ngram", { order: 5, smoothing: "none" }));
  await lab.selectTab("Use");
  const getWholeStringProbability = () => page.locator(".prefix-probabilities dd").last();
  await page.getByRole("textbox", { name: "Prefix" }).fill("new ");
  await expect(getWholeStringProbability()).toHaveText(/^0\.90*$/);

  await expect(page.locator(".string-list[aria-busy=true]")).toHaveCount(0);
  const downloadPromise = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save the strings" }).click();
  const download = await downloadPromise;
  const report = JSON.parse(runPfalab(["info", "-", "--json"], readFileSync(await download.path())));
  expect([download.suggestedFilename(), report.strings, report.symbols]).toEqual(["generated.json", 10, 40]);
});
