import { pathToFileURL } from "node:url";
import { expect, Lab, test } from "./fixture.js";
import { generateStrings } from "./native.js";

test("the page requests files only from its sub-path", async ({ lab, page, baseURL }) => {
  const urls = [];
  page.on("request", (request) => request.url().startsWith("http") && urls.push(request.url()));
  await lab.openPage();
  await lab.waitForGraph();
  expect(urls.filter((url) => !url.startsWith(baseURL))).toEqual([]);
  expect(urls.filter((url) => url.endsWith(".wasm"))).toHaveLength(1);
});

test("the content security policy blocks an injected script", async ({ page }) => {
  await page.goto("./");
  const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  expect(policy).toContain("default-src 'none'");
  expect(policy).toContain("connect-src 'self';");
  expect(policy).not.toMatch(/'unsafe-|https?:|\*/);
  const didRun = await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement("script"), { text: "window.didRun = true" }));
    return window.didRun === true;
  });
  expect(didRun).toBe(false);
});

test("the downloaded single file learns and draws a model offline", async ({
  lab,
  page,
  browser,
}, testInfo) => {
  await lab.openPage();
  await page.getByRole("button", { name: "About" }).click();
  const downloadEvent = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download for offline use" }).click();
  expect((await downloadEvent).suggestedFilename()).toBe("pfalab-offline.html");
  await (await downloadEvent).saveAs(testInfo.outputPath("pfalab.html"));

  const offlineLab = new Lab(await browser.newPage({ offline: true }));
  const requestsAndErrors = [];
  offlineLab.page.on(
    "request",
    (request) =>
      /^(http|file)/.test(request.url()) &&
      !request.isNavigationRequest() &&
      requestsAndErrors.push(request.url()),
  );
  offlineLab.page.on(
    "console",
    (message) => message.type() === "error" && requestsAndErrors.push(message.text()),
  );
  await offlineLab.openPage(pathToFileURL(testInfo.outputPath("pfalab.html")).href);
  await offlineLab.waitForGraph();
  await offlineLab.triggerRun(() => offlineLab.pasteSample(generateStrings(50)));
  await offlineLab.waitForGraph();
  await offlineLab.page.getByRole("button", { name: "About" }).click();
  await offlineLab.page.getByText("Licences").click();
  for (const library of [/Graphviz/, /preact \d/, /wasm-bindgen \d/]) {
    await expect(offlineLab.page.getByRole("textbox", { name: "Licences" })).toHaveValue(library);
  }
  expect(requestsAndErrors).toEqual([]);
  await offlineLab.page.close();
});

test("a browser without WebAssembly SIMD shows an error", async ({ page }) => {
  await page.addInitScript(() => {
    WebAssembly.validate = () => false;
  });
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText("this browser lacks WebAssembly SIMD");
});

test("an embedded lesson stays embedded, and stores nothing", async ({ lab, page }) => {
  await lab.openPage();
  await page.getByRole("button", { name: "Lessons" }).click();
  await page.locator(".menu:popover-open .menu-item").first().click();
  const lessonQuery = await page.getByTitle("Link to this lesson").getAttribute("href");

  const embeddedLab = new Lab(await page.context().browser().newPage({ serviceWorkers: "allow" }));
  await embeddedLab.openPage(new URL(`${lessonQuery}&embed`, page.url()).href);
  await embeddedLab.page.locator(".lesson h2").click({ position: { x: 10, y: 10 } });
  await embeddedLab.page.getByRole("button", { name: "Switch between light and dark" }).click();
  await embeddedLab.waitForGraph();
  expect(embeddedLab.page.url()).toContain("embed");
  const storedCounts = await embeddedLab.page.evaluate(async () =>
    [localStorage, await indexedDB.databases(), await navigator.serviceWorker.getRegistrations()].map(
      ({ length }) => length,
    ),
  );
  expect(storedCounts).toEqual([0, 0, 0]);
  await embeddedLab.page.close();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 664 }, hasTouch: true });

  test("the error of a rejected file is in the viewport", async ({ lab, page }) => {
    await lab.openPage();
    for (const [name, text] of [
      ["model.json", '{"format":"pfalab-model","version":1,'],
      ["sample.csv", 'case,activity\n1,"a\n1,b\n2,a\n'],
    ]) {
      await page.getByRole("button", { name: "Open a file" }).scrollIntoViewIfNeeded();
      const input = page.locator(".sidebar input[type=file]").first();
      await input.setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
      await expect(page.getByRole("alert").last()).toContainText(name === "model.json" ? name : "quot");
      await expect(page.getByRole("alert").last()).toBeInViewport({ ratio: 0.9 });
    }
  });

  test("a tap outside a menu closes it without the browser's help", async ({ lab, page }) => {
    await lab.openPage();
    const menu = page.getByRole("group", { name: "Examples", includeHidden: true });
    // A manual popover has no light dismiss, like every popover on iOS 17.5.
    await menu.evaluate((element) => element.setAttribute("popover", "manual"));
    for (const selector of ["h1", "button:text-is('Examples')"]) {
      await page.getByRole("button", { name: "Examples" }).tap();
      await expect(menu).toBeVisible();
      await page.locator(selector).tap();
      await expect(menu).toBeHidden();
    }
  });
});
