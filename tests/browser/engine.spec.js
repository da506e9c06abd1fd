import { expect, test } from "./fixture.js";
import { generateStrings } from "./native.js";

/** In a worker named `workerName`, makes the next copy of bytes into wasm memory trap like a failed allocation. */
function injectTrap(workerName) {
  if (self.name !== workerName) return;
  const originalSet = Uint8Array.prototype.set;
  Uint8Array.prototype.set = () => {
    Uint8Array.prototype.set = originalSet;
    throw new WebAssembly.RuntimeError("unreachable");
  };
}

/** Runs in the page. Learns a model over several rounds with one job worker, and returns its model file. */
async function learnModelFile(text) {
  const { core, learnModel } = globalThis.pfalab;
  const sample = await core.readSample(new Blob([text]), {});
  const settings = { states: "4", sweeps: "20", "burn-in": "10", chains: "2" };
  const { model } = await learnModel(sample, { learner: "gibbs", settings, seed: 5 }, { workers: 1 });
  return new TextDecoder().decode(await model.file());
}

test("a job whose worker crashes is retried, and the run gives the same result", async ({ lab, page }) => {
  await lab.openPage("?workers=1");
  const sample = generateStrings(200);
  const expected = await page.evaluate(learnModelFile, sample);
  expect(JSON.parse(expected).provenance.learner).toBe("gibbs");

  const jobWorkers = [];
  for (const worker of page.workers()) {
    if ((await worker.evaluate(() => self.name)) === "jobs") jobWorkers.push(worker);
  }
  expect(jobWorkers).toHaveLength(1);
  await jobWorkers[0].evaluate(injectTrap, "jobs");

  expect(await page.evaluate(learnModelFile, sample)).toBe(expected);
  // An idle worker would be cached for 15 seconds, so an earlier termination shows that it crashed.
  await expect.poll(() => page.workers().includes(jobWorkers[0]), { timeout: 5000 }).toBe(false);
});

test("an error from the core keeps its code on the main thread", async ({ lab, page }) => {
  await lab.openPage();
  const code = await page.evaluate(() => {
    const { core, getErrorCode } = globalThis.pfalab;
    return core.resolveRecipe({ learner: "missing", settings: {}, seed: 1 }).catch(getErrorCode);
  });
  expect(code).toBe("unknown-learner");
});

test("when the coordinator runs out of memory, the page reports it and keeps the sample", async ({
  lab,
  page,
}) => {
  await lab.openPage();
  await lab.runLearner("ngram", { order: 2 });
  await lab.waitForGraph();
  for (const worker of page.workers()) await worker.evaluate(injectTrap, "queries");
  await lab.editor.fill("abba");
  await expect(page.getByRole("alert")).toContainText("ran out of memory");
  await expect(lab.editor).toHaveValue("abba");
  await page.getByRole("button", { name: "Try again" }).click();
  await lab.waitForRun();
  await lab.waitForGraph();
});

test("an offloaded call can be cancelled, and handles remain usable", async ({ lab, page }) => {
  await lab.openPage();
  const outcome = await page.evaluate(async (text) => {
    const { core, offloadToWorker } = globalThis.pfalab;
    const sample = await offloadToWorker(core).readSample(new Blob([text]), {});
    const controller = new AbortController();
    const cancelledCall = offloadToWorker(core, controller.signal).readSample(
      new Blob(Array(2000).fill(`${text}\n`)),
      {},
    );
    const queuedCall = sample.reading();
    controller.abort();
    return [await cancelledCall.catch((error) => error.name), (await queuedCall).strings];
  }, generateStrings(500));
  expect(outcome).toEqual(["AbortError", 500]);
});
