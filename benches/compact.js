// The held-out fit of `compact` at several sizes, and its time beside that of quick `auto`.

import { basename, resolve } from "node:path";
import { exitWithError } from "../scripts/shell.js";
import { NativeEngine } from "./engines.js";
import { splitSample } from "./real-data.js";
import { parseRecipe, startTable } from "./tools.js";

const SIZES = [8, 12, 16, 24];

export async function benchmarkCompact({ samples, baseline, native, engines }) {
  if (!samples) exitWithError("The suite compact requires --samples.");
  const splits = [];
  const recipeTexts = [
    ...SIZES.map((size) => `compact states=${size}`),
    "ngram order=2",
    "bayes-merge",
    "auto",
  ];
  const fitColumns = [...SIZES.map((size) => `${size} states`), "Bigram", "bayes-merge", "auto"];
  const printFitRow = startTable("Bits per held-out symbol", "Sample", ...fitColumns);
  for (const samplePath of samples.split(",").map((path) => resolve(path))) {
    const split = await splitSample(native, samplePath);
    const cells = [];
    for (const recipeText of recipeTexts)
      cells.push((await split.evaluateRecipe(recipeText)).bits.toFixed(3));
    printFitRow(basename(samplePath), ...cells);
    splits.push({ name: basename(samplePath), trainingPath: split.trainingPath });
  }

  const timedEngines = engines.map((engine) => ({ name: engine.name, engine, autoEngine: engine }));
  if (baseline) {
    const autoEngine = Object.assign(new NativeEngine(), { executablePath: resolve(baseline) });
    timedEngines.push({ name: "native, auto of --baseline", engine: native, autoEngine });
  }
  const printTimeRow = startTable(
    "Seconds for all sizes",
    "Sample",
    "Engine",
    "compact",
    "Quick auto",
    "Ratio",
  );
  for (const { name: sampleName, trainingPath } of splits) {
    for (const { name, engine, autoEngine } of timedEngines) {
      const { seconds } = await engine.learnModel(trainingPath, parseRecipe("compact"));
      const { seconds: autoSeconds } = await autoEngine.learnModel(trainingPath, parseRecipe("auto"));
      printTimeRow(sampleName, name, seconds, autoSeconds, seconds / autoSeconds);
    }
  }
}
