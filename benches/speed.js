// Times the hot paths of PFA Lab and of its peers in the same run.

import {
  createTrebaRunner,
  getTrebaBaumWelchFlags,
  getTrebaGibbsFlags,
  timeAalpy,
  timeFlexFringe,
} from "./peers.js";
import { listProblems, parseRecipe, readStrings, startTable, sum, writeTemporaryFile } from "./tools.js";

/** Load from other processes only adds time, so each program's minimum over this many repetitions is reported. */
const REPETITION_COUNT = 3;
const STEP_COLUMNS = ["Browser ms", "Native ms", "treba ms", "treba ÷ browser"];

/**
 * Returns the values of `STEP_COLUMNS`. The time per step comes from the difference between runs of the two
 * `stepCounts`, which excludes start-up. `runPeer` is undefined if the path of treba was not given.
 */
async function measureStepTimes({ browser, native }, stepCounts, runEngine, runPeer) {
  const runners = [
    (stepCount) => runEngine(browser, stepCount),
    (stepCount) => runEngine(native, stepCount),
    runPeer,
  ];
  const minSeconds = runners.map((runner) => (runner ? [Infinity, Infinity] : []));
  for (let repetition = 0; repetition < REPETITION_COUNT; repetition++) {
    for (const [runnerIndex, runner] of runners.entries()) {
      if (!runner) continue;
      for (const [index, stepCount] of stepCounts.entries()) {
        const { seconds } = await runner(stepCount);
        minSeconds[runnerIndex][index] = Math.min(seconds, minSeconds[runnerIndex][index]);
      }
    }
  }
  const [browserTime, nativeTime, peerTime] = minSeconds.map(
    ([shortRunSeconds, longRunSeconds]) =>
      (1000 * (longRunSeconds - shortRunSeconds)) / (stepCounts[1] - stepCounts[0]),
  );
  return [browserTime, nativeTime, peerTime, peerTime / browserTime];
}

/** treba scores the whole sample after sweeps 11 and 101, so the timed ranges exclude those sweeps. */
const SWEEP_RANGES = [
  [20, 100],
  [120, 520],
];

/** The cost of a sweep changes as the chain converges, so all programs are timed over the same sweeps. */
export async function benchmarkGibbs(options) {
  const printRow = startTable("A Gibbs sweep of one chain", "Problem", "States", "Sweeps", ...STEP_COLUMNS);
  for (const { number, train } of listProblems({ problems: "1", ...options })) {
    for (const stateCount of [64, 20]) {
      const settings = `gibbs states=${stateCount} beta=0.02 chains=1 init=random moves=pointwise held-out=none`;
      const runEngine = (engine, sweepCount) =>
        engine.learnModel(train, parseRecipe(`${settings} sweeps=${sweepCount}`), 1);
      const runTreba = options.treba && createTrebaRunner(options.treba, train);
      const runPeer = runTreba && ((sweepCount) => runTreba(...getTrebaGibbsFlags(stateCount, sweepCount)));
      for (const [start, end] of SWEEP_RANGES) {
        const times = await measureStepTimes(options, [start, end], runEngine, runPeer);
        printRow(number, stateCount, `${start + 1} to ${end}`, ...times);
      }
    }
  }
}

export async function benchmarkBaumWelch(options) {
  const title = "A Baum-Welch iteration: 20 states, iterations 3 to 12";
  const printRow = startTable(title, "Problem", "Threads", ...STEP_COLUMNS);
  const settings = "baum-welch states=20 restarts=1 held-out=none";
  for (const { number, train } of listProblems({ problems: "1", ...options })) {
    for (const threadCount of [1, 2]) {
      const runEngine = (engine, iterationCount) =>
        engine.learnModel(train, parseRecipe(`${settings} iterations=${iterationCount}`), threadCount);
      const runTreba = options.treba && createTrebaRunner(options.treba, train);
      const runPeer =
        runTreba &&
        ((iterationCount) => runTreba(...getTrebaBaumWelchFlags(20, iterationCount, threadCount)));
      printRow(number, threadCount, ...(await measureStepTimes(options, [2, 12], runEngine, runPeer)));
    }
  }
}

