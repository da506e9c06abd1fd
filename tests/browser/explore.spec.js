import { measureFigure, waitForFigure } from "./figure-metrics.js";
import { expect, test } from "./fixture.js";
import { downloadFromSaveMenu } from "./graph-helpers.js";

const ROUTES = [
  [300, ["Register the request", "Check the papers", "Approve", "Pay out"]],
  [
    120,
    [
      "Register the request",
      "Check the papers",
      "Ask for more details",
      "Check the papers",
      "Approve",
      "Pay out",
    ],
  ],
  [90, ["Register the request", "Check the papers", "Reject <b> & notify"]],
  [30, ["Register the request", "Approve", "Pay out"]],
  [1, ["Register the request", "Check the papers", "Approve", "Reject <b> & notify"]],
];
const SAMPLE = ROUTES.flatMap(([count, route]) => Array(count).fill(JSON.stringify(route))).join("\n");

const getFigure = (page) => page.locator(".explore-figure .graph-surface .diagram");
const getState = (page, name) =>
  getFigure(page)
    .getByRole("button", { name: `State ${name}` })
    .first();
const getPositions = (page) =>
  getFigure(page)
    .locator("[data-state]")
    .evaluateAll((states) =>
      states.map((state) => `${state.textContent} ${state.getAttribute("transform")}`),
    );

async function openSample(lab) {
  await lab.page.setViewportSize({ width: 1280, height: 800 });
  await lab.openPage();
  await lab.selectLearner("compact");
  await lab.openFile({ name: "claims.jsonl", mimeType: "text/plain", buffer: Buffer.from(SAMPLE) });
  await lab.runLearner("compact");
  await waitForFigure(lab.page);
}

test("own data opens in Explore, whose figure is whole and legible at every size", async ({ lab, page }) => {
  await openSample(lab);
  await expect(page.getByRole("tab", { name: "Explore" })).toHaveAttribute("aria-selected", "true");
  expect((await getFigure(page).evaluate(measureFigure)).windowFraction).toBeGreaterThanOrEqual(0.5);
  await expect(page.locator(".fit-summary")).toContainText(
    "than a chain that remembers only the last symbol",
  );
  await lab.expectAccessible();
  for (const [width, height] of [
    [390, 844],
    [1024, 768],
    [1280, 800],
  ]) {
    await page.setViewportSize({ width, height });
    await waitForFigure(page);
    const { overlaps, fontSize, endingFraction } = await getFigure(page).evaluate(measureFigure);
    expect(overlaps).toEqual([]);
    expect(fontSize).toBeGreaterThanOrEqual(11);
    expect(endingFraction).toBeGreaterThan(0.9);
  }

  const [states, edges] = [getFigure(page).locator("[data-state]"), getFigure(page).locator("[data-edge]")];
  const stateCount = await states.count();
  await page.getByRole("slider", { name: "Edges" }).press("End");
  await expect(page.locator(".graph-summary")).toContainText("all transitions");
  const edgeCount = await edges.count();
  await page.getByRole("slider", { name: "Edges" }).press("Home");
  await expect.poll(() => edges.count()).toBeLessThan(edgeCount);
  await expect(states).toHaveCount(stateCount);
  await page.getByRole("slider", { name: "States" }).press("ArrowLeft");
  await expect(states).toHaveCount(stateCount - 1);
  await page.getByText("Definitions and other automata").click();
  await lab.triggerRun(() => page.getByRole("button", { name: /as the model/ }).click());
  await expect(lab.runBar).toContainText(`${stateCount - 1} states`);
});

test("names and pins travel in a link to another screen, and appear in the exports", async ({
  lab,
  page,
  context,
}) => {
  await openSample(lab);
  await getState(page, "Approve").click();
  await page.getByLabel("Name of the state").fill("Accepted 100%");
  await page.keyboard.press("Enter");
  await waitForFigure(page);
  const initialPositions = await getPositions(page);
  const box = await getState(page, "Accepted").boundingBox();
  await page.mouse.move(box.x + 20, box.y + 12);
  await page.mouse.down();
  await page.mouse.move(box.x - 40, box.y + 22, { steps: 3 });
  await page.mouse.up();
  await waitForFigure(page);
  const positions = await getPositions(page);
  expect(positions.filter((position) => !initialPositions.includes(position))).toEqual([
    expect.stringContaining("Accepted"),
  ]);

  await page.emulateMedia({ colorScheme: "dark" });
  const figure = page.locator(".explore-figure");
  const svg = (await downloadFromSaveMenu(figure, "Picture as SVG")).toString();
  const exportedFigure = await page.evaluate((text) => {
    const image = new DOMParser().parseFromString(text, "image/svg+xml");
    const box = [...image.querySelectorAll("text")].find((line) => line.textContent.includes("Accepted"));
    return { errorCount: image.querySelectorAll("parsererror, b").length, x: Number(box.getAttribute("x")) };
  }, svg);
  const screenX = Number(positions.find((position) => position.includes("Accepted")).match(/\((.*),/)[1]);
  expect(exportedFigure).toEqual({ errorCount: 0, x: screenX });
  expect(svg).toContain('fill="#ffffff"');
  expect((await downloadFromSaveMenu(figure, "Picture as TikZ")).toString()).toContain("100\\%");
  const png = await downloadFromSaveMenu(figure, "Picture as PNG");
  expect(png.readUInt32BE(16)).toBe(3 * Number(svg.match(/width="(\d+)"/)[1]));

  const otherPage = await context.newPage();
  await otherPage.setViewportSize({ width: 1024, height: 768 });
  await otherPage.goto(await lab.getShareLink());
  await waitForFigure(otherPage);
  await expect.poll(() => getPositions(otherPage)).toEqual(positions);
});
