// Accuracy against time, compared with treba's Gibbs sampler and Baum-Welch, and with FlexFringe.

import { readFileSync, writeFileSync } from "node:fs";
import { createTrebaRunner, getTrebaBaumWelchFlags, getTrebaGibbsFlags, timeFlexFringe } from "./peers.js";
import { renderPlot } from "./plot.js";
import { listProblems, parseRecipe, startTable } from "./tools.js";

/** These problems contain no empty string. treba's sampler assigns a random first state to an empty string. */
const DEFAULT_PROBLEMS = "3,7,15";
const RECIPES = [
  ["Bayesian merging", parseRecipe("bayes-merge")],
  ...[2, 4, 8].map((roundCount) => [
    `auto, ${roundCount} rounds`,
    { ...parseRecipe("auto"), stop_after: roundCount },
  ]),
  ["auto, quick", parseRecipe("auto")],
  ["auto, thorough", parseRecipe("auto effort=thorough")],
];
/**
 * Step counts are multiples of `stepMultiple`, because treba's sampler discards its accumulated counts just after
 * sweeps 10 and 100 and after every 1,000th sweep.
 */
const TREBA_ALGORITHMS = [
  { name: "treba Gibbs", stepMultiple: 100, getFlags: (stepCount) => getTrebaGibbsFlags(64, stepCount) },
  {
    name: "treba Baum-Welch",
    stepMultiple: 10,
    getFlags: (stepCount) => getTrebaBaumWelchFlags(20, stepCount, 1),
  },
];
const TREBA_TARGET_SECONDS = 60;

function readPublishedScore(baselinesPath, problemNumber) {
  const [header, ...rows] = readFileSync(baselinesPath, "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split("\t"));
  const problemRow = rows.find((row) => row[header.indexOf("problem")] === problemNumber);
  return Number(problemRow[header.indexOf("flexfringe_alergia_score")]);
}

export async function benchmarkAccuracyAgainstTime(options) {
  const { browser, native } = options;
  const printRow = startTable("Accuracy against time", "Problem", "Program", "Seconds", "Gap");
  const panels = [];
  for (const problem of listProblems({ problems: DEFAULT_PROBLEMS, ...options })) {
    const series = new Map();
    const recordPoint = (name, label, seconds, gap) => {
      series.set(name, [...(series.get(name) ?? []), [seconds, gap]]);
      printRow(problem.number, label, seconds, gap);
    };
    let floor;
    // An untimed warm-up run.
    await browser.learnModel(problem.train, RECIPES[0][1]);
    for (const [label, recipe] of RECIPES) {
      const { seconds, modelPath } = await browser.learnModel(problem.train, recipe);
      const evaluation = await native.evaluateModel(modelPath, problem);
      recordPoint("PFA Lab, in Chromium", label, seconds, evaluation.gap);
      floor = evaluation.floor;
    }
    const runTreba = options.treba && createTrebaRunner(options.treba, problem.train);
    const measureAlgorithm = async ({ name, stepMultiple, getFlags }) => {
      // Start-up time distorts estimates from short runs, so the step count grows until a run takes the target time.
      for (let stepCount = stepMultiple, seconds = 0; seconds < 0.9 * TREBA_TARGET_SECONDS;) {
        const run = await runTreba(...getFlags(stepCount));
        seconds = run.seconds;
        const { gap } = await native.evaluateModel(run.outputPath, problem);
        recordPoint(name, `${name}, ${stepCount} steps`, seconds, gap);
        const growthFactor = Math.min(8, (1.1 * TREBA_TARGET_SECONDS) / seconds);
        stepCount = stepMultiple * Math.ceil((stepCount / stepMultiple) * growthFactor);
      }
    };
    // The two algorithms run concurrently, on one core each.
    if (runTreba) await Promise.all(TREBA_ALGORITHMS.map(measureAlgorithm));
    if (options.flexfringe && options.baselines) {
      const name = "FlexFringe (published score)";
      const { seconds } = await timeFlexFringe(options.flexfringe, problem.train);
      recordPoint(name, name, seconds, readPublishedScore(options.baselines, problem.number) - floor);
    }
    panels.push({ title: `Problem ${problem.number}`, series });
  }
  if (options.plot) writeFileSync(options.plot, renderPlot(panels));
}
