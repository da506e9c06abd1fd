// Runs the native command, whose results are the reference for the page's.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { getTargetDirectory } from "../../scripts/shell.js";

const executablePath = join(getTargetDirectory(), "debug", "pfalab");

/** Runs the `pfalab` that `cargo test` built, with `input` on its standard input. */
export function runPfalab(args, input) {
  return execFileSync(executablePath, args, {
    input,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 1 << 28,
  }).trim();
}

export function formatFlags(settings) {
  return Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
}

/** Generates strings from a three-state automaton, one per line. */
export function generateStrings(stringCount, seed = 1) {
  let randomState = seed;
  const drawInteger = (outcomeCount) => {
    randomState = (randomState * 48271) % 2147483647;
    return randomState % outcomeCount;
  };
  const emissions = ["aaab", "bbc", "acc"];
  return Array.from({ length: stringCount }, () => {
    let [string, stateIndex] = ["", 0];
    do {
      const symbol = emissions[stateIndex][drawInteger(emissions[stateIndex].length)];
      string += symbol;
      stateIndex = symbol === "a" ? stateIndex : (stateIndex + 1) % 3;
    } while (drawInteger(stateIndex === 2 ? 2 : 9) > 0);
    return string;
  }).join("\n");
}
