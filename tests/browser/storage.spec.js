import { readFileSync } from "node:fs";
import { expect, Lab, test } from "./fixture.js";
import { generateStrings } from "./native.js";

const USER_SAMPLE = "open read close\nopen close\nopen read read close";

async function startWork(lab) {
  await lab.openPage();
  await lab.selectLearner("ngram", { order: 2 });
  await lab.pasteSample(USER_SAMPLE);
  await lab.waitForRun();
}

test("an edited sample is restored after a reload, and a new tab suggests it", async ({
  lab,
  page,
  context,
}) => {
  await startWork(lab);
  await page.reload();
  await lab.waitForRun();
  await expect(lab.editor).toHaveValue(USER_SAMPLE);
  await expect(page.locator("[name=order]")).toHaveValue("2");

  const tab = new Lab(await context.newPage());
  await tab.openPage();
  await tab.page.getByRole("button", { name: "Open it" }).click();
  await expect(tab.editor).toHaveValue(USER_SAMPLE);
  // The two tabs do not overwrite each other's work.
  await tab.editor.pressSequentially("x");
  await tab.waitForSample();
  await page.reload();
  await expect(lab.editor).toHaveValue(USER_SAMPLE);
});

test("a large file is restored after a reload", async ({ lab, page }) => {
  await startWork(lab);
  await lab.triggerRun(() =>
    lab.openFile({ name: "big.txt", mimeType: "text/plain", buffer: Buffer.from(generateStrings(20_000)) }),
  );
  await page.reload();
  await expect(page.locator(".parse-summary")).toContainText("20,000 strings");
});

test("a link never overwrites work: Back and Forward switch between the two", async ({ lab, page }) => {
  await lab.openPage();
  const link = await lab.getShareLink();
  await startWork(lab);
  await page.goto(link);
  await expect(page.getByText("Reproduced exactly")).toBeVisible();
  await page.goBack();
  await expect(lab.editor).toHaveValue(USER_SAMPLE);
  await expect(lab.runBar).toContainText("gram");
  await page.goForward();
  await expect(lab.runBar).toContainText("ALERGIA · 2 states");
});

test("stored work is listed, and can be cleared", async ({ lab, page }) => {
  await startWork(lab);
  await page.getByRole("button", { name: "Recent" }).click();
  await expect(page.getByRole("button", { name: /Your sample/ })).toBeVisible();
  await page.getByRole("button", { name: "Clear stored work" }).click();
  await page.getByRole("button", { name: "Delete all" }).click();
  await expect(page.getByText("Nothing is stored")).toBeVisible();
  await page.reload();
  await expect(lab.runBar).toContainText("ALERGIA");
  await expect(page.getByText("Your last work")).toHaveCount(0);
});

const STORAGE_FAILURES = {
  blocked: () => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  },
  full: () => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("quota exceeded", "QuotaExceededError");
    };
  },
};

for (const [state, injectFailure] of Object.entries(STORAGE_FAILURES)) {
  test(`${state} storage is reported, and the page and Back still work`, async ({ lab, page }) => {
    await page.addInitScript(injectFailure);
    await startWork(lab);
    await expect(page.getByText(`storage is ${state}`)).toBeVisible();
    await page.goBack();
    await expect(page.locator(".parse-summary")).toContainText("1,000 strings");
  });
}

test("work stored in format 1 opens, with its model, and a newer format is rejected", async ({
  lab,
  page,
}) => {
  const fixture = JSON.parse(readFileSync(new URL("fixtures/stored-work-1.json", import.meta.url)));
  await lab.openPage();
  await page.evaluate(async ({ work, file, model }) => {
    const putRecord = (name, key, value) =>
      new Promise((resolve) => {
        const request = indexedDB.open(`pfalab-${name}`);
        request.onupgradeneeded = () => request.result.createObjectStore(name);
        request.onsuccess = () => {
          request.result.transaction(name, "readwrite").objectStore(name).put(value, key).onsuccess = resolve;
        };
      });
    await putRecord("works", work.id, work);
    await putRecord("works", "newer", {
      ...work,
      id: "newer",
      format: 999,
      source: { ...work.source, name: "newer.txt" },
    });
    await putRecord("files", work.source.file, new Blob([file]));
    await putRecord("models", work.id, { ...model, file: new Blob([JSON.stringify(model.file)]) });
  }, fixture);
  const openRecent = async (name) => {
    await page.getByRole("button", { name: "Recent" }).click();
    await page.getByRole("button", { name }).click();
  };
  await openRecent("newer.txt");
  await expect(page.getByRole("alert")).toContainText("newer version");
  await openRecent("sessions.txt");
  await expect(page.locator(".parse-summary")).toContainText("3 strings over 3 symbols");
  // A run on three strings cannot take 42 seconds, so this must be the stored model.
  await expect(lab.runBar).toContainText("42 s");
  await lab.waitForGraph();
});
