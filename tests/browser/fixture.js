// Playwright's `test` with a `lab` fixture, which is a page object for the app. A test fails on any page error.

import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";

export { expect };

export class Lab {
  constructor(page) {
    this.page = page;
    this.runBar = page.locator(".run-bar");
    this.editor = page.getByRole("textbox", { name: "Sample", exact: true });
  }

  /** Opens the start page, or a URL such as `?workers=1`, and waits for its run to finish. */
  async openPage(url = "") {
    await this.page.goto(url || "./");
    await this.waitForRun();
  }

  async waitForRun() {
    await expect(this.runBar).toHaveAttribute("data-status", "finished", { timeout: 80_000 });
  }

  /** Calls `action`, and waits for the run that it starts to finish. */
  async triggerRun(action) {
    const previousRunId = await this.runBar.getAttribute("data-run");
    await action();
    await expect(this.runBar).not.toHaveAttribute("data-run", previousRunId ?? "");
    await this.waitForRun();
  }

  /** Replaces the sample's text, and waits until it is parsed. */
  async pasteSample(text) {
    await this.editor.fill(text);
    await this.waitForSample();
  }

  /** Opens a file, given as a path or as `{name, mimeType, buffer}`, and waits until it is parsed. */
  async openFile(file) {
    await this.page.locator(".sidebar input[type=file]").first().setInputFiles(file);
    await expect(this.page.locator(".sidebar")).toContainText(file.name ?? file.split("/").at(-1));
    await this.waitForSample();
  }

  async waitForSample() {
    await expect(this.page.locator(".sidebar .parse-summary")).toHaveAttribute("aria-busy", "false");
  }

  /** Fills in the learner form, as in `selectLearner("alergia", { alpha: 0.05 })`. */
  async selectLearner(learner, settings = {}) {
    const form = this.page.getByRole("form", { name: "Learning" });
    await form.locator("[name=learner]").selectOption(learner);
    for (const [name, value] of Object.entries(settings)) {
      const field = form.locator(`[name="${name}"]`);
      if (!(await field.isVisible())) await form.getByText("More settings").click();
      const isSelect = await field.evaluate((element) => element.tagName === "SELECT");
      await (isSelect ? field.selectOption(String(value)) : field.fill(String(value)));
    }
  }

  /** Fills in the learner form, presses Learn, and waits for the run to finish. */
  async runLearner(learner, settings = {}) {
    await this.selectLearner(learner, settings);
    await this.triggerRun(() => this.page.getByRole("button", { name: "Learn", exact: true }).click());
  }

  /** Waits until the main graph is rendered. */
  async waitForGraph() {
    await expect(
      this.page.locator("#app:not([data-prerendered]) .graph[aria-busy=false] [data-state]").first(),
    ).toBeVisible();
  }

  /** Returns the link in the Share dialog. */
  async getShareLink() {
    await this.page.getByRole("button", { name: "Share" }).click();
    const link = await this.page.getByRole("textbox", { name: "Link" }).inputValue();
    await this.page.keyboard.press("Escape");
    return link;
  }

  async selectTab(name) {
    await this.page.getByRole("tab", { name, exact: true }).click();
  }

  /** Asserts that axe reports no serious or critical violation in either theme. */
  async expectAccessible() {
    for (const colorScheme of ["dark", "light"]) {
      await this.page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      const { violations } = await new AxeBuilder({ page: this.page }).analyze();
      const seriousViolations = violations.filter(
        ({ impact }) => impact === "serious" || impact === "critical",
      );
      expect(
        seriousViolations.flatMap(({ id, nodes }) =>
          nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`),
        ),
      ).toEqual([]);
    }
  }
}

export const test = base.extend({
  lab: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await use(new Lab(page));
    expect(errors).toEqual([]);
  },
});
