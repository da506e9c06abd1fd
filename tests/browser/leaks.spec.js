// State must not outlive the sample, recipe or model that it belongs to.

import { expect, test } from "./fixture.js";
import {
  clickButton,
  compareLearners,
  createFile,
  expectLinkShowsScreen,
  locateState,
  repeatLastLine,
  selectView,
} from "./state-helpers.js";

async function overruleStep(lab) {
  await lab.openPage();
  await clickButton(lab.page, "Step 3");
  await lab.triggerRun(() => clickButton(lab.page, "Merge into λ"));
  await expect(lab.page.locator("[name=overrule]")).not.toHaveValue("");
}

async function drawReberSample(lab) {
  await clickButton(lab.page, "From a target");
  await lab.page.getByLabel("Machine", { exact: true }).selectOption("reber");
  await lab.triggerRun(() => clickButton(lab.page, "Draw and learn"));
}

test("an overrule does not apply to a target's sample, which loses its target when it is edited", async ({
  lab,
  page,
}) => {
  await overruleStep(lab);
  await drawReberSample(lab);
  await expect(page.locator("[name=overrule]")).toHaveValue("");
  await expect(page.locator(".distances strong").first()).toHaveText(/^0\.0\d+$/);
  await lab.triggerRun(() => repeatLastLine(lab));
  await expect(page.getByRole("region", { name: "Target and result" })).toHaveCount(0);
  await expect(page.locator(".sidebar")).toContainText("(synthetic), edited");
});

test("changing α reports that it removes the overrules, and Undo restores them", async ({ lab, page }) => {
  await overruleStep(lab);
  const overrule = await page.locator("[name=overrule]").inputValue();
  await lab.triggerRun(() => page.locator("input[name=alpha]").fill("0.5"));
  await expect(page.locator("[name=overrule]")).toHaveValue("");
  const notice = page.getByRole("status").filter({ hasText: "Your overrules were removed" });
  await lab.triggerRun(() => clickButton(notice, "Undo"));
  await expect(page.locator("[name=overrule]")).toHaveValue(overrule);
  await expect(notice).toHaveCount(0);
});

test("the verdict is shown only with the shared model", async ({ lab, page }) => {
  await lab.openPage();
  await page.goto(await lab.getShareLink());
  const verdict = page.getByText("Reproduced exactly");
  await expect(verdict).toBeVisible();
  const alpha = await page.locator("input[name=alpha]").inputValue();
  await lab.triggerRun(() => page.locator("input[name=alpha]").fill("0.123"));
  await expect(verdict).toHaveCount(0);
  await lab.triggerRun(() => page.locator("input[name=alpha]").fill(alpha));
  await expect(verdict).toBeVisible();
  await lab.selectLearner("gibbs");
  await repeatLastLine(lab);
  await expect(verdict).toHaveCount(0);
});

test("a second sample does not carry over to other work", async ({ lab, page }) => {
  await lab.openPage();
  const views = [
    ["Use", "Score and find anomalies"],
    ["Compare", "Two samples"],
  ];
  for (const view of views) {
    await selectView(lab, ...view);
    await page
      .locator(".second-sample input[type=file]")
      .setInputFiles(createFile("second.txt", "a\nb\nab\n"));
    await expect(page.locator(".second-sample")).toContainText("3 strings");
  }
  await drawReberSample(lab);
  for (const view of views) {
    await selectView(lab, ...view);
    await expect(page.locator(".second-sample textarea")).toHaveValue("");
  }
});

test("a model from a comparison is a run with its row's figure, and can be shared", async ({
  lab,
  page,
  browser,
}) => {
  await lab.openPage();
  await compareLearners(lab);
  const row = page.locator(".learner-scores tr").filter({ hasText: "ALERGIA" });
  const rowBits = Number(await row.locator("td").first().textContent());
  await lab.triggerRun(() => clickButton(row, /ALERGIA/));
  await expect(lab.runBar).toContainText(/ALERGIA, from the comparison.*bits/);
  expect(Number((await lab.runBar.textContent()).match(/([\d.]+) bits/)[1])).toBeCloseTo(rowBits, 3);
  await expect(page.locator(".merge-graph")).toBeVisible();
  await expectLinkShowsScreen(lab, browser, (recipient) =>
    expect(recipient.page.getByText("Reproduced exactly")).toBeVisible(),
  );
  await selectView(lab, "Use", "Score and find anomalies");
  await clickButton(page, /^Find anomalies in/);
  await expect(page.getByText(/trained on .*these strings/)).toBeVisible();
});

test("α = 0 shows a short error that leaves the field visible", async ({ lab, page }) => {
  await lab.openPage();
  const field = page.locator("input[name=alpha]");
  await field.fill("0");
  await expect(page.getByRole("alert")).toHaveText(/^.{20,120}$/);
  await field.click({ trial: true });
});

test("the picture is not faded after its selected state is merged away", async ({ lab, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await lab.openPage();
  await clickButton(page, "Step 1");
  await locateState(page, "a").click();
  await expect(page.locator(".diagram .dimmed").first()).toBeAttached();
  await page.getByRole("slider", { name: "Step", exact: true }).fill("3");
  await expect(locateState(page, "a")).toHaveCount(0);
  await expect(page.locator(".diagram .dimmed")).toHaveCount(0);
});
