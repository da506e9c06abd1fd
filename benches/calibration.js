// Measures whether false-alarm rates, held-out fits and p-values hold on fresh strings from the same source.

import { basename, resolve } from "node:path";
import { readTokenizedStrings } from "./real-data.js";
import {
  computeFlaggedFraction,
  createRandom,
  formatPercent,
  learnModel,
  runCommand,
  scoreSample,
  shuffleItems,
  writeStrings,
} from "./statistics-tools.js";
import { mean, parseRecipe, startTable, sum } from "./tools.js";

/** One or two learners of each family. The hidden-state learners are smaller than their defaults, to save time. */
const DEFAULT_LEARNERS =
  "auto,bayes-merge,alergia,ngram,evgram,gibbs states=10 sweeps=100 chains=2,baum-welch states=8 iterations=30 restarts=2";
const TARGETS = ["reber", "random-pdfa", "random-hmm"];
const POOL_SIZE = 30_000;
/** The fresh strings of a trial have about this many symbols, or are all that its source has left. */
const FRESH_SYMBOL_COUNT = 15_000;
const MIN_FRESH_STRINGS = 100;
/** The number of training strings, and the number of trials for each source. */
const SAMPLE_SIZES = [
  [5, 6],
  [20, 12],
  [100, 3],
  [1000, 1],
  [10_000, 1],
];
const TEST_LEVEL = 0.05;
const TEST_TRIAL_COUNT = 100;

/** Generates a string over ACGT in which each symbol repeats the previous one with `repeatProbability`. */
function generateSequence(length, repeatProbability, random) {
  let symbol = "A";
  return Array.from({ length }, () => {
    if (random() >= repeatProbability) symbol = "ACGT"[Math.floor(4 * random())];
    return symbol;
  });
}

async function loadSources(native, samples) {
  const sources = TARGETS.map((name) => {
    const { stdout } = runCommand(native.executablePath, "target", name, "--strings", POOL_SIZE);
    const strings = stdout
      .trimEnd()
      .split("\n")
      .map((line) => (line === "λ" ? [] : [...line]));
    return { name, strings };
  });
  for (const path of samples?.split(",") ?? []) {
    sources.push({ name: basename(path), strings: await readTokenizedStrings(native, resolve(path)) });
  }
  return sources;
}

/** Returns a function that draws disjoint training and fresh strings from `source`. */
function createDraw({ strings }, trainingCount) {
  const freshCount = Math.ceil(
    (FRESH_SYMBOL_COUNT * strings.length) / sum(strings.map((string) => string.length + 1)),
  );
  return (random) => {
    const shuffledStrings = shuffleItems(strings, random);
    return [
      shuffledStrings.slice(0, trainingCount),
      shuffledStrings.slice(trainingCount).slice(0, Math.max(freshCount, MIN_FRESH_STRINGS)),
    ];
  };
}

/** Each scenario has one `draw` for each source, and the read options that apply to both of its samples. */
function listScenarios(sources) {
  const listDraws = (count) =>
    sources
      .filter(({ strings }) => strings.length >= count + MIN_FRESH_STRINGS)
      .map((source) => createDraw(source, count));
  const drawSequences = (trainingCount, freshCount, length) =>
    [0, 0.6].map(
      (repeatProbability) => (random) =>
        [trainingCount, freshCount].map((count) =>
          Array.from({ length: count }, () => generateSequence(length, repeatProbability, random)),
        ),
    );
  const windowFlags = ["--window", 20, "--stride", 1];
  return [
    ...SAMPLE_SIZES.map(([count, trialCount]) => ({
      name: `${count.toLocaleString("en")} strings`,
      draws: listDraws(count),
      trialCount,
    })),
    { name: "One string of 20,000 symbols", draws: drawSequences(1, 10, 20_000), trialCount: 1 },
    { name: "Two strings of 500 symbols", draws: drawSequences(2, 100, 500), trialCount: 2 },
    {
      name: "Windows of one string",
      draws: drawSequences(1, 2, 2000),
      trialCount: 2,
      readFlags: windowFlags,
    },
    {
      name: "Windows of 40 strings",
      draws: drawSequences(40, 100, 60),
      trialCount: 1,
      readFlags: windowFlags,
    },
  ];
}

