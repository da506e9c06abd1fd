// Measures time and memory on synthetic samples of 100 to 1,000,000 strings, and on extreme sample shapes.

import { parseRecipe, startTable, writeTemporaryFile } from "./tools.js";

const DEFAULT_LEARNERS = "bayes-merge,alergia,dsai,mdi,evgram,ngram,auto";

/** Generates lines of tokens from an automaton with 16 states, each with its own skewed symbol distribution. */
function generateSample(stringCount, symbolCount, meanLength, isLengthFixed = false) {
  let randomState = 1;
  const drawInteger = (outcomeCount) => {
    randomState = (randomState * 48271) % 2147483647;
    return randomState % outcomeCount;
  };
  const symbolsPerState = Math.ceil(symbolCount / 4) + 1;
  const shouldContinue = (length) =>
    isLengthFixed ? length < meanLength : length === 0 || drawInteger(meanLength) > 0;
  const generateString = () => {
    const tokens = [];
    for (let state = 0; shouldContinue(tokens.length);) {
      const symbol =
        (state * 331 + Math.min(drawInteger(symbolsPerState), drawInteger(symbolsPerState))) % symbolCount;
      tokens.push(`s${symbol}`);
      state = (state * 5 + symbol + 1) % 16;
    }
    return tokens.join(" ");
  };
  return `${Array.from({ length: stringCount }, generateString).join("\n")}\n`;
}

/** The arguments of `generateSample` for each row of the table. */
const SAMPLE_SHAPES = {
  "100 strings": [100, 12, 10],
  "10,000 strings": [1e4, 12, 10],
  "100,000 strings": [1e5, 12, 10],
  "1,000,000 strings": [1e6, 12, 10],
  "1,000,000, heavily repeated": [1e6, 2, 4],
  "20,000, all distinct": [2e4, 12, 40, true],
  "20,000 over 5,000 symbols": [2e4, 5000, 10],
  "One string of 1,000,000 symbols": [1, 4, 1e6, true],
};

export async function benchmarkScaling({ learners = DEFAULT_LEARNERS, engines, native }) {
  const learnerNames = learners.split(",");
  const samples = Object.entries(SAMPLE_SHAPES).map(([label, shape], index) => [
    label,
    writeTemporaryFile(`shape-${index}.txt`, generateSample(...shape)),
  ]);
  for (const engine of engines) {
    const title = `Seconds to learn, ${engine.name}${engine === native ? " (peak MB)" : ""}`;
    const printRow = startTable(title, "Sample", ...learnerNames);
    for (const [label, samplePath] of samples) {
      const cells = [];
      for (const learner of learnerNames) {
        const { seconds, megabytes } = await engine.learnModel(samplePath, parseRecipe(learner));
        cells.push(`${seconds.toFixed(2)}${megabytes ? ` (${Math.round(megabytes)})` : ""}`);
      }
      printRow(label, ...cells);
    }
  }
}
