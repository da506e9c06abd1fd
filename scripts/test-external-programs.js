// Runs the Rust tests that check the exports with other programs. A test whose program is not installed is
// reported as skipped. An environment variable with the program's name in upper case, such as TREBA, overrides
// the lookup on the PATH.

import { spawnSync } from "node:child_process";

/** The program that each test needs, keyed by the prefix of the test's name. */
const PROGRAMS = { treba: "treba", openfst: "fstcompile", graphviz: "dot", pdflatex: "pdflatex" };

/** @param {string} program */
function isInstalled(program) {
  // A path that is set explicitly is always used, so that a wrong path fails the test.
  if (process.env[program.toUpperCase()]) return true;
  return spawnSync(program, ["--version"], { stdio: "ignore" }).error?.code !== "ENOENT";
}

const filters = [];
for (const [prefix, program] of Object.entries(PROGRAMS)) {
  if (isInstalled(program)) {
    filters.push(`tests::external_programs::${prefix}_`);
  } else if (process.env.CI && program !== "treba") {
    // CI installs every program except treba, which Debian does not package.
    throw new Error(`${program} is not installed, but CI requires it`);
  } else {
    console.log(`SKIPPED: the ${prefix} test, because ${program} is not installed`);
  }
}
if (filters.length > 0) {
  const cargo = spawnSync("cargo", ["test", "--lib", "--", "--ignored", ...filters], { stdio: "inherit" });
  if (cargo.error) throw cargo.error;
  process.exitCode = cargo.status ?? 1;
}
