// Runs the peer programs on a PAutomaC training file, converted to each one's format. The conversion is not timed.

import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readStrings, timeCommand, writeTemporaryFile } from "./tools.js";

const formatLines = (rows) => `${rows.map((row) => row.join(" ")).join("\n")}\n`;

/** Returns a function that times treba on the strings of `trainPath`. treba's output is a model, or scores. */
export function createTrebaRunner(executablePath, trainPath) {
  const observationsPath = writeTemporaryFile("treba.obs", formatLines(readStrings(trainPath)));
  return (...args) => timeCommand(resolve(executablePath), ...args, observationsPath);
}

export const getTrebaGibbsFlags = (stateCount, sweepCount) => [
  "--train=gs",
  `--initialize=${stateCount}`,
  "--prior=0.02",
  `--max-iter=${sweepCount}`,
  `--burnin=${Math.floor(sweepCount / 2)}`,
  `--lag=${Math.ceil(sweepCount / 20)}`,
];

export const getTrebaBaumWelchFlags = (stateCount, iterationCount, threadCount) => [
  "--train=bw",
  `--initialize=${stateCount}`,
  `--max-iter=${iterationCount}`,
  "--max-delta=0",
  `--threads=${threadCount}`,
];

/** Times FlexFringe's ALERGIA with the settings file that FlexFringe distributes. */
export function timeFlexFringe(executablePath, trainPath) {
  const header = readFileSync(trainPath, "utf8").split(/\r?\n/, 1)[0];
  const rows = readStrings(trainPath).map((string) => [1, string.length, ...string]);
  const tracesPath = writeTemporaryFile("flexfringe.dat", `${header}\n${formatLines(rows)}`);
  const settingsPath = resolve(join(dirname(executablePath), "ini", "alergia.ini"));
  return timeCommand(resolve(executablePath), `--ini=${settingsPath}`, tracesPath);
}

// AALpy's Markov chains need a common first symbol and have no stop event, so each string gets two extra symbols.
const AALPY_SCRIPT = `
import sys, time
from aalpy.learning_algs import run_Alergia
sys.setrecursionlimit(100000)
strings = [["start", *line.split(), "stop"] for line in open(sys.argv[1])]
start_time = time.perf_counter()
run_Alergia(strings, automaton_type="mc", eps=float(sys.argv[2]))
print(time.perf_counter() - start_time)`;

/** Times AALpy's ALERGIA, excluding Python's start-up. */
export async function timeAalpy(pythonPath, trainPath, alpha) {
  const stringsPath = writeTemporaryFile("aalpy.txt", formatLines(readStrings(trainPath)));
  const { outputPath } = await timeCommand(resolve(pythonPath), "-c", AALPY_SCRIPT, stringsPath, alpha);
  return { seconds: Number(readFileSync(outputPath, "utf8")) };
}
