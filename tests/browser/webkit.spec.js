import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, test } from "./fixture.js";
import { generateStrings } from "./native.js";
import { SITE_DIRECTORY } from "./site.js";
import { skipWithoutWebKit, startWebKit } from "./webkit.js";

/** A compressed file is not editable, so the page keeps it as a `Blob`. */
const FILE_BYTES = [...gzipSync(generateStrings(77))];

/** Runs in the page. */
function selectFile(bytes) {
  const transfer = new DataTransfer();
  transfer.items.add(new File([new Uint8Array(bytes)], "strings.txt.gz"));
  const input = document.querySelector(".sidebar input[type=file]");
  input.files = transfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

async function expectFileModel(webkit) {
  await webkit.waitUntil(() => document.querySelector(".sidebar")?.textContent.includes("77 strings"));
  await webkit.waitForGraph();
  const problems = await webkit.evaluate(() =>
    [...document.querySelectorAll("[role=alert], .workspace-top > .tone-warning")].map(
      ({ textContent }) => textContent,
    ),
  );
  expect(problems).toEqual([]);
}

test.beforeEach(skipWithoutWebKit);

test("in WebKit, the offline file learns from a file when it is opened from disk", async () => {
  await using webkit = await startWebKit();
  await webkit.openPage(pathToFileURL(`${SITE_DIRECTORY}/pfalab-offline.html`).href);
  await webkit.evaluate(selectFile, FILE_BYTES);
  await expectFileModel(webkit);
});

test("in a private WebKit window, an opened file survives a reload", async ({ baseURL }) => {
  await using webkit = await startWebKit();
  await webkit.openPage(baseURL);
  await webkit.evaluate(selectFile, FILE_BYTES);
  await expectFileModel(webkit);
  await webkit.driver.navigate().refresh();
  await expectFileModel(webkit);
});
