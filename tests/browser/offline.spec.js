import { expect, Lab } from "./fixture.js";
import { generateStrings } from "./native.js";
import { test } from "./site.js";

/** Starts new workers, and draws a replay of many states, which needs the Graphviz module. */
async function learnAndDraw(lab) {
  await lab.triggerRun(() => lab.pasteSample(generateStrings(60)));
  await lab.runLearner("alergia");
  await lab.selectTab("Watch");
  await lab.page.getByRole("button", { name: "Play", exact: true }).click();
  await expect(lab.page.locator(".graph [data-state]").nth(2)).toBeVisible();
}

async function openAndCache(page, url) {
  const lab = new Lab(page);
  await lab.openPage(url);
  await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");
  return lab;
}

test.describe("with a service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("the site opens, learns and draws offline after one visit", async ({ site, page, context }) => {
    await openAndCache(page, site.url);
    await page.close();
    site.isReachable = false;
    const lab = new Lab(await context.newPage());
    await lab.openPage(`${site.url}?workers=1`);
    await learnAndDraw(lab);
  });

  test("after a redeploy, an open tab keeps working and a new tab gets the new version", async ({
    site,
    page,
    context,
  }) => {
    const oldLab = await openAndCache(page, site.url);
    site.redeploy();
    const newLab = await openAndCache(await context.newPage(), site.url);
    await expect(newLab.page.locator("html")).toHaveAttribute("data-redeployed");
    const hasWaitingWorker = async () => (await navigator.serviceWorker.ready).waiting !== null;
    await expect.poll(() => newLab.page.evaluate(hasWaitingWorker)).toBe(true);

    site.isReachable = false;
    await learnAndDraw(oldLab);
    await newLab.page.reload();
    await expect(newLab.page.locator("html")).toHaveAttribute("data-redeployed");
    await newLab.waitForRun();
    await learnAndDraw(newLab);
  });
});

test("without a service worker, an open tab keeps working offline", async ({ site, lab, page }) => {
  await lab.openPage(site.url);
  await expect(page.locator("link[data-module]:not([rel])")).toHaveCount(0);
  await page.waitForLoadState("networkidle");
  site.isReachable = false;
  await learnAndDraw(lab);
});

for (const [name, pattern, message] of [
  ["the WebAssembly module", "**/*.wasm", "The engine could not be loaded"],
  ["the app's script", "**/index-*.js", "PFA Lab could not be loaded"],
]) {
  test(`a failed download of ${name} can be retried`, async ({ page }) => {
    await page.route(pattern, (route) => route.abort());
    await page.goto("./");
    await expect(page.getByRole("alert")).toContainText(message);
    await page.unroute(pattern);
    await page.getByRole("button", { name: "Try again" }).click();
    await new Lab(page).waitForRun();
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}

test("a failed download of Graphviz can be retried", async ({ page }) => {
  await page.route("**/graphviz-*.js", (route) => route.abort());
  const lab = new Lab(page);
  await lab.openPage();
  await lab.runLearner("alergia");
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await page.getByRole("button", { name: "Pause", exact: true }).click();
  await expect(page.getByRole("alert")).toContainText("could not be drawn");
  await page.unroute("**/graphviz-*.js");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.locator(".graph [data-state]").nth(2)).toBeVisible();
});
