// The opening scene, which is rendered at build time and displayed until the app can take over.

import { gzipSync } from "node:zlib";
import { expect, test } from "./fixture.js";

const SCENE_SELECTOR = "#app[data-prerendered]";

/** Opens `url` while no asset can be downloaded. Returns a function that lets the downloads continue. */
async function openWithoutAssets(page, url = "./") {
  const { promise, resolve } = Promise.withResolvers();
  await page.route("**/assets/**", (route) => promise.then(() => route.continue()));
  await page.goto(url, { waitUntil: "commit" });
  return resolve;
}

/** Runs in the page. Returns the box of each state and each control that is in the viewport. */
function measureBoxes() {
  return [
    ...document.querySelectorAll(
      ".graph [data-state], .header button, .sidebar :is(button, textarea), [role=tab]",
    ),
  ]
    .filter((element) => element.checkVisibility())
    .map((element) => element.getBoundingClientRect())
    .filter(({ top }) => top < innerHeight)
    .flatMap(({ left, top, right, bottom }) => [left, top, right, bottom]);
}

for (const [width, height] of [
  [1440, 900],
  [1024, 768],
  [390, 800],
]) {
  test(`at ${width} px, the automaton is painted before any asset arrives, and stays in position`, async ({
    lab,
    page,
  }) => {
    await page.setViewportSize({ width, height });
    const releaseAssets = await openWithoutAssets(page);
    await expect(page.locator(`${SCENE_SELECTOR} .graph [data-state]`).first()).toBeInViewport();
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
    const sceneBoxes = await page.evaluate(measureBoxes);
    releaseAssets();
    await lab.waitForRun();
    const appBoxes = await page.evaluate(measureBoxes);
    expect(appBoxes).toHaveLength(sceneBoxes.length);
    // The build can only estimate the widths of labels, because fonts differ between systems.
    expect(Math.max(...appBoxes.map((value, index) => Math.abs(value - sceneBoxes[index])))).toBeLessThan(12);
  });
}

test("the page with its scene is at most 50 kB gzipped", async ({ request }) => {
  expect(gzipSync(await (await request.get("./")).body()).length).toBeLessThanOrEqual(50_000);
});

test("typing continues across the takeover, with its focus and caret", async ({ lab, page }) => {
  const releaseAssets = await openWithoutAssets(page);
  await lab.editor.selectText();
  await page.keyboard.type("xy\nxz");
  await page.keyboard.press("ArrowLeft");
  releaseAssets();
  await expect(page.locator(SCENE_SELECTOR)).toHaveCount(0);
  await page.keyboard.type("y");
  await expect(lab.editor).toHaveValue("xy\nxyz");
  await expect(page.locator(".parse-summary")).toContainText("2 strings over 3 symbols");
  await expect(page).toHaveTitle(/^Your sample/);
});

test("a click and a dropped file in the scene take effect", async ({ lab, page }) => {
  const releaseAssets = await openWithoutAssets(page);
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["pq\npqq\np"], "dropped.txt"));
    return transfer;
  });
  await page.locator(`${SCENE_SELECTOR} main`).dispatchEvent("drop", { dataTransfer });
  for (let clickIndex = 0; clickIndex < 2; clickIndex++)
    await page.getByRole("button", { name: "Examples" }).click();
  releaseAssets();
  await expect(lab.editor).toHaveValue("pq\npqq\np");
  await expect(page.getByRole("group", { name: "Examples" })).toBeVisible();
});

test("the scene uses the stored theme, and is skipped for a link and for stored work", async ({
  lab,
  page,
}) => {
  await lab.openPage();
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  const link = await lab.getShareLink();
  const otherPage = await page.context().newPage();
  await openWithoutAssets(otherPage);
  await expect(otherPage.locator(`[data-theme=dark] ${SCENE_SELECTOR}`)).toBeVisible();

  const linkPage = await page.context().newPage();
  await openWithoutAssets(linkPage, link);
  await page.route("**/assets/**", () => {});
  await page.reload({ waitUntil: "commit" });
  for (const skippingPage of [linkPage, page]) {
    await skippingPage.waitForFunction(() => document.readyState === "interactive");
    await expect(skippingPage.locator(SCENE_SELECTOR)).toHaveCount(0);
  }
});
