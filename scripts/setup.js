// Installs the npm dependencies, the WebAssembly target and, optionally, Chromium, if they are missing.
// Usage: `node scripts/setup.js [browser]`

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  captureOutput,
  exitWithError,
  findChromium,
  projectRoot,
  runCommand,
  tryCommand,
  WASM_TARGET,
} from "./shell.js";

const getModificationTime = (path) =>
  statSync(join(projectRoot, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (getModificationTime("node_modules/.package-lock.json") < getModificationTime("package-lock.json")) {
  runCommand("npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund");
}

if (!existsSync(captureOutput("rustc", "--print", "target-libdir", "--target", WASM_TARGET))) {
  runCommand("rustup", "target", "add", WASM_TARGET);
}

if (process.argv.includes("browser") && !findChromium()) {
  const { chromium } = await import("@playwright/test");
  const installDebianPackage = () =>
    process.getuid?.() === 0 &&
    tryCommand("apt-get", "update") &&
    tryCommand("apt-get", "install", "-y", "chromium");
  if (
    !(
      existsSync(chromium.executablePath()) ||
      tryCommand("npx", "playwright", "install", "chromium") ||
      installDebianPackage()
    )
  ) {
    exitWithError("The tests need Chromium. Install it, or set CHROMIUM to its path.");
  }
}
