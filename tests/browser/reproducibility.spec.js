import puppeteer from "puppeteer-core";
import { findFirefox } from "../../scripts/shell.js";
import { expect, test } from "./fixture.js";
import { formatFlags, generateStrings, runPfalab } from "./native.js";
import { skipWithoutWebKit, startWebKit } from "./webkit.js";

const SAMPLE = generateStrings(120);
/** Settings that shorten runs or that a learner requires. Each learner receives only those that it declares. */
const SETTINGS = { sweeps: 60, "burn-in": 20, iterations: 10, chains: 3, states: 4 };

/** Runs in the page, and returns the model file of each recipe, keyed by learner. */
async function learnAllModels({ sample, recipes, workers }) {
  const { core, learnModel } = globalThis.pfalab;
  const handle = await core.readSample(new Blob([sample]), {});
  const files = {};
  for (const recipe of recipes) {
    const { model } = await learnModel(handle, recipe, { workers });
    files[recipe.learner] = new TextDecoder().decode(await model.file()).trim();
  }
  return files;
}

let recipes;
let expectedFiles;

test.beforeAll(async ({ browser }, { project }) => {
  const page = await browser.newPage();
  await page.goto(project.use.baseURL);
  const learners = await page.evaluate(() => globalThis.pfalab.core.listLearners());
  await page.close();
  recipes = learners.map(({ name, settings }) => {
    const declaredSettings = settings.filter((setting) => setting.name in SETTINGS);
    return {
      learner: name,
      seed: 7,
      settings: Object.fromEntries(declaredSettings.map(({ name }) => [name, String(SETTINGS[name])])),
    };
  });
  const learnNatively = ({ learner, settings }) =>
    runPfalab(
      ["learn", "-", "--learner", learner, "--seed", "7", ...formatFlags(settings), "-o", "-"],
      SAMPLE,
    );
  expectedFiles = Object.fromEntries(recipes.map((recipe) => [recipe.learner, learnNatively(recipe)]));
});

function expectNativeFiles(files) {
  expect(recipes.length).toBeGreaterThan(2);
  expect(Object.keys(expectedFiles).filter((learner) => files[learner] !== expectedFiles[learner])).toEqual(
    [],
  );
}

for (const workers of [1, 3]) {
  test(`every learner writes the same model file in Chromium as on the command line, with ${workers} worker(s)`, async ({
    lab,
    page,
  }) => {
    await lab.openPage();
    expectNativeFiles(await page.evaluate(learnAllModels, { sample: SAMPLE, recipes, workers }));
  });
}

test("Firefox draws the start page, and every learner writes the same model file as on the command line", async ({
  baseURL,
}) => {
  test.skip(!findFirefox() && !process.env.CI, "Firefox is not installed");
  const firefox = await puppeteer.launch({ browser: "firefox", executablePath: findFirefox() });
  try {
    const page = await firefox.newPage();
    await page.goto(baseURL);
    await page.waitForSelector("#app:not([data-prerendered]) [data-state]");
    expectNativeFiles(await page.evaluate(learnAllModels, { sample: SAMPLE, recipes, workers: 2 }));
  } finally {
    await firefox.close();
  }
});

test("every learner writes the same model file in WebKit as on the command line", async ({ baseURL }) => {
  skipWithoutWebKit();
  await using webkit = await startWebKit();
  await webkit.openPage(baseURL);
  expectNativeFiles(await webkit.evaluate(learnAllModels, { sample: SAMPLE, recipes, workers: 2 }));
});
