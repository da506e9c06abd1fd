// Measures the main thread's longest task while the built site learns from, and scrubs through, a large sample.
// Usage: `npm run bench:long-tasks -- [SAMPLE]`, after `npm run build`. It fails if a task exceeds 100 ms of CPU time.

import { chromium } from "@playwright/test";
import { preview } from "vite";
import { Lab } from "../tests/browser/fixture.js";
import { findChromium, projectRoot } from "./shell.js";

const MAX_TASK_MILLISECONDS = 100;
const STRING_COUNT = 100_000;
const SCRUB_MOVE_COUNT = 80;
/** Long-running learners are measured for this duration, and then stopped. */
const WATCH_MILLISECONDS = 12_000;

const server = await preview({ root: projectRoot, logLevel: "warn" });
const browser = await chromium.launch({ executablePath: findChromium() });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
const lab = new Lab(page);

/** Returns the longest task's wall time and CPU time in milliseconds. Only CPU time is reliable on a loaded machine. */
async function measureLongestTask(action) {
  await browser.startTracing(page, { categories: ["toplevel"] });
  await action();
  await page.waitForTimeout(600);
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const mainThreadIds = traceEvents
    .filter(({ args }) => args?.name === "CrRendererMain")
    .map(({ tid }) => tid);
  const tasks = traceEvents.filter(
    ({ tid, name }) => mainThreadIds.includes(tid) && name.endsWith("RunTask"),
  );
  const getMaxDuration = (key) =>
    Math.round(tasks.reduce((maximum, task) => Math.max(maximum, task[key] ?? 0), 0) / 1000);
  return { wallTime: getMaxDuration("dur"), cpu: getMaxDuration("tdur") };
}

async function measureAction(name, action) {
  const { wallTime, cpu } = await measureLongestTask(async () => {
    await action();
    await lab.waitForGraph();
  });
  console.log(`${name.padEnd(36)}${`${cpu} ms of CPU`.padEnd(18)}${wallTime} ms of wall time`);
  if (cpu > MAX_TASK_MILLISECONDS) process.exitCode = 1;
}

async function generateSample() {
  await page.getByRole("button", { name: "From a target" }).click();
  await page.getByLabel("Machine", { exact: true }).selectOption("random-pfa");
  for (const [label, value] of Object.entries({ States: 40, Symbols: 10, Strings: STRING_COUNT })) {
    await page.getByRole("dialog").getByLabel(label, { exact: true }).fill(String(value));
  }
  await page.getByRole("button", { name: "Draw and learn" }).click();
}

async function scrubTimeline() {
  const { x, y, width, height } = await page.locator("#view input[type=range]").first().boundingBox();
  await page.mouse.move(x + 2, y + height / 2);
  await page.mouse.down();
  for (let move = 1; move <= SCRUB_MOVE_COUNT; move++) {
    await page.mouse.move(x + width * Math.sin((Math.PI * move) / (SCRUB_MOVE_COUNT + 9)), y + height / 2);
    await page.waitForTimeout(40);
  }
  await page.mouse.up();
}

async function watchLearner(learner) {
  await lab.selectLearner(learner);
  await page.getByRole("button", { name: "Learn", exact: true }).click();
  await page.waitForTimeout(WATCH_MILLISECONDS);
  await lab.waitForGraph();
  const stopButton = lab.runBar.getByRole("button", { name: "Stop" });
  if (await stopButton.isVisible()) await stopButton.click();
}

try {
  await lab.openPage(server.resolvedUrls.local[0]);
  const blockMainThread = () =>
    page.evaluate(() => {
      for (const end = performance.now() + 150; performance.now() < end;);
    });
  const control = await measureLongestTask(blockMainThread);
  if (control.wallTime < 150 || control.cpu === 0)
    throw new Error("The trace did not record the 150 ms control task.");

  await lab.runLearner("bayes-merge");
  const [file] = process.argv.slice(2);
  await measureAction("Opening the sample", () =>
    lab.triggerRun(file ? () => lab.openFile(file) : generateSample),
  );
  for (const learner of ["bayes-merge", "alergia"]) {
    await measureAction(`Learning with ${learner}`, () => lab.runLearner(learner));
    await measureAction(`Scrubbing through ${learner}`, scrubTimeline);
  }
  await measureAction("Learning with ngram", () => lab.runLearner("ngram"));
  for (const learner of ["gibbs", "auto"])
    await measureAction(`Watching ${learner}`, () => watchLearner(learner));
} finally {
  await browser.close();
  await server.close();
}
