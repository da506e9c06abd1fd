// Compares `auto` with the best Kneser-Ney order on real samples, with every tenth string held out.

import { basename, resolve } from "node:path";
import { exitWithError } from "../scripts/shell.js";
import { mean, parseRecipe, startTable, sum, writeTemporaryFile } from "./tools.js";

const NGRAM_ORDERS = [2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 32];

export async function benchmarkRealData({ samples, learners, native }) {
  if (!samples) exitWithError("The suite real requires --samples.");
  const columns = ["Sample", "auto", "Kneser-Ney", "Best order", "Fewer bits %", "Native s"];
  const printRow = startTable("Bits per held-out symbol", ...columns);
  const gains = [];
  for (const samplePath of samples.split(",").map((path) => resolve(path))) {
    const { evaluateRecipe } = await splitSample(native, samplePath);
    const ngramBits = [];
    for (const order of NGRAM_ORDERS) ngramBits.push((await evaluateRecipe(`ngram order=${order}`)).bits);
    const [bestBits, auto] = [Math.min(...ngramBits), await evaluateRecipe(learners ?? "auto")];
    const bestOrder = NGRAM_ORDERS[ngramBits.indexOf(bestBits)];
    gains.push(100 * (1 - auto.bits / bestBits));
    printRow(
      basename(samplePath),
      auto.bits.toFixed(4),
      bestBits.toFixed(4),
      bestOrder,
      gains.at(-1),
      auto.seconds,
    );
  }
  printRow("Mean", "", "", "", mean(gains), "");
}

/** Holds out every tenth string. `evaluateRecipe` learns from the others, and returns the held-out bits per symbol. */
export async function splitSample(native, samplePath) {
  const strings = await readTokenizedStrings(native, samplePath);
  const writeSplit = (name, isHeldOut) => {
    const rows = strings.filter((_, index) => (index % 10 === 9) === isHeldOut);
    return { rows, path: writeTemporaryFile(name, JSON.stringify(rows)) };
  };
  const [training, heldOut] = [
    writeSplit(`${basename(samplePath)}.training.json`, false),
    writeSplit(`${basename(samplePath)}.held-out.json`, true),
  ];
  const evaluateRecipe = async (recipeText) => {
    const { modelPath, seconds } = await native.learnModel(training.path, parseRecipe(recipeText));
    const scoredRows = await native.captureRows("score", modelPath, heldOut.path);
    const bits = -sum(scoredRows.map((row) => Number(row.log2_probability)));
    return { seconds, bits: bits / sum(heldOut.rows.map((string) => string.length + 1)) };
  };
  return { trainingPath: training.path, evaluateRecipe };
}

/**
 * Returns a sample's strings in file order, each as an array of symbols. `pfalab score` lists the strings of a sample
 * in any format, and each one is then tokenized by longest match against the alphabet.
 */
export async function readTokenizedStrings(native, samplePath) {
  const { modelPath } = await native.learnModel(samplePath, parseRecipe("ngram order=1"));
  const { alphabet } = JSON.parse(await native.captureOutput("info", samplePath, "--json"));
  const escapedNames = alphabet.sort((first, second) => second.length - first.length).map(RegExp.escape);
  const symbolPattern = new RegExp(escapedNames.join("|"), "g");
  const scoredRows = await native.captureRows("score", modelPath, samplePath);
  return scoredRows.map(({ string }) => string.match(symbolPattern) ?? []);
}
