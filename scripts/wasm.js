// Compiles the core to WebAssembly, and writes it to pkg/ with its bindings. Usage: `node scripts/wasm.js quick|release`

import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { getTargetDirectory, projectRoot, runCommand, WASM_FEATURE_FLAGS, WASM_TARGET } from "./shell.js";

const CARGO_FLAGS = `--lib --crate-type cdylib --target ${WASM_TARGET}`.split(" ");
const BINDGEN_FLAGS = "--quiet -p pfalab-bindgen --example bindgen".split(" ");
const WASM_OPT_FLAGS = ["-O2", "--strip-debug", "--strip-producers"];

const profile = process.argv[2];
const buildDirectory = join(getTargetDirectory(), WASM_TARGET, profile);
const modulePath = join(projectRoot, "pkg", "pfalab_bg.wasm");

/** wasm-opt is slow, so its output is cached by the hash of its input. */
function optimiseModule() {
  const cacheDirectory = join(buildDirectory, "wasm-opt");
  const cachedPath = join(
    cacheDirectory,
    `${createHash("sha256").update(readFileSync(modulePath)).digest("hex")}.wasm`,
  );
  if (!existsSync(cachedPath)) {
    rmSync(cacheDirectory, { recursive: true, force: true });
    mkdirSync(cacheDirectory);
    const wasmOptPath = join(projectRoot, "node_modules", "binaryen", "bin", "wasm-opt");
    // The rename keeps the partial output of an interrupted run out of the cache.
    runCommand(process.execPath, wasmOptPath, ...WASM_OPT_FLAGS, modulePath, "-o", `${cachedPath}.tmp`);
    renameSync(`${cachedPath}.tmp`, cachedPath);
  }
  copyFileSync(cachedPath, modulePath);
}

runCommand("cargo", "rustc", ...CARGO_FLAGS, ...WASM_FEATURE_FLAGS, "--profile", profile);
runCommand("cargo", "run", ...BINDGEN_FLAGS, "--", join(buildDirectory, "pfalab.wasm"), "pkg");
if (profile === "release") optimiseModule();
