import { expect, test } from "./fixture.js";
import { generateStrings } from "./native.js";

test("a sample can be entered, learned and shared with the keyboard alone", async ({ lab, page }) => {
  const { keyboard } = page;
  const moveFocusTo = async (locator, key = "Tab") => {
    for (let pressCount = 0; pressCount < 60; pressCount++) {
      if (await locator.evaluate((element) => element === document.activeElement)) return;
      await keyboard.press(key);
    }
    throw new Error(`${key} did not focus ${locator} within 60 presses`);
  };
  await lab.openPage();
  await moveFocusTo(lab.editor);
  await keyboard.press("ControlOrMeta+a");
  await keyboard.insertText(generateStrings(100));
  await expect(page.locator(".parse-summary")).toContainText("100 strings");
  await moveFocusTo(page.locator("[name=learner]"));
  await keyboard.type("ALERGIA");
  await moveFocusTo(page.locator("[name=alpha]"));
  await keyboard.type("0.2");
  await lab.triggerRun(() => keyboard.press("Enter"));
  await expect(lab.runBar).toContainText("ALERGIA");
  await moveFocusTo(page.getByRole("tab", { name: "Watch" }));
  await keyboard.press("ArrowRight");
  await expect(page.getByRole("tab", { name: "Explore", selected: true })).toBeFocused();
  const shareButton = page.getByRole("button", { name: "Share" });
  await moveFocusTo(shareButton, "Shift+Tab");
  await keyboard.press("Enter");
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(/#./);
  await keyboard.press("Escape");
  await expect(shareButton).toBeFocused();
});

test("the first screen, its menus and Present mode have no serious axe violation", async ({ lab, page }) => {
  await lab.openPage();
  await lab.waitForGraph();
  await page.getByText("More settings").click();
  await page.getByRole("button", { name: "Examples" }).click();
  await lab.expectAccessible();
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Present" }).click();
  await expect(lab.editor).toHaveCount(0);
  await lab.expectAccessible();
  await page.keyboard.press("Escape");
  await expect(lab.editor).toBeVisible();
});

test("the page does not scroll horizontally on a phone", async ({ lab, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await lab.openPage();
  for (const name of ["Watch", "Use", "Compare"]) {
    await lab.selectTab(name);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  }
});

test("changing a setting starts a run, an invalid value is reported, and an empty value is selected automatically", async ({
  lab,
  page,
}) => {
  await lab.openPage();
  const alpha = page.locator("[name=alpha]");
  await lab.triggerRun(() => alpha.fill("0.05"));
  await alpha.fill("7");
  await expect(page.getByRole("alert")).toContainText("invalid value “7” for setting alpha");
  await expect(alpha).toHaveAttribute("aria-invalid", "true");
  await lab.triggerRun(() => alpha.fill(""));
  await expect(alpha).toHaveAttribute("placeholder", /^auto: \d/);
});

test("editing an example keeps its learner", async ({ lab, page }) => {
  await lab.openPage();
  await lab.editor.focus();
  await page.keyboard.press("ControlOrMeta+Home");
  await lab.triggerRun(() => page.keyboard.press("Enter"));
  await expect(lab.runBar).toContainText("ALERGIA");
});

test("a dropped event log shows its parse summary, and its columns can be changed", async ({ lab, page }) => {
  await lab.openPage();
  await lab.selectLearner("ngram");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["case,activity,user\n1,<b>,ann\n1,close,bob\n2,<b>,ann"], "log.csv"));
    return transfer;
  });
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
  await expect(page.locator(".parse-summary")).toContainText("2 strings over 2 symbols");
  await expect(page.locator(".preview .symbol")).toHaveText(["<b>", "close", "<b>"]);
  await page.getByRole("button", { name: "Change how it is read" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("combobox", { name: "Join to the activity" }).selectOption("user");
  await expect(dialog.locator(".symbol").first()).toHaveText(/<b>.ann/);
  await lab.expectAccessible();
});

test("the error for a malformed sample names the line, and the text stays in the editor", async ({
  lab,
  page,
}) => {
  await lab.openPage();
  await lab.editor.fill("1 2\n1 3 a b");
  await expect(page.getByRole("alert")).toContainText("line 2");
  await expect(lab.editor).toHaveValue("1 2\n1 3 a b");
});
