import { expect, test } from "./fixture.js";
import { downloadFromSaveMenu, findLegibilityProblems, waitForGraph } from "./graph-helpers.js";

const ACTIVITIES = ["Register the request", "Check the papers", "Ask for more details", "Approve", "Pay out"];

/** Generates strings from a second-order Markov chain, with a fixed seed. */
function generateStrings(alphabet, stringCount) {
  let seed = 7;
  const drawRandomFraction = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  return Array.from({ length: stringCount }, () => {
    const string = [];
    for (
      let [previousSymbol, secondPreviousSymbol] = [0, 0];
      string.length < 2 || drawRandomFraction() > 0.15;
    ) {
      [previousSymbol, secondPreviousSymbol] = [
        (previousSymbol + 2 * secondPreviousSymbol + 1 + Math.floor(drawRandomFraction() ** 2 * 4)) %
          alphabet.length,
        previousSymbol,
      ];
      string.push(alphabet[previousSymbol]);
    }
    return string;
  });
}

/** A binary tree of 255 states, in treba's format. */
const TREE_MODEL = Array.from({ length: 255 }, (_, state) =>
  state < 127
    ? `${state} ${2 * state + 1} 0 0.5\n${state} ${2 * state + 2} 1 0.25\n${state} 0.25`
    : `${state} 1`,
).join("\n");

test("a large automaton can be explored by search, by keyboard and as tables", async ({ lab, page }) => {
  await lab.openPage();
  await page
    .locator(".sidebar input[type=file]")
    .first()
    .setInputFiles({ name: "model.fsm", mimeType: "text/plain", buffer: Buffer.from(TREE_MODEL) });
  await expect(page.locator(".workspace")).toContainText("model.fsm");
  await lab.selectTab("Watch");
  const graph = await waitForGraph(page);
  const states = graph.locator("[data-state]");
  const visibleCount = await states.count();
  await expect(graph.locator(".graph-summary")).toContainText(`${visibleCount} of 255 states`);
  const openViewMenu = () => graph.getByRole("button", { name: "View" }).click();
  await openViewMenu();
  await graph.getByRole("button", { name: "More states" }).click();
  await expect.poll(() => states.count()).toBeGreaterThan(visibleCount);
  await openViewMenu();
  await graph.getByRole("button", { name: "Reset the picture" }).click();
  await expect(states).toHaveCount(visibleCount);

  await graph.getByRole("button", { name: "Find a state" }).click();
  await page.keyboard.type("q254");
  await page.keyboard.press("Enter");
  await expect(graph.locator('[data-state="254"]')).toBeInViewport();
  await expect(graph.locator(".prefixes li")).toHaveText([/^(1 ?){7}$/]);

  await waitForGraph(page);
  await graph.locator('[data-state="0"]').press("Enter");
  await expect(graph.locator(".state-card tbody tr")).toHaveText([/stop.*0\.250/, /0\.500/, /0\.250/]);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowDown");
  await expect(graph.locator("[data-state]:focus")).not.toHaveAttribute("data-state", "0");
  await waitForGraph(page);
  const getWidth = async () => (await graph.locator(".figure").boundingBox()).width;
  const fittedWidth = await getWidth();
  await page.keyboard.press("+");
  await expect.poll(getWidth).toBeCloseTo(1.3 * fittedWidth, -1);
  await page.keyboard.press("0");
  await expect.poll(getWidth).toBeCloseTo(fittedWidth, -1);
  await lab.expectAccessible();

  await openViewMenu();
  await graph.getByText("Matrix").click();
  await expect(graph.locator("caption")).toContainText("The 32 most visited of 255 states");
  await expect(graph.locator("tbody tr").first().locator("td[title]")).toHaveText([
    "0.25",
    "0.50",
    "0.25",
    "0.50",
    "0.25",
  ]);
  await graph.getByText("Table").click();
  await expect(graph.locator(".graph-scroll-region tbody tr").nth(1)).toContainText("0.500");
});

test("the replay's search finds each name on screen, and its badges reveal states", async ({ lab, page }) => {
  await lab.openPage();
  await lab.selectLearner("alergia");
  await lab.triggerRun(() =>
    lab.pasteSample(
      generateStrings(ACTIVITIES, 200)
        .map((string) => JSON.stringify(string))
        .join("\n"),
    ),
  );
  await page.locator(".playback-track input").fill("3");
  await expect(page.locator(".collapsed-badge").first()).toBeVisible();
  const graph = await waitForGraph(page);
  const states = graph.locator("[data-state]");
  const visibleCount = await states.count();
  await graph.locator(".collapsed-badge").last().click();
  await expect.poll(() => states.count()).toBeGreaterThan(visibleCount);
  await waitForGraph(page);
  const names = await graph.locator(".state-name").allTextContents();
  await graph.getByRole("button", { name: "Find a state" }).click();
  expect(new Set(names.map((name) => name[0]))).toEqual(new Set("q#t"));
  for (const name of names) {
    await graph.getByRole("searchbox").fill(name);
    await expect(graph.locator("search strong").first()).toHaveText(name);
  }
});

test("short and long symbol names are legible at desktop, projector and phone sizes", async ({
  lab,
  page,
}) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await lab.openPage();
  const samples = [
    generateStrings([..."abcdefghijklmnopqrst"], 3000).map((string) => string.join("")),
    generateStrings(ACTIVITIES, 1000).map((string) => JSON.stringify(string)),
  ];
  for (const [index, lines] of samples.entries()) {
    await lab.selectLearner("ngram", { order: 3 });
    await lab.triggerRun(() =>
      lab.openFile({ name: `${index}.txt`, mimeType: "text/plain", buffer: Buffer.from(lines.join("\n")) }),
    );
    for (const [width, height] of [
      [390, 844],
      [1024, 768],
      [1440, 900],
    ]) {
      await page.setViewportSize({ width, height });
      await expect.poll(async () => findLegibilityProblems(await waitForGraph(page))).toEqual([]);
      expect(await page.locator("[data-state]").count()).toBeGreaterThan(2);
    }
  }
});

test("an image saved from the replay is self-contained, and escapes special characters in symbols", async ({
  lab,
  page,
}) => {
  await lab.openPage();
  await lab.selectLearner("alergia");
  await lab.triggerRun(() => lab.pasteSample('["<b>", "x&y"]\n["<b>", "a\\"b"]'));
  const graph = await waitForGraph(page);
  await expect(graph.locator(".edge-symbols")).toContainText(["<b>"]);
  await page.emulateMedia({ colorScheme: "dark" });

  const svg = (await downloadFromSaveMenu(graph, "Picture as SVG")).toString();
  const parsedSvg = await page.evaluate((text) => {
    const image = new DOMParser().parseFromString(text, "image/svg+xml");
    const symbols = [...image.querySelectorAll("tspan")].map((span) => span.textContent);
    return { symbols: symbols.sort(), errorCount: image.querySelectorAll("parsererror, b").length };
  }, svg);
  expect(parsedSvg).toEqual({ symbols: ["<b>", 'a"b', "x&y"], errorCount: 0 });
  expect(svg).toMatch(/<circle[^>]* stroke="rgb\(/);
  expect(svg).toContain('fill="rgb(30, 37, 40)"');
  expect(svg).not.toMatch(/class=|var\(|color\(/);

  const png = await downloadFromSaveMenu(graph, "Picture as PNG");
  expect(png.subarray(1, 4).toString()).toBe("PNG");
  expect(png.readUInt32BE(16)).toBe(3 * Number(svg.match(/width="(\d+)"/)[1]));
});
