// Helpers for the tests of autosave, Back, Recent and links.

import { expect, Lab } from "./fixture.js";

export const QUICK_GIBBS_SETTINGS = { states: 2, chains: 1, sweeps: 40, "burn-in": 20, thin: 10 };
export const UNCLOSED_QUOTE_CSV = 'case,activity\n1,open\n1,"read\n2,open\n2,close\n';

export const createFile = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

export function clickButton(scope, name) {
  return scope
    .getByRole("button", { name, exact: typeof name === "string" })
    .first()
    .click();
}

export function selectMainFile(page, file) {
  return page.locator(".sidebar input[type=file]").first().setInputFiles(file);
}

export async function selectView(lab, tabName, viewName) {
  await lab.selectTab(tabName);
  if (viewName) await lab.page.locator("#view").getByText(viewName, { exact: true }).first().click();
}

/** Compares ALERGIA and Bayesian merging, and waits for the table. */
export async function compareLearners(lab) {
  const { page } = lab;
  await selectView(lab, "Compare", "Learners");
  await expect(page.locator(".learner-options input:checked").first()).toBeAttached();
  if (!(await page.locator(".learner-options").isVisible())) await page.getByText("Learners to run").click();
  for (const option of await page.locator(".learner-options label").all()) {
    await option.locator("input").setChecked(/^(ALERGIA|Bayesian)/.test(await option.textContent()));
  }
  await clickButton(page, "Compare the learners");
  await expect(page.locator(".learner-scores[aria-busy=false] .link")).toHaveCount(2);
}

/** Dispatches a paste of `text`, or a drop of a file that contains it, on the first element of `locator`. */
export function dispatchTransfer(locator, eventType, text) {
  return locator.first().evaluate(
    (element, [type, content]) => {
      const data = new DataTransfer();
      const options = { bubbles: true, cancelable: true };
      if (type === "paste") data.setData("text/plain", content);
      else data.items.add(new File([content], "dropped.txt"));
      element.dispatchEvent(
        type === "paste"
          ? new ClipboardEvent(type, { ...options, clipboardData: data })
          : new DragEvent(type, { ...options, dataTransfer: data }),
      );
    },
    [eventType, text],
  );
}

/** Runs in the page. It returns each stored state, and whether the model of its run is stored. */
function readDatabase() {
  return new Promise((resolve) => {
    const request = indexedDB.open("pfalab-format-2");
    request.onsuccess = () => {
      const store = request.result.transaction("entries").objectStore("entries");
      const [keys, records] = [store.getAllKeys(), store.getAll(IDBKeyRange.lowerBound("work:"))];
      records.onsuccess = () => {
        request.result.close();
        const isStoredModel = ({ path, key }) =>
          path.join(".") === "run.result.model" && keys.result.includes(key);
        resolve(
          records.result.map(({ data, attachments }) => ({
            ...data,
            hasModel: attachments.some(isStoredModel),
          })),
        );
      };
    };
  });
}

export const readStoredStates = (page) => page.evaluate(readDatabase);

export const getWorkId = (page) => page.evaluate(() => history.state.work);

/** Waits until the stored state of the current work satisfies `predicate`. */
export async function waitForStoredState(page, predicate) {
  const id = await getWorkId(page);
  await expect
    .poll(async () => (await readStoredStates(page)).some((state) => state.id === id && predicate(state)))
    .toBe(true);
}

/** Runs in the page. It returns undefined while any part of the page is being computed. */
function readScreen() {
  const view = document.querySelector("#view");
  const isBusy =
    !view ||
    document.querySelector(".app [aria-busy=true], .app progress") ||
    /(Reading|Learning|Recording|Computing|Running)[\w ]*…/.test(document.querySelector(".app").textContent);
  if (isBusy) return undefined;
  const copy = view.cloneNode(true);
  // A link omits the names and formats of the samples, and marks the figures that it carried.
  for (const element of copy.querySelectorAll(".second-sample > .row, .shared-figures-note"))
    element.remove();
  const readInput = (input) => (["checkbox", "radio"].includes(input.type) ? input.checked : input.value);
  return {
    tab: document.querySelector("[role=tab][aria-selected=true]").textContent,
    // The duration of the run is not reproducible.
    runBar: document.querySelector(".run-bar").textContent.replace(/ · [\d.]+ (s|min)\b.*/, ""),
    text: copy.textContent.replaceAll(`“${document.title.replace(" · PFA Lab", "")}”`, "the sample"),
    inputs: [...view.querySelectorAll("input:not([type=file]), select")].map(readInput),
  };
}

/** Returns the content of the workspace, once two consecutive readings are equal. */
export async function captureScreen(page) {
  let screen;
  const isScreenStable = async () => {
    const previousScreen = screen;
    screen = await page.evaluate(readScreen);
    return screen !== undefined && JSON.stringify(screen) === JSON.stringify(previousScreen);
  };
  await expect.poll(isScreenStable, { intervals: [250], timeout: 60_000 }).toBe(true);
  return screen;
}

export async function expectScreen(page, expectedScreen) {
  await expect
    .poll(() => page.evaluate(readScreen), { intervals: [100], timeout: 40_000 })
    .toEqual(expectedScreen);
}

/** Opens `link` in a new browser context, and calls `callback` with its `Lab`. */
export async function withRecipient(browser, link, callback) {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  try {
    await page.goto(link);
    await callback(new Lab(page));
    expect(errors).toEqual([]);
  } finally {
    await page.close();
  }
}

export async function expectLinkShowsScreen(lab, browser, checkRecipient) {
  const screen = await captureScreen(lab.page);
  await withRecipient(browser, await lab.getShareLink(), async (recipient) => {
    await expectScreen(recipient.page, screen);
    await checkRecipient?.(recipient);
  });
}

/** Checks that the screen is the same after a visit to another tab, a reload, and other work followed by Back. */
export async function expectScreenIsKept(lab) {
  const { page } = lab;
  const screen = await captureScreen(page);
  await lab.selectTab(screen.tab === "Use" ? "Compare" : "Use");
  await lab.selectTab(screen.tab);
  await expectScreen(page, screen);
  await waitForStoredState(page, ({ view }) => view.tab === screen.tab.toLowerCase());
  await page.reload();
  await expectScreen(page, screen);
  await lab.pasteSample("other\nwork");
  await page.goBack();
  await expectScreen(page, screen);
}

/** Returns the text of each work in Recent. */
export async function listRecentWorks(page) {
  await clickButton(page, "Recent");
  const items = page.getByRole("group", { name: "Recent" }).locator(".menu-item:has(.hint)");
  await expect(items.filter({ hasText: "open now" })).toHaveCount(1);
  const texts = await items.allTextContents();
  await page.keyboard.press("Escape");
  return texts;
}

/** Edits the sample in any line-based format, by repeating its last line. */
export async function repeatLastLine(lab) {
  const text = await lab.editor.inputValue();
  await lab.editor.press("ControlOrMeta+End");
  await lab.page.keyboard.insertText(`${text.endsWith("\n") ? "" : "\n"}${text.trim().split("\n").at(-1)}\n`);
}

/** Locates the state `name` in the picture of a merge replay. */
export function locateState(page, name) {
  return page.locator(".diagram [data-state]").filter({ has: page.getByText(name, { exact: true }) });
}
