import { expect, test } from "./fixture.js";
import { downloadFromSaveMenu, waitForGraph } from "./graph-helpers.js";
import { generateStrings } from "./native.js";

const SMALL_SETTINGS = { states: 4, sweeps: 40, chains: 2 };

/** The rows of a plot's CSV file, as `[series, x, y]`. */
async function readPlotData(page, title) {
  const csv = await downloadFromSaveMenu(
    page.getByRole("figure", { name: title, exact: true }),
    "Numbers as CSV",
  );
  const [, ...rows] = csv.toString().trim().split("\n");
  return rows.map((row) => row.split(",")).map(([series, x, y]) => [series, Number(x), Number(y)]);
}

test.beforeEach(async ({ lab }) => {
  await lab.openPage();
  await lab.triggerRun(() => lab.pasteSample(generateStrings(200)));
});

test("Gibbs sampling shows its chains, convergence diagnostics and a resampling step", async ({
  lab,
  page,
}) => {
  await lab.runLearner("gibbs", SMALL_SETTINGS);
  await waitForGraph(page);
  const lastSweepRows = (await readPlotData(page, "Held-out fit, by chain")).filter(
    ([, sweep]) => sweep === 40,
  );
  expect(lastSweepRows.map(([name]) => name)).toEqual(["1", "2", "Average"]);
  const [firstBits, secondBits, averageBits] = lastSweepRows.map((row) => row[2]);
  expect(averageBits).toBeLessThanOrEqual((firstBits + secondBits) / 2);
  // The plot monitors the first of ten folds, and the run bar reports all of them.
  const reportedBits = Number((await lab.runBar.textContent()).match(/(\d\.\d{3}) bits/)[1]);
  expect(Math.abs(reportedBits / averageBits - 1)).toBeLessThan(0.1);
  // Twenty draws per chain cannot reach the required effective sample size.
  await expect(page.locator(".side-card .notice")).toHaveClass(/tone-(warning|info)/);
  await expect(page.locator(".diagnostics tbody tr").first()).toContainText(/\d\.\d{3}/);

  await page.locator(".side-card").getByText("States", { exact: true }).click();
  const stateButton = page.locator(".hidden-strings button").nth(1);
  await stateButton.click();
  const state = await stateButton.textContent();
  await expect(page.locator(".weight-table .current th")).toHaveText(state);
  await expect(page.locator(`[data-state="${state.slice(1)}"] .state-glow`)).toBeAttached();
  const rows = await page
    .locator(".weight-table tbody tr")
    .evaluateAll((rows) =>
      rows.map((row) =>
        [...row.querySelectorAll("td")].map((cell) => Number(cell.textContent.replace(/[,<>]/g, ""))),
      ),
    );
  const weights = rows.map(([into, out, visits]) => (into * out) / visits);
  const totalWeight = weights.reduce((sum, weight) => sum + weight);
  expect(rows).toHaveLength(SMALL_SETTINGS.states);
  for (const [index, row] of rows.entries())
    expect(Math.abs(row[3] - weights[index] / totalWeight)).toBeLessThan(0.015);
  await lab.expectAccessible();
});

test("the protocol plots its searches, and marks the best value", async ({ lab, page }) => {
  await lab.runLearner("gibbs", {
    ...SMALL_SETTINGS,
    states: 20,
    sweeps: 10,
    search: "cross-validation",
    folds: 2,
  });
  await page.getByText("N and β", { exact: true }).click();
  for (const [name, candidateCount] of [
    ["N", 2],
    ["β", 6],
  ]) {
    const rows = await readPlotData(page, `Choosing ${name}`);
    expect(rows).toHaveLength(candidateCount + 1);
    expect(rows[candidateCount][2]).toBe(Math.min(...rows.map((row) => row[2])));
    await expect(page.locator(".side-card")).toContainText(
      `${name} = ${rows[candidateCount][1]} is the best`,
    );
  }
});

test("Baum-Welch plots each restart", async ({ lab, page }) => {
  await lab.runLearner("baum-welch", { states: 3, iterations: 10, restarts: 2 });
  await waitForGraph(page);
  const rows = await readPlotData(page, "Training fit");
  for (const restartName of ["Restart 1", "Restart 2"]) {
    const bits = rows.filter(([name]) => name === restartName).map((row) => row[2]);
    expect(bits.at(-1)).toBeLessThan(bits[0]);
  }
});

test("auto plots the held-out fit and the weights, and marks the displayed member", async ({ lab, page }) => {
  await lab.runLearner("auto");
  await lab.selectTab("Watch");
  await waitForGraph(page);
  const mixture = (await readPlotData(page, "Held-out fit")).filter(([name]) => name === "Mixture");
  expect(mixture.length).toBeGreaterThan(1);
  await expect(lab.runBar).toContainText(`${mixture.at(-1)[2].toFixed(3)} bits`);
  const weights = (await readPlotData(page, "Mixture weights")).filter(
    ([, work]) => work === mixture.at(-1)[1],
  );
  expect(weights.reduce((sum, row) => sum + row[2], 0)).toBeGreaterThan(0.999);
  const states = (await page.locator(".weight-table .current th").textContent()).match(/\((\d+)\)/)[1];
  await expect(page.locator(".graph-card .graph-summary")).toContainText(`${states} state`);
  await lab.expectAccessible();
});
