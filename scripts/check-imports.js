// Checks that imports point one way, between layers and between files, in the crate and in the page.
// Biome has no rule for an order of layers, so the page's import graph is built here too.
// Usage: `npm run check-imports -- [PATH_PREFIX...]`. With prefixes, only violations in matching files are reported.

import { globSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { findCycleViolations, findLayerViolations, PAGE_LAYERS, RUST_LAYERS } from "./imports/layers.js";
import { analyseRustImports } from "./imports/rust.js";
import { buildTypeScriptGraph } from "./imports/typescript.js";
import { exitWithError, projectRoot } from "./shell.js";

function readSources(pattern) {
  const files = globSync(pattern, { cwd: projectRoot, exclude: ["**/*.d.ts"] }).sort();
  return new Map(
    files.map((file) => [file.replaceAll(sep, "/"), readFileSync(join(projectRoot, file), "utf8")]),
  );
}

const rust = analyseRustImports(readSources("src/**/*.rs"));
const pageGraph = buildTypeScriptGraph(readSources("www/**/*.{ts,tsx}"));
const prefixes = process.argv.length > 2 ? process.argv.slice(2) : [""];
const violations = [
  ...rust.violations,
  ...findLayerViolations(rust.graph, RUST_LAYERS),
  ...findCycleViolations(rust.graph),
  ...findLayerViolations(pageGraph, PAGE_LAYERS),
  ...findCycleViolations(pageGraph),
].filter(({ files }) => files.some((file) => prefixes.some((prefix) => file.startsWith(prefix))));

const messages = new Set(violations.map(({ message }) => message));
for (const message of messages) console.log(message);
if (messages.size > 0) exitWithError(`Import violations: ${messages.size}`);
