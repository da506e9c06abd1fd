// Shared by the suites: PAutomaC problems, timed processes, recipes and Markdown tables.

import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  closeSync,
  existsSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const temporaryDirectory = mkdtempSync(join(tmpdir(), "pfalab-bench-"));
process.on("exit", () => rmSync(temporaryDirectory, { recursive: true, force: true }));

export function getTemporaryPath(name) {
  return join(temporaryDirectory, name);
}

/** Returns the file's path. */
export function writeTemporaryFile(name, content) {
  const path = getTemporaryPath(name);
  writeFileSync(path, content);
  return path;
}

/** Lists the problems in the directory `data`, or only those in the comma-separated list `problems`. */
export function listProblems({ data, problems }) {
  const numbers = readdirSync(data).flatMap((name) => name.match(/^(\d+)\.pautomac\.train$/)?.[1] ?? []);
  return (problems?.split(",") ?? numbers.sort((first, second) => first - second)).map((number) => {
    const getPath = (suffix) => resolve(data, `${number}.pautomac${suffix}`);
    const [train, test, solution, trueModel] = [".train", ".test", "_solution.txt", "_model.txt"].map(
      getPath,
    );
    return { number, train, test, solution, trueModel };
  });
}

/** Returns the strings of a PAutomaC file, each as an array of symbols. */
export function readStrings(path) {
  const rows = readFileSync(path, "utf8").trim().split(/\r?\n/).slice(1);
  return rows.map((row) => row.trim().split(" ").slice(1));
}

const GNU_TIME = "/usr/bin/time";
let nextFileId = 0;

/** Runs a program. Returns its wall-clock time, the path of its output, and its peak memory (NaN without GNU time). */
export async function timeCommand(program, ...args) {
  const [outputPath, errorPath, memoryPath] = ["out", "err", "mem"].map((extension) =>
    getTemporaryPath(`${nextFileId++}.${extension}`),
  );
  const hasGnuTime = process.platform === "linux" && existsSync(GNU_TIME);
  const [command, ...commandArgs] = [
    ...(hasGnuTime ? [GNU_TIME, "-f", "%M", "-o", memoryPath] : []),
    program,
    ...args,
  ];
  const descriptors = [outputPath, errorPath].map((path) => openSync(path, "w"));
  const startTime = performance.now();
  const child = spawn(command, commandArgs.map(String), {
    cwd: temporaryDirectory,
    stdio: ["ignore", ...descriptors],
  });
  const [status] = await once(child, "close");
  const seconds = (performance.now() - startTime) / 1000;
  for (const descriptor of descriptors) closeSync(descriptor);
  if (status !== 0)
    throw new Error(`${program} ${args.join(" ")} failed: ${readFileSync(errorPath, "utf8").slice(-500)}`);
  const megabytes = hasGnuTime ? Number(readFileSync(memoryPath, "utf8")) / 1024 : Number.NaN;
  return { seconds, outputPath, megabytes };
}

/** Parses a learner's name and settings, such as "gibbs states=20". */
export function parseRecipe(text) {
  const [learner, ...pairs] = text.trim().split(/\s+/);
  return { learner, settings: Object.fromEntries(pairs.map((pair) => pair.split("="))), seed: 1 };
}

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;
export const geometricMean = (values) => Math.exp(mean(values.map(Math.log)));

/** Prints the header of a Markdown table, and returns a function that prints a row. */
export function startTable(title, ...columns) {
  const formatCell = (value) =>
    typeof value !== "number" ? (value ?? "") : Number.isNaN(value) ? "" : Number(value.toPrecision(3));
  const printRow = (...cells) => console.log(`| ${cells.map(formatCell).join(" | ")} |`);
  console.log(`\n${title}\n`);
  printRow(...columns);
  printRow(...columns.map(() => "---"));
  return printRow;
}
