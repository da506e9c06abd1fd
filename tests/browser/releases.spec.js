// Work and links of release 0.1.0 must open. tests/releases.rs checks the results of the learners that may change.

import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { addRelease } from "../../scripts/releases.js";
import { expect } from "./fixture.js";
import { SITE_DIRECTORY, test } from "./site.js";

const RELEASE_URL = new URL("../fixtures/release-0.1.0/", import.meta.url);
const STORED_WORKS = JSON.parse(gunzipSync(readFileSync(new URL("stored-work.json.gz", RELEASE_URL))));
const FIXTURES = JSON.parse(readFileSync(new URL("index.json", RELEASE_URL)));
const STABLE_LEARNERS = ["alergia", "dsai", "mdi", "bayes-merge", "evgram"];

const getFragment = (name) => new URL(FIXTURES.find((fixture) => fixture.name === name).link).hash;

/** Runs in the page. It writes the records as release 0.1.0 did. */
async function storeWork({ work, file, model }) {
  const putRecord = (store, key, value) =>
    new Promise((resolve, reject) => {
      const request = indexedDB.open(`pfalab-${store}`);
      request.onupgradeneeded = () => request.result.createObjectStore(store);
      request.onerror = () => reject(request.error);
      request.onsuccess = () => {
        const transaction = request.result.transaction(store, "readwrite");
        transaction.objectStore(store).put(value, key);
        transaction.oncomplete = () => resolve(request.result.close());
      };
    });
  if (file) await putRecord("files", work.source.file, new Blob([Uint8Array.fromBase64(file)]));
  if (model) await putRecord("models", work.id, { ...model, file: new Blob([model.file]) });
  await putRecord("works", work.id, { ...work, saved: Date.now() });
}

/** Runs in the page. It returns to a history entry of the form that release 0.1.0 wrote. */
function openHistoryEntry(id) {
  history.pushState({ work: id }, "");
  dispatchEvent(new PopStateEvent("popstate", { state: history.state }));
}

async function exportModel(page) {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByRole("button", { name: /^PFA Lab model/ }).click();
  return JSON.parse(await text(await (await download).createReadStream()));
}

/** The model that was stored, or else the model that the release learned for the stored run. */
function loadReleasedModel({ name, model }) {
  if (model) return JSON.parse(model.file);
  const url = new URL(`runs/${name === "compressed-file" ? "auto-event-log" : name}.model.json`, RELEASE_URL);
  return JSON.parse(readFileSync(url));
}

test("work that release 0.1.0 stored opens with its sample, settings and model", async ({ lab, page }) => {
  test.slow();
  await lab.openPage();
  for (const storedWork of STORED_WORKS) {
    await test.step(storedWork.name, async () => {
      const { work } = storedWork;
      await page.evaluate(storeWork, storedWork);
      const openWork = () => page.evaluate(openHistoryEntry, work.id);
      if (work.imported) {
        await openWork();
        await expect(page.getByText(work.imported).first()).toBeVisible();
      } else {
        await lab.triggerRun(openWork);
        await expect(page.locator("[name=learner]")).toHaveValue(work.recipe.learner);
      }
      if (work.source.text) await expect(lab.editor).toHaveValue(work.source.text);
      if (storedWork.name === "gibbs-long") {
        // The plots are drawn from the stored events.
        await expect(page.locator("#view figure polyline").first()).toBeAttached();
      }
      if (storedWork.name === "cvgram") {
        await expect(page.getByText(/0\.1\.0 stored this work without its model/)).toBeVisible();
      }
      const [actual, expected] = [await exportModel(page), loadReleasedModel(storedWork)];
      expect(actual.alphabet).toEqual(expected.alphabet);
      // Without a stored model, the page learns the model again.
      if (storedWork.model || STABLE_LEARNERS.includes(work.recipe.learner)) {
        expect(actual.members).toEqual(expected.members);
      } else {
        const { learner, settings, seed } = work.recipe;
        expect(actual.provenance).toMatchObject({ learner, seed });
        // Gibbs sampling's search replaces the values of other settings.
        if (settings.search !== "cross-validation")
          expect(actual.provenance.settings).toMatchObject(settings);
      }
    });
  }
});

test("a link of release 0.1.0 is verified if its digest can still be checked", async ({ lab, page }) => {
  await lab.openPage(getFragment("alergia-overruled"));
  await expect(page.getByText("Reproduced exactly")).toBeVisible();
});

test("a link whose learner has changed offers its release, which has separate storage", async ({
  page,
  site,
}) => {
  const verdict = page.getByText(
    /shared from PFA Lab 0\.1\.0, and this is version .*“CVgram” changed in version/,
  );
  const releaseButton = page.getByRole("button", { name: "Open in PFA Lab 0.1.0" });
  const lookup = page.waitForResponse("**/version.txt");
  await page.goto(site.url + getFragment("cvgram"));
  await lookup;
  await expect(verdict).toBeVisible();
  await expect(releaseButton).toHaveCount(0);

  // The current build is a substitute for the release, which would take minutes to build.
  addRelease(site.directory, "0.1.0", SITE_DIRECTORY);
  await page.reload();
  await releaseButton.click();
  await expect(page).toHaveURL(/\/v\/0\.1\.0\/#run=/);
  await expect(verdict).toBeVisible();
  const listDatabaseNames = async () => (await indexedDB.databases()).map(({ name }) => name);
  await expect
    .poll(() => page.evaluate(listDatabaseNames))
    .toContainEqual(expect.stringMatching(/@0\.1\.0$/));
});
