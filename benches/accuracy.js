// Each learner's PAutomaC score and time on each problem, as in the paper's Figure 4.

import { readFileSync } from "node:fs";
import { geometricMean, listProblems, mean, parseRecipe, startTable } from "./tools.js";

const DEFAULT_LEARNERS = "auto,gibbs,bayes-merge,alergia,mdi,evgram,cvgram,ngram";

export async function benchmarkAccuracy(options) {
  const { engines, native } = options;
  const timeColumns = engines.map(({ name }) => `${name} s`);
  for (const learner of (options.learners ?? DEFAULT_LEARNERS).split(",")) {
    const printRow = startTable(
      learner,
      "Problem",
      "Gap",
      "Excess %",
      ...timeColumns,
      "Native MB",
      "File kB",
    );
    const results = [];
    for (const problem of listProblems(options)) {
      const runs = [];
      for (const engine of engines) runs.push(await engine.learnModel(problem.train, parseRecipe(learner)));
      const files = runs.map(({ modelPath }) => readFileSync(modelPath));
      if (files.some((file) => !file.equals(files[0])))
        throw new Error(
          `The browser and native builds learned different models on problem ${problem.number}.`,
        );
      const { gap, excess } = await native.evaluateModel(runs[0].modelPath, problem);
      const seconds = runs.map((run) => run.seconds);
      printRow(problem.number, gap, excess, ...seconds, runs.at(-1).megabytes, files[0].length / 1000);
      results.push({ gap, excess, seconds });
    }
    const seconds = engines.map((_, engineIndex) =>
      mean(results.map((result) => result.seconds[engineIndex])),
    );
    const [gaps, excesses] = [results.map(({ gap }) => gap), results.map(({ excess }) => excess)];
    printRow("Mean (geometric for the gap)", geometricMean(gaps), mean(excesses), ...seconds, "", "");
  }
}
