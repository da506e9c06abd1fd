// Measures anomaly detection: on a labelled log at its real base rate, and on synthetic changes to normal strings.

import { basename, resolve } from "node:path";
import { exitWithError } from "../scripts/shell.js";
import { readTokenizedStrings } from "./real-data.js";
import {
  computeFlaggedFraction,
  createRandom,
  formatPercent,
  learnModel,
  scoreSample,
  shuffleItems,
  writeStrings,
} from "./statistics-tools.js";
import { mean, parseRecipe, startTable } from "./tools.js";

const FALSE_ALARM_RATES = [0.01, 0.001];
/** In the whole HDFS test set, 16,838 of 570,204 traces are anomalous. */
const HDFS_BASE_RATE = 16_838 / 570_204;
const TEST_FRACTION = 0.2;
const MAX_TEST_STRINGS = 1000;
const TRIAL_COUNT = 3;

const pickIndex = (length, random) => Math.floor(random() * length);

/** Each function returns a changed copy of a string. A copy that equals the original is not used. */
const MUTATIONS = {
  Swapped: (string, random) => {
    const indices = [...string.keys()].filter((index) => index > 0 && string[index] !== string[index - 1]);
    const index = indices[pickIndex(indices.length, random)];
    return index === undefined ? string : string.toSpliced(index - 1, 2, string[index], string[index - 1]);
  },
  Shuffled: shuffleItems,
  Deleted: (string, random) => string.toSpliced(pickIndex(string.length, random), 1),
  Repeated: (string, random) => {
    const index = pickIndex(string.length, random);
    return string.toSpliced(index, 0, ...string.slice(index, index + 1));
  },
  "New symbol": (string, random) => string.toSpliced(pickIndex(string.length + 1, random), 0, "new"),
  Truncated: (string, random) => string.slice(0, 1 + pickIndex(string.length - 1, random)),
};

/** Lists this build, and the build `baseline` if it is given. */
function listBuilds({ native, baseline }) {
  return [["This build", native.executablePath], ...(baseline ? [["Baseline", resolve(baseline)]] : [])];
}

/** Trains on the first of `samples` without labels, and reports on the second, in which label 0 means normal. */
export function benchmarkLabelledLog(options) {
  const [trainingPath, labelledPath] = options.samples?.split(",").map((path) => resolve(path)) ?? [];
  if (!labelledPath) exitWithError("The suite hdfs requires --samples NORMAL,LABELLED.");
  const columns = ["Build", "Requested rate", "False alarms", "Recall", "Precision", "F1"];
  const printRow = startTable(
    `Precision and F1 at a base rate of ${formatPercent(HDFS_BASE_RATE, 2)}`,
    ...columns,
  );
  for (const [name, executablePath] of listBuilds(options)) {
    const { modelPath } = learnModel(executablePath, trainingPath, parseRecipe(options.learners ?? "auto"));
    for (const rate of FALSE_ALARM_RATES) {
      const { rows } = scoreSample(executablePath, modelPath, labelledPath, "--false-alarms", rate);
      const { normal, anomalous } = Object.groupBy(rows, (row) =>
        row.label === "0" ? "normal" : "anomalous",
      );
      const [falseAlarmRate, recall] = [normal, anomalous].map(computeFlaggedFraction);
      const precision =
        (HDFS_BASE_RATE * recall) / (HDFS_BASE_RATE * recall + (1 - HDFS_BASE_RATE) * falseAlarmRate);
      const scores = [recall, precision, (2 * precision * recall) / (precision + recall)];
      printRow(
        name,
        formatPercent(rate),
        formatPercent(falseAlarmRate),
        ...scores.map((score) => score.toFixed(3)),
      );
    }
  }
}

/** Trains on most strings of each of `samples`, and reports how many of the others are flagged after each change. */
export async function benchmarkMutations(options) {
  if (!options.samples) exitWithError("The suite mutations requires --samples.");
  const changes = { Unchanged: (string) => string, ...MUTATIONS };
  const printRow = startTable(
    "Flagged strings",
    "Sample",
    "Build",
    "Requested rate",
    ...Object.keys(changes),
  );
  for (const samplePath of options.samples.split(",")) {
    const strings = await readTokenizedStrings(options.native, resolve(samplePath));
    const testCount = Math.min(MAX_TEST_STRINGS, Math.floor(TEST_FRACTION * strings.length));
    for (const [name, executablePath] of listBuilds(options)) {
      const trials = Array.from({ length: TRIAL_COUNT }, (_, seed) => {
        const random = createRandom(seed);
        const shuffledStrings = shuffleItems(strings, random);
        const trainingPath = writeStrings("training.json", shuffledStrings.slice(testCount));
        const { modelPath } = learnModel(
          executablePath,
          trainingPath,
          parseRecipe(options.learners ?? "auto"),
        );
        const groups = Object.values(changes).map((change) =>
          shuffledStrings.slice(0, testCount).flatMap((string) => {
            const changedString = change(string, random);
            return change === changes.Unchanged || changedString.join("\n") !== string.join("\n")
              ? [changedString]
              : [];
          }),
        );
        const testPath = writeStrings("changed.json", groups.flat());
        return FALSE_ALARM_RATES.map((rate) => {
          const { rows } = scoreSample(executablePath, modelPath, testPath, "--false-alarms", rate);
          return groups.map((group) => computeFlaggedFraction(rows.splice(0, group.length)));
        });
      });
      FALSE_ALARM_RATES.forEach((rate, rateIndex) => {
        const fractions = Object.keys(changes).map((_, index) =>
          mean(trials.map((trial) => trial[rateIndex][index])),
        );
        printRow(
          basename(samplePath),
          name,
          formatPercent(rate),
          ...fractions.map((fraction) => formatPercent(fraction)),
        );
      });
    }
  }
}
