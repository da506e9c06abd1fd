import { gzipSync } from "node:zlib";
import { expect, test } from "./fixture.js";

function createFile(name, content) {
  return { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
}

async function selectFile(page, file) {
  await page.locator(".sidebar input[type=file]").first().setInputFiles(file);
}

test("a gzipped sample opens, and a suggestion changes how it is parsed", async ({ lab, page }) => {
  await lab.openPage();
  await lab.openFile(createFile("strings.txt.gz", gzipSync("ab\n\nb\n")));
  await expect(page.locator(".parse-summary")).toContainText("2 strings");
  await page.getByRole("button", { name: "Count them as empty strings" }).click();
  await expect(page.locator(".parse-summary")).toContainText("3 strings");
});

test("a truncated gzip file is rejected, and the current sample is kept", async ({ lab, page }) => {
  await lab.openPage();
  const summary = await page.locator(".parse-summary").textContent();
  await selectFile(page, createFile("truncated.gz", gzipSync("ab\nba").subarray(0, 14)));
  await expect(page.getByRole("alert")).toContainText("the gzip file is corrupt or truncated");
  await expect(page.locator(".parse-summary")).toHaveText(summary);
});

test("a file that contains a link opens the link's run", async ({ lab, page }) => {
  await lab.openPage();
  await selectFile(page, "tests/fixtures/run-1.link.txt");
  await expect(page.locator(".sidebar")).toContainText("A shared sample");
});
