// Findings, cases, outcomes, intervals, groups, checks and filters in the page, and the same answers in the npm API.

import { readFile } from "node:fs/promises";
import { runCommand } from "../../scripts/shell.js";
import { expect, test } from "./fixture.js";

/** 60 old cases, of which 45 pay, and 40 young cases, of which 10 pay. Each has two or three lab events. */
const LOG = `id,sequence,Age\n${Array.from({ length: 100 }, (_, index) => {
  const isPaid = index < 60 ? index < 45 : index < 70;
  return `secret${index},in lab lab${index % 2 ? " lab" : ""} ${isPaid ? "pay done" : "leave"},${index < 60 ? 80 : 30 + (index % 3)}`;
}).join("\n")}\n`;

async function openLog({ lab, page }) {
  await lab.openPage();
  await lab.selectLearner("bayes-merge");
  await lab.triggerRun(() => lab.pasteSample(LOG));
  await page.getByRole("button", { name: "Filter…" }).click();
  await page.getByRole("checkbox", { name: "lab", exact: true }).uncheck();
  await expect(page.getByRole("dialog")).toContainText("with 1 symbol hidden");
  await lab.triggerRun(() => page.getByRole("button", { name: "Apply" }).click());
  await lab.selectTab("Explore");
  return page.getByRole("region", { name: "About the automaton" });
}

test("findings lead to the intervals, outcomes and cases of a state", async ({ lab, page }) => {
  const panel = await openLog({ lab, page });
  const route = panel.getByRole("button", { name: /in → pay → done/ });
  await expect(route).toContainText("55%");
  await route.hover();
  await expect(page.locator(".explore-figure .highlighted .edge-line")).toHaveCount(3);

  await panel.getByRole("region", { name: "Branch points" }).getByRole("button").click();
  await expect(panel.getByRole("row", { name: /^pay 55/ })).toContainText("0.45–0.65");
  await expect(panel.getByRole("region", { name: "Outcomes" })).toContainText("exact");
  await panel.getByRole("button", { name: "leave", exact: true }).click();
  await panel.getByRole("radio", { name: "Strings" }).check();
  await expect(panel).toContainText("45 of 100 strings (45%) pass through this edge");
  await panel.getByRole("searchbox").fill("secret99");
  await panel.getByRole("button", { name: /^secret99/ }).click();
  const download = page.waitForEvent("download");
  await panel.getByRole("button", { name: /Save these/ }).click();
  expect(await readFile(await (await download).path(), "utf8")).toMatch(
    /\nsecret99,100,in leave,1,\d+ \d+ \d+,30\n$/,
  );
  await lab.expectAccessible();

  await page.reload();
  await expect(panel.getByRole("region", { name: "Selected string" })).toContainText("in leave");
  await expect(page.locator(".explore-figure .highlighted .edge-line")).toHaveCount(2);
});

test("groups colour the edges that differ, and checks compare simulations", async ({ lab, page }) => {
  const panel = await openLog({ lab, page });
  await panel.getByRole("radio", { name: "Groups" }).check();
  await panel.getByRole("combobox", { name: "Split by" }).selectOption("Age");
  await expect(panel).toContainText("Age ≥ 80 (60 strings) against Age < 80 (40)");
  await expect(panel).toContainText("The samples differ");
  await expect(panel.getByRole("button", { name: /^pay from/ })).toContainText("75% against 25%, p < 0.001");
  await expect(panel).toContainText("More probable if Age ≥ 80");
  await lab.expectAccessible();

  await panel.getByRole("radio", { name: "Checks" }).check();
  await expect(panel).not.toContainText("More probable if");
  await panel.getByRole("button", { name: "Show all plots…" }).click();
  await expect(page.getByRole("dialog").getByRole("figure")).toHaveCount(4);
  await lab.expectAccessible();
});

test("a link keeps the recoding for prefixes and second samples, and contains no id", async ({
  lab,
  page,
}) => {
  await openLog({ lab, page });
  await lab.openPage(await lab.getShareLink());
  await expect(page.locator(".sidebar")).toContainText("already filtered and recoded");
  await expect(lab.editor).not.toHaveValue(/secret|lab/);
  await lab.selectTab("Use");
  await page.getByRole("textbox", { name: "Prefix" }).fill("in lab");
  const outcomes = page.getByRole("region", { name: "Outcomes after the prefix" });
  await expect(outcomes.getByRole("row", { name: /^done/ })).toContainText(/5[45]%/);

  await page.getByRole("radio", { name: "Predict for many" }).check();
  await page.getByRole("textbox", { name: "Prefixes to continue" }).fill("in lab lab\nin lab pay");
  await page.getByRole("button", { name: "Use these strings" }).click();
  await expect(page.getByRole("row", { name: /^2 in pay/ })).toContainText(/done\s9\d/);
});

test("the npm API gives the same answers", async () => {
  runCommand("npx", "tsc", "-p", "api");
  const { learn } = await import("pfalab");
  const options = {
    learner: "bayes-merge",
    settings: { smoothing: "none" },
    reading: { recode: { hide: ["lab"] } },
  };
  const model = await learn(LOG, options);
  expect(model.findings(LOG).routes[0]).toMatchObject({ symbols: ["in", "pay", "done"], count: 55 });
  expect(model.outcomes("in lab")).toMatchObject({
    expected_steps: expect.closeTo(1.55, 9),
    estimate: undefined,
  });
  expect(model.predictBatch([["in", "lab"]], { top: 1 })).toEqual([
    [{ kind: "symbol", name: "pay", probability: 0.55 }],
  ]);
  const { source, target, low } = model.arcs().arcs.find(({ symbol }) => symbol === "leave");
  expect([model.stateNames()[source], low]).toEqual([
    expect.stringMatching(/\bin$/),
    expect.closeTo(0.356, 3),
  ]);
  const { strings, cases } = await model.cases(new Blob([LOG]), { edge: [source, target], limit: 1 });
  expect([strings, cases.map(({ id }) => id)]).toEqual([45, ["secret45"]]);
  const groups = model.groups(LOG, { by: "Age>=75", figure: "svg" });
  expect([groups.sizes, groups.edges[0].is_significant, groups.test.p_value]).toEqual([
    [60, 40],
    true,
    0.001,
  ]);
  expect(groups.figure).toContain("More probable if Age");
  expect(model.check(LOG).conclusions[0]).toContain("matches the sample");
  expect(() => model.cases(LOG, { state: 1, stop: 1 })).toThrow(TypeError);
  expect(() => model.outcomes("", { state: 99 })).toThrow(expect.objectContaining({ code: "invalid-state" }));
});
