import { expect, test } from "./fixture.js";
import { downloadFromSaveMenu, waitForGraph } from "./graph-helpers.js";

async function chooseTarget(page, type) {
  await page.getByRole("button", { name: "From a target" }).click();
  await page.getByLabel("Machine", { exact: true }).selectOption(type);
}

test("the Reber grammar is recovered, and its error falls as the sample grows", async ({ lab, page }) => {
  await lab.openPage();
  await lab.runLearner("bayes-merge");
  await chooseTarget(page, "reber");
  await page.getByLabel("Strings", { exact: true }).fill("2000");
  await lab.triggerRun(() => page.getByRole("button", { name: "Draw and learn" }).click());
  await expect(page.locator(".sidebar")).toContainText("2,000 strings over 7 symbols");

  const getStateNames = async (card) =>
    (await waitForGraph(page.getByRole("region", { name: card }))).locator(".state-name").allTextContents();
  expect(await getStateNames(/^Target:/)).toEqual(["λ", "B", "BP", "BT", "BPV", "BTX", "BPVV", "BPVVE"]);
  expect(await getStateNames(/^Result:/)).toEqual(await getStateNames(/^Target:/));

  await page.getByRole("button", { name: "Plot the error" }).click();
  await expect(page.getByText(/^States learned:( \d+ →){7} 8\./)).toBeVisible();
  const plot = page.getByRole("figure", { name: "Error against sample size" });
  const [header, ...rows] = (await downloadFromSaveMenu(plot, "Numbers as CSV"))
    .toString()
    .trim()
    .split("\n");
  expect(header).toBe("series,strings,distance from the target");
  const divergences = rows.filter((row) => row.startsWith("KL,")).map((row) => Number(row.split(",")[2]));
  expect(divergences).toHaveLength(8);
  expect(divergences[7]).toBeLessThan(divergences[1] / 100);

  await plot.getByRole("button", { name: /^Show the table/ }).click();
  await expect(plot.locator("tbody tr")).toHaveCount(24);
  expect((await downloadFromSaveMenu(plot, "Image as SVG")).toString().match(/<polyline/g)).toHaveLength(6);
  await lab.expectAccessible();
});

test("a custom target is previewed while it is edited, and an error reports its line", async ({
  lab,
  page,
}) => {
  await lab.openPage();
  await chooseTarget(page, "typed");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Arcs").fill("s open t 1\nt read t 0.7\nt close s 0.7");
  await expect(dialog.getByRole("alert")).toHaveText(
    "line 3: the probabilities of state “t” sum to 1.4, not 1",
  );
  await expect(dialog.getByRole("button", { name: "Draw and learn" })).toBeDisabled();

  await dialog.getByLabel("Arcs").fill("s open t 1/2\nt 7 t 0.7\nt close s 0.3");
  await expect(dialog.locator(".edge-label text")).toHaveText(["7: 0.700", "open 0.500", "close 0.300"]);
  await lab.triggerRun(() => dialog.getByRole("button", { name: "Draw and learn" }).click());
  await expect(page.locator(".sidebar")).toContainText("1,000 strings over 3 symbols");
});
