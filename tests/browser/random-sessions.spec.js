// A model-based test. It applies seeded random actions to the page, and checks after each that no finished result has
// left storage, and that a link opens the same screen in a new browser context.
//
// SESSION_SEEDS=3,4,5 and SESSION_LENGTH=50 select other sessions.

import { expect, test } from "./fixture.js";
import { generateStrings } from "./native.js";
import {
  captureScreen,
  clickButton,
  compareLearners,
  createFile,
  dispatchTransfer,
  expectScreen,
  getWorkId,
  QUICK_GIBBS_SETTINGS,
  readStoredStates,
  repeatLastLine,
  selectMainFile,
  selectView,
  UNCLOSED_QUOTE_CSV,
  waitForStoredState,
  withRecipient,
} from "./state-helpers.js";

const SEEDS = (process.env.SESSION_SEEDS ?? "1").split(",").map(Number);
const SESSION_LENGTH = Number(process.env.SESSION_LENGTH ?? 20);
const VIEWS = [
  ["Watch"],
  ["Explore"],
  ["Use", "Predict and generate"],
  ["Use", "Score and find anomalies"],
  ["Compare", "Learners"],
  ["Compare", "Two samples"],
];

/** Returns a function that draws an integer below its argument. */
function createRandom(seed) {
  let state = (seed * 2654435761) % 2147483647 || 1;
  return (outcomeCount) => {
    state = (state * 48271) % 2147483647;
    return state % outcomeCount;
  };
}

/** The model of the page: what each work last showed, and the results that must stay in storage. */
class Session {
  screensByWorkId = new Map();
  /** Each is a description, and a predicate that some stored state must satisfy. */
  finishedResults = new Map();

  constructor(lab, seed) {
    Object.assign(this, { lab, page: lab.page, drawInteger: createRandom(seed) });
  }

  async recordScreen() {
    this.screen = await captureScreen(this.page);
    this.screensByWorkId.set(await getWorkId(this.page), this.screen);
  }

  /** Selects a view as a part of another action. */
  async showView(view) {
    await selectView(this.lab, ...view);
    await this.recordScreen();
  }

  async addResult(description, predicate) {
    const text = await this.lab.editor.inputValue();
    this.finishedResults.set(
      `${description} on ${text.length} characters`,
      (state) => state.source.content === text && predicate(state),
    );
  }

  /** Calls `navigate`, and checks that the work that it opens shows what it showed when it was left. */
  async expectRestoredScreen(navigate) {
    await navigate();
    await expectScreen(this.page, this.screensByWorkId.get(await getWorkId(this.page)));
  }

  async listLostResults() {
    const states = await readStoredStates(this.page);
    return [...this.finishedResults]
      .filter(([, predicate]) => !states.some(predicate))
      .map(([description]) => description);
  }
}

const ACTIONS = {
  async editSample({ lab }) {
    await repeatLastLine(lab);
    await lab.waitForSample();
  },
  async openSample(session) {
    const { lab, drawInteger } = session;
    await lab.runLearner("alergia");
    await session.recordScreen();
    await lab.openFile(
      createFile(`sample-${drawInteger(1e6)}.txt`, generateStrings(60, 1 + drawInteger(1000))),
    );
  },
  async runGibbs(session) {
    const seed = 2 + session.drawInteger(1000);
    await session.lab.runLearner("gibbs", { ...QUICK_GIBBS_SETTINGS, seed });
    await session.addResult(
      `Gibbs with seed ${seed}`,
      ({ run, hasModel }) => hasModel && run.recipe.learner === "gibbs" && run.recipe.seed === seed,
    );
  },
  async runAlergia({ lab }) {
    await lab.runLearner("alergia");
  },
  async compareLearners(session) {
    await session.showView(["Compare", "Learners"]);
    if ((await session.page.locator(".learner-scores").count()) > 0) return;
    await compareLearners(session.lab);
    await session.addResult("a comparison", ({ fields }) =>
      fields.learnerComparison?.entries.every(({ result }) => result),
    );
  },
  async pasteSecondSample(session) {
    await session.showView(["Compare", "Two samples"]);
    const text = generateStrings(20, 1 + session.drawInteger(1000));
    await dispatchTransfer(session.page.locator("#view"), "paste", text);
    await waitForStoredState(session.page, ({ fields }) => fields.comparedSample?.content === text);
    session.finishedResults.set(
      `the second sample ${text}`,
      ({ fields }) => fields.comparedSample?.content === text,
    );
  },
  async switchView({ lab, drawInteger }) {
    const [tabName, viewName] = VIEWS[drawInteger(VIEWS.length)];
    const hasModel = (await lab.runBar.getAttribute("data-status")) !== "none";
    await selectView(lab, tabName, tabName === "Use" && !hasModel ? undefined : viewName);
  },
  reload: (session) => session.expectRestoredScreen(() => session.page.reload()),
  async goBack(session) {
    const canGoBack = await session.page.evaluate(() => navigation.canGoBack);
    if (canGoBack) await session.expectRestoredScreen(() => session.page.goBack());
  },
  async openBadFile({ page, screen }) {
    const workId = await getWorkId(page);
    await selectMainFile(page, createFile("broken.csv", UNCLOSED_QUOTE_CSV));
    await expect(page.getByRole("alert")).toContainText("broken.csv");
    await expectScreen(page, screen);
    expect(await getWorkId(page)).toBe(workId);
    await clickButton(page.getByRole("alert"), "Dismiss");
  },
};

/** Draws without replacement, so that every action occurs equally often. */
function drawActionNames(drawInteger) {
  let remainingNames = [];
  return Array.from({ length: SESSION_LENGTH }, () => {
    if (remainingNames.length === 0) remainingNames = Object.keys(ACTIONS);
    return remainingNames.splice(drawInteger(remainingNames.length), 1)[0];
  });
}

for (const seed of SEEDS) {
  test(`random session ${seed} loses no result, and each of its screens can be shared`, async ({
    lab,
    browser,
  }) => {
    test.setTimeout(SESSION_LENGTH * 20_000);
    const session = new Session(lab, seed);
    await lab.openPage();
    await session.recordScreen();
    let previousLink;
    for (const [index, name] of drawActionNames(session.drawInteger).entries()) {
      await test.step(`${index + 1}: ${name}`, async () => {
        await ACTIONS[name](session);
        await session.recordScreen();
        await expect.poll(() => session.listLostResults()).toEqual([]);
        const link = await lab.getShareLink();
        if (link === previousLink) return;
        previousLink = link;
        await withRecipient(browser, link, (recipient) => expectScreen(recipient.page, session.screen));
      });
    }
  });
}
