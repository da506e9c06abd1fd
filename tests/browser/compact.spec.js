import { expect, test } from "./fixture.js";

/** Strings in which the last symbol repeats the first, with one to four symbols between them. */
const SAMPLE = Array.from({ length: 200 }, (_, index) => {
  const bracket = index % 5 < 2 ? "a" : "b";
  return `${bracket}${"c".repeat(1 + (index % 4))}${bracket}`;
}).join("\n");

const getDrawnStates = (page) => page.locator(".graph-card .graph[aria-busy=false] [data-state]");

test("Watch draws the selected size of a compact run, also after a reload", async ({ lab, page }) => {
  await lab.openPage();
  await lab.pasteSample(SAMPLE);
  await lab.runLearner("compact", { states: 5 });
  await lab.selectTab("Watch");
  await expect(lab.runBar).toContainText("5 states");
  await expect(getDrawnStates(page)).toHaveCount(5);
  await expect(page.getByRole("figure", { name: "Held-out fit by size", exact: true })).toBeVisible();

  const sizeButton = page
    .getByRole("region", { name: "The sizes" })
    .getByRole("button", { name: "3 states", exact: true });
  await sizeButton.click();
  await expect(getDrawnStates(page)).toHaveCount(3);
  await expect(lab.runBar).toContainText("5 states");
  await lab.expectAccessible();

  await page.goto(await lab.getShareLink());
  await page.reload();
  await lab.waitForRun();
  await expect(sizeButton).toHaveAttribute("aria-pressed", "true");
  await expect(getDrawnStates(page)).toHaveCount(3);
});

test("Watch draws another member of auto's mixture when it is selected", async ({ lab, page }) => {
  await lab.openPage();
  await lab.pasteSample("abab\nab\nabba\nbaab\nba\nabb\naab\nbab\nababab\nb");
  await lab.runLearner("auto");
  await lab.selectTab("Watch");
  const table = page.locator(".weight-table");
  const defaultLabel = await table.locator("[aria-pressed=true]").textContent();
  const otherLabel = await table.locator("[aria-pressed=false]").first().textContent();

  await table.getByRole("button", { name: otherLabel, exact: true }).click();
  await expect(table.locator(".current")).toContainText(otherLabel);
  await expect(page.locator(`.graph-card [aria-label*="${otherLabel}"]`).first()).toBeVisible();

  await table.getByRole("button", { name: defaultLabel, exact: true }).click();
  await expect(page.locator(`.graph-card [aria-label*="${otherLabel}"]`)).toHaveCount(0);
  await expect(getDrawnStates(page).first()).toBeVisible();
});
