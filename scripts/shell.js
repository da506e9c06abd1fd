// Helpers with which the build scripts and tests find and run other programs.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

export const projectRoot = dirname(import.meta.dirname);
export const WASM_TARGET = "wasm32-unknown-unknown";
export const WASM_FEATURE_FLAGS = ["--no-default-features", "--features", "wasm"];

/** Runs a program in the project root, and returns whether it succeeded. */
export function tryCommand(program, ...args) {
  // On Windows, npm and npx are batch files.
  const shell = process.platform === "win32" && program.startsWith("np");
  return spawnSync(program, args, { cwd: projectRoot, stdio: "inherit", shell }).status === 0;
}

export function exitWithError(message) {
  console.error(message);
  process.exit(1);
}

export function runCommand(program, ...args) {
  if (!tryCommand(program, ...args)) exitWithError(`Command failed: ${program} ${args.join(" ")}`);
}

/** Runs a program in the project root, and returns its trimmed standard output. */
export function captureOutput(program, ...args) {
  const result = spawnSync(program, args, { cwd: projectRoot, encoding: "utf8", maxBuffer: 1 << 28 });
  if (result.status !== 0)
    exitWithError(`Command failed: ${program} ${args.join(" ")}\n${result.error ?? result.stderr}`);
  return result.stdout.trim();
}

/** Returns Cargo's target directory, which is configurable. */
export function getTargetDirectory() {
  return JSON.parse(captureOutput("cargo", "metadata", "--format-version", "1", "--no-deps"))
    .target_directory;
}

function findExecutable(...names) {
  const directories = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => directories.map((directory) => join(directory, name))).find(existsSync);
}

/** Returns the path of the installed Chromium, or undefined. */
export function findChromium() {
  return process.env.CHROMIUM || findExecutable("chromium", "chromium-browser", "google-chrome");
}

/** Returns the path of WebKitGTK's WebDriver server, or undefined. */
export function findWebKitDriver() {
  return process.env.WEBKIT_DRIVER || findExecutable("WebKitWebDriver");
}

/** Returns the path of the installed Firefox, or undefined. */
export function findFirefox() {
  return process.env.FIREFOX || findExecutable("firefox-esr", "firefox");
}
