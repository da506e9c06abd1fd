// Measures the default figure of each sample in the Explore tab, and the latency of its States slider.

import { readdirSync } from "node:fs";
import { basename, resolve } from "node:path";
import { exitWithError } from "../scripts/shell.js";
import { measureFigure, waitForFigure } from "../tests/browser/figure-metrics.js";
import { startTable } from "./tools.js";

const MAX_SLIDER_STEPS = 12;
const LEARNING_TIMEOUT_MILLISECONDS = 600_000;

/** Moves the States slider down by one step. Resolves to the milliseconds until the next figure is in the DOM. */
function timeSliderStep(slider) {
  const summary = document.querySelector(".graph-summary");
  const { promise, resolve } = Promise.withResolvers();
  const startTime = performance.now();
  const observer = new MutationObserver(() => {
    observer.disconnect();
    requestAnimationFrame(() => resolve(performance.now() - startTime));
  });
  observer.observe(summary, { characterData: true, childList: true, subtree: true });
  slider.stepDown();
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  return promise;
}

export async function benchmarkFigures({ data, samples, browser }) {
  if (!data && !samples) exitWithError("The suite figures requires --data or --samples.");
  const paths = samples?.split(",") ?? readdirSync(data).map((name) => resolve(data, name));
  const columns = [
    "States",
    "Edges",
    "Transitions %",
    "Type px",
    "Overlaps",
    "Crossings",
    "Endings %",
    "Window %",
  ];
  const printRow = startTable("The default figure at 1280 × 800", "Sample", ...columns, "Slowest step ms");
  for (const path of paths) {
    const page = await browser.openPage({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" });
    await page.locator(".sidebar input[type=file]").first().setInputFiles(path);
    await page.locator(".explore-layout").waitFor({ timeout: LEARNING_TIMEOUT_MILLISECONDS });
    await page
      .locator(".run-bar[data-status=finished], .run-bar[data-status=imported]")
      .waitFor({ timeout: LEARNING_TIMEOUT_MILLISECONDS });
    await waitForFigure(page);
    const metrics = await page.locator(".explore-figure .graph-surface .diagram").evaluate(measureFigure);
    const coverage = Number.parseFloat(
      await page.getByRole("slider", { name: "Edges" }).getAttribute("aria-valuetext"),
    );
    const slider = page.getByRole("slider", { name: "States" });
    const stepTimes = [];
    for (let count = Math.min(MAX_SLIDER_STEPS, Number(await slider.inputValue())); count > 0; count--) {
      stepTimes.push(await slider.evaluate(timeSliderStep));
      await waitForFigure(page);
    }
    const { stateCount, edgeCount, fontSize, overlaps, crossingCount, endingFraction, windowFraction } =
      metrics;
    printRow(
      basename(path),
      stateCount,
      edgeCount,
      coverage,
      fontSize,
      overlaps.length,
      crossingCount,
      100 * endingFraction,
      100 * windowFraction,
      Math.max(0, ...stepTimes),
    );
    await page.context().close();
  }
}