/** Returns the mean false-alarm rate, and the relative error of the mean held-out bits, averaged over the sources. */
function measureScenario(executablePath, { draws, trialCount, readFlags = [] }, recipe) {
  const results = draws.map((draw, sourceIndex) => {
    const trials = Array.from({ length: trialCount }, (_, trialIndex) => {
      const [training, fresh] = draw(createRandom(1000 * sourceIndex + trialIndex));
      const trainingPath = writeStrings("training.json", training);
      const { modelPath, heldOutBits } = learnModel(executablePath, trainingPath, recipe, readFlags);
      const { rows, bits } = scoreSample(
        executablePath,
        modelPath,
        writeStrings("fresh.json", fresh),
        ...readFlags,
      );
      return { falseAlarmRate: computeFlaggedFraction(rows), heldOutBits, bits };
    });
    const computeMean = (key) => mean(trials.map((trial) => trial[key]));
    return {
      falseAlarmRate: computeMean("falseAlarmRate"),
      bitsError: computeMean("heldOutBits") / computeMean("bits") - 1,
    };
  });
  return ["falseAlarmRate", "bitsError"].map((key) => mean(results.map((result) => result[key])));
}

function benchmarkTwoSampleTest(executablePath, sources) {
  const printRow = startTable(
    `Two samples of one source: rejections at the ${formatPercent(TEST_LEVEL, 0)} level`,
    "Samples",
    "Rejected",
  );
  const drawStrings = (count) => (random, trialIndex) => {
    const shuffledStrings = shuffleItems(sources[trialIndex % sources.length].strings, random);
    return [shuffledStrings.slice(0, count), shuffledStrings.slice(count, 2 * count)];
  };
  const drawSequences = (count, length) => (random, trialIndex) =>
    [0, 1].map(() =>
      Array.from({ length: count }, () => generateSequence(length, 0.6 * (trialIndex % 2), random)),
    );
  for (const [name, draw, ...readFlags] of [
    ["5 strings each", drawStrings(5)],
    ["100 strings each", drawStrings(100)],
    ["Overlapping windows of one string each", drawSequences(1, 1000), "--window", 20, "--stride", 1],
    ["Overlapping windows of 10 strings each", drawSequences(10, 100), "--window", 20, "--stride", 1],
    ["Adjacent windows of one string each", drawSequences(1, 2000), "--window", 20],
  ]) {
    const rejections = Array.from({ length: TEST_TRIAL_COUNT }, (_, trialIndex) => {
      const paths = draw(createRandom(trialIndex), trialIndex).map((strings, index) =>
        writeStrings(`sample-${index}.json`, strings),
      );
      const { stdout } = runCommand(
        executablePath,
        "compare",
        ...paths,
        "--permutations",
        99,
        "--seed",
        trialIndex,
        "--json",
        ...readFlags,
      );
      return Number(JSON.parse(stdout).p_value <= TEST_LEVEL);
    });
    printRow(name, `${sum(rejections)} of ${TEST_TRIAL_COUNT}`);
  }
}

export async function benchmarkCalibration({ samples, learners, scenarios, native }) {
  const sources = await loadSources(native, samples);
  const recipes = (learners ?? DEFAULT_LEARNERS).split(",").map(parseRecipe);
  const title = "False alarms on fresh strings at a requested 1%, and the error of the held-out bits";
  const printRow = startTable(title, "Training sample", ...recipes.map(({ learner }) => `\`${learner}\``));
  const isSelected = (name) => new RegExp(scenarios ?? "").test(name);
  for (const scenario of listScenarios(sources).filter(({ name }) => isSelected(name))) {
    const cells = recipes.map((recipe) => {
      const [falseAlarmRate, bitsError] = measureScenario(native.executablePath, scenario, recipe);
      return `${formatPercent(falseAlarmRate)}, ${bitsError < 0 ? "−" : "+"}${formatPercent(Math.abs(bitsError))}`;
    });
    printRow(scenario.name, ...cells);
  }
  if (isSelected("Two samples")) benchmarkTwoSampleTest(native.executablePath, sources);
}
