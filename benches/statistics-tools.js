// Shared by the suites that measure error rates instead of times: seeded sampling, and runs of the command.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { getTemporaryPath, writeTemporaryFile } from "./tools.js";

/** Returns a function that yields uniform numbers in [0, 1), by the Mulberry32 generator. */
export function createRandom(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let value = Math.imul(state ^ (state >>> 15), 1 | state);
    value = (value + Math.imul(value ^ (value >>> 7), 61 | value)) ^ value;
    return ((value ^ (value >>> 14)) >>> 0) / 2 ** 32;
  };
}

export function shuffleItems(items, random) {
  const shuffledItems = [...items];
  for (let index = shuffledItems.length - 1; index > 0; index--) {
    const swapIndex = Math.floor(random() * (index + 1));
    [shuffledItems[index], shuffledItems[swapIndex]] = [shuffledItems[swapIndex], shuffledItems[index]];
  }
  return shuffledItems;
}

/** Runs the command on one thread, and returns its standard output and its status messages. */
export function runCommand(executablePath, ...args) {
  const options = { encoding: "utf8", maxBuffer: 1 << 30 };
  const { status, stdout, stderr, error } = spawnSync(
    executablePath,
    [...args.map(String), "--threads", "1"],
    options,
  );
  if (status !== 0)
    throw new Error(`${executablePath} ${args.join(" ")} failed: ${error ?? stderr.slice(-500)}`);
  return { stdout, stderr };
}

/** Writes `strings`, each an array of symbols, and returns the file's path. */
export function writeStrings(name, strings) {
  return writeTemporaryFile(name, JSON.stringify(strings));
}

/** Returns the path of the learned model, and its held-out bits per symbol, which are NaN if it has none. */
export function learnModel(executablePath, samplePath, { learner, settings, seed }, readFlags = []) {
  const modelPath = getTemporaryPath("statistics-model.json");
  const flags = Object.entries({ learner, seed, ...settings }).flatMap(([name, value]) => [
    `--${name}`,
    value,
  ]);
  runCommand(executablePath, "learn", samplePath, ...flags, ...readFlags, "-o", modelPath);
  const heldOutBits = JSON.parse(readFileSync(modelPath, "utf8")).held_out?.bits_per_symbol ?? Number.NaN;
  return { modelPath, heldOutBits };
}

/** Returns the bits per symbol of a sample, and its rows as objects keyed by column name. */
export function scoreSample(executablePath, modelPath, samplePath, ...flags) {
  const { stdout, stderr } = runCommand(executablePath, "score", modelPath, samplePath, ...flags);
  const [header, ...lines] = stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => line.split("\t"));
  const rows = lines.map((cells) => Object.fromEntries(header.map((name, index) => [name, cells[index]])));
  return { rows, bits: Number(stderr.match(/(\S+) bits per symbol/)[1]) };
}

export function computeFlaggedFraction(rows) {
  return rows.filter((row) => row.anomaly === "yes").length / rows.length;
}

export function formatPercent(fraction, digitCount = 1) {
  return `${(100 * fraction).toFixed(digitCount)}%`;
}
