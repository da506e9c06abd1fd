// Runs every test, after scripts/setup.js. Usage: `npm test`

import { spawn } from "node:child_process";
import { once } from "node:events";
import { exitWithError, projectRoot, runCommand, tryCommand } from "./shell.js";

// Link-time optimisation uses one core, so the release module is built while the Rust tests compile and run.
const wasmBuild = spawn(process.execPath, ["scripts/wasm.js", "release"], {
  cwd: projectRoot,
  stdio: "inherit",
});
const wasmBuildExit = once(wasmBuild, "exit");
const haveRustTestsPassed =
  tryCommand("cargo", "test") && tryCommand(process.execPath, "scripts/test-external-programs.js");
const [wasmExitCode] = await wasmBuildExit;
if (!haveRustTestsPassed) exitWithError("The Rust tests failed.");
if (wasmExitCode !== 0) exitWithError("The WebAssembly build failed.");

runCommand("npx", "vitest", "run");
runCommand("npx", "playwright", "test");