// t₀ is 0 because AALpy has no t₀, and because with t₀ > 0 treba's time is dominated by writing a dense table of
// the unmerged states.
const ALPHA = 0.05;
const ALERGIA_RECIPE = parseRecipe(
  `alergia alpha=${ALPHA} t0=0 blue=shortlex red=first rare=keep smoothing=none`,
);
const TREBA_ALERGIA_FLAGS = [
  "--train=merge",
  "--merge=alergia",
  "--recursive-merge",
  `--alpha=${ALPHA}`,
  "--t0=0",
];

/** Times complete runs. PFA Lab's times include reading the sample, and the second fit that gives the held-out score. */
export async function benchmarkMerging(options) {
  const { browser, native } = options;
  const columns = [
    "Bayes, browser s",
    "Bayes, native s",
    "Bayes, native MB",
    "FlexFringe s",
    "FlexFringe MB",
  ];
  const printRow = startTable(
    "State merging",
    "Problem",
    ...columns,
    "ALERGIA, browser s",
    "treba s",
    "AALpy s",
  );
  const bayesRecipe = parseRecipe("bayes-merge");
  const rows = [];
  // An untimed warm-up run.
  await browser.learnModel(listProblems(options)[0].train, bayesRecipe);
  for (const { number, train } of listProblems(options)) {
    const browserRun = await browser.learnModel(train, bayesRecipe);
    const nativeRun = await native.learnModel(train, bayesRecipe);
    const flexFringeRun = options.flexfringe && (await timeFlexFringe(options.flexfringe, train));
    const alergiaRuns = [
      await browser.learnModel(train, ALERGIA_RECIPE),
      options.treba && (await createTrebaRunner(options.treba, train)(...TREBA_ALERGIA_FLAGS)),
      options.aalpy && (await timeAalpy(options.aalpy, train, ALPHA)),
    ];
    rows.push([
      browserRun.seconds,
      nativeRun.seconds,
      nativeRun.megabytes,
      flexFringeRun?.seconds,
      flexFringeRun?.megabytes,
      ...alergiaRuns.map((run) => run?.seconds),
    ]);
    printRow(number, ...rows.at(-1));
  }
  printRow("Total", ...rows[0].map((_, columnIndex) => sum(rows.map((cells) => cells[columnIndex]))));
}

export async function benchmarkScoring(options) {
  const { browser, native } = options;
  const columns = ["Million symbols per second", "With reading, s", "treba s", "treba ÷ browser"];
  const printRow = startTable("Scoring the training strings in the browser", "Problem", "Model", ...columns);
  for (const { number, train, trueModel } of listProblems({ problems: "1,13,17,21", ...options })) {
    const symbolCount = sum(readStrings(train).map((string) => string.length));
    const learnModel = async (recipeText) =>
      (await native.learnModel(train, parseRecipe(recipeText))).modelPath;
    const modelFactories = {
      deterministic: () => learnModel("bayes-merge"),
      "dense, 32 states": () => learnModel("baum-welch states=32 restarts=1 iterations=3 smoothing=none"),
      "true model, sparse": () => trueModel,
    };
    for (const [name, createModel] of Object.entries(modelFactories)) {
      const modelPath = await createModel();
      // An untimed warm-up run.
      await browser.timeScoring(modelPath, train);
      const { readingSeconds, scoringSeconds } = await browser.timeScoring(modelPath, train);
      const totalSeconds = readingSeconds + scoringSeconds;
      let trebaSeconds = Number.NaN;
      if (options.treba && name !== "deterministic") {
        const exportPath = writeTemporaryFile(
          "model.fsm",
          await native.captureOutput("export", modelPath, "--to", "treba"),
        );
        trebaSeconds = (
          await createTrebaRunner(options.treba, train)("--likelihood=f", `--file=${exportPath}`)
        ).seconds;
      }
      printRow(
        number,
        name,
        symbolCount / scoringSeconds / 1e6,
        totalSeconds,
        trebaSeconds,
        trebaSeconds / totalSeconds,
      );
    }
  }
}
