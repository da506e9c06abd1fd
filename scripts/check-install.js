// Installs the committed project outside the checkout by each method, then learns and uses a model with it.
// Usage: `node scripts/check-install.js [pack] [git] [cargo]` (all by default; it takes minutes)

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempDisposableSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { findChromium, getTargetDirectory, projectRoot } from "./shell.js";

const SAMPLE = "string,count\nλ,490\na,128\nb,170\naa,31\nab,42\nba,38\nbb,14\n";

// This program is compiled against the package's type declarations, and then run.
const TEST_PROGRAM = `
import { learn, loadModel } from "pfalab";
const learned = await learn(${JSON.stringify(SAMPLE)}, { workers: 2 });
const model = await loadModel(learned.export("json").text);
const bits: number = model.score(["ab"]).rows[0].log2_probability;
if (!(bits < 0) || model.generate({ count: 3 }).length !== 3) throw new Error("score or generate returned an invalid result");
console.log(model.export().text.trim());
`;

using temporaryDirectory = mkdtempDisposableSync(join(tmpdir(), "pfalab-install-"));
const repositoryUrl = pathToFileURL(projectRoot).href;
// The builds share the checkout's compiled dependencies.
const env = { ...process.env, CARGO_TARGET_DIR: getTargetDirectory() };

function runInDirectory(cwd, program, ...args) {
  return execFileSync(program, args, {
    cwd,
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();
}

/** Serves the installed app, and waits until it has drawn its first automaton. */
async function checkApp(directory) {
  using server = spawn(join(directory, "node_modules", ".bin", "pfalab"), ["--port", "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await once(server.stdout, "data", { signal: AbortSignal.timeout(30_000) });
  await using browser = await chromium.launch({ executablePath: findChromium() });
  const page = await browser.newPage();
  await page.goto(String(line).match(/http\S+/)[0]);
  await page.locator(".graph [data-state]").first().waitFor();
}

async function checkPackage(directory, source) {
  writeFileSync(join(directory, "package.json"), JSON.stringify({ private: true, type: "module" }));
  runInDirectory(directory, "npm", "install", "--no-audit", "--no-fund", source);
  writeFileSync(join(directory, "main.ts"), TEST_PROGRAM);
  runInDirectory(
    directory,
    join(projectRoot, "node_modules", ".bin", "tsc"),
    "--strict",
    "--module",
    "nodenext",
    "main.ts",
  );
  await checkApp(directory);
  return runInDirectory(directory, process.execPath, "main.js");
}

/** Each function installs into `directory`, and returns the model file that the installed program learned. */
const INSTALLERS = {
  pack(directory) {
    runInDirectory(projectRoot, "npm", "pack", "--silent", "--pack-destination", directory);
    return checkPackage(directory, join(directory, readdirSync(directory)[0]));
  },
  git: (directory) => checkPackage(directory, `git+${repositoryUrl}`),
  cargo(directory) {
    runInDirectory(
      directory,
      "cargo",
      "install",
      "--quiet",
      "--locked",
      "--git",
      repositoryUrl,
      "--root",
      directory,
      "pfalab",
    );
    const runPfalab = (...args) => runInDirectory(directory, join(directory, "bin", "pfalab"), ...args);
    writeFileSync(join(directory, "sample.csv"), SAMPLE);
    runPfalab("learn", "sample.csv", "-o", "model.json");
    assert.match(runPfalab("score", "model.json", "sample.csv"), /log2_probability/);
    const model = readFileSync(join(directory, "model.json"), "utf8").trim();
    assert.equal(runPfalab("replay", runPfalab("link", "sample.csv")), model);
    return model;
  },
};

const models = new Set();
for (const method of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(INSTALLERS)) {
  assert(
    method in INSTALLERS,
    `unknown installation method "${method}": expected one of ${Object.keys(INSTALLERS).join(", ")}`,
  );
  mkdirSync(join(temporaryDirectory.path, method));
  models.add(await INSTALLERS[method](join(temporaryDirectory.path, method)));
  assert.equal(models.size, 1, "every installation method must learn an identical model file");
  console.log(`ok: ${method}`);
}
