// A Vite plugin that provides `virtual:licences`: the licence notices of every library in the page.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { captureOutput, projectRoot, WASM_FEATURE_FLAGS, WASM_TARGET } from "./shell.js";

const MODULE_ID = "virtual:licences";

/** Notices for code that our dependencies contain but do not declare. */
const BUNDLED_CODE_NOTICES = `Graphs are laid out by Graphviz, which Viz.js includes unmodified, in compiled form. Graphviz is under the
Eclipse Public License (https://graphviz.org/license/), and its source is at https://gitlab.com/graphviz/graphviz.
It includes Expat, under the MIT licence (https://github.com/libexpat/libexpat/blob/master/expat/COPYING).
The engine includes Rust's standard library, under the MIT licence (https://www.rust-lang.org/policies/licenses).`;

const readText = (...path) => readFileSync(join(...path), "utf8");

/** Returns the crates that are linked into the WebAssembly module. */
function listCrates() {
  const tree = captureOutput(
    "cargo",
    "tree",
    ...WASM_FEATURE_FLAGS,
    "--target",
    WASM_TARGET,
    "--edges",
    "normal,no-proc-macro",
    "--prefix",
    "none",
  );
  const linkedCrates = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  const { packages } = JSON.parse(
    captureOutput(
      "cargo",
      "metadata",
      ...WASM_FEATURE_FLAGS,
      "--format-version",
      "1",
      "--filter-platform",
      WASM_TARGET,
    ),
  );
  return packages
    .filter(({ name, version, source }) => source && linkedCrates.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, directory: dirname(crate.manifest_path) }));
}

/** Returns the npm packages that www/ imports, with their transitive dependencies. */
function listNpmPackages() {
  const sources = readdirSync(join(projectRoot, "www"), { recursive: true }).filter((file) =>
    /\.(tsx?|css)$/.test(file),
  );
  const imports = sources.flatMap((file) => [
    ...readText(projectRoot, "www", file).matchAll(/"((?:@[\w-]+\/)?[\w-]+)[/"]/g),
  ]);
  const { dependencies, devDependencies } = JSON.parse(readText(projectRoot, "package.json"));
  const names = new Set(
    imports.map(([, name]) => name).filter((name) => name in { ...dependencies, ...devDependencies }),
  );
  const manifests = [];
  for (const name of names) {
    const directory = join(projectRoot, "node_modules", name);
    const manifest = JSON.parse(readText(directory, "package.json"));
    manifests.push({ ...manifest, directory });
    for (const dependency of Object.keys(manifest.dependencies ?? {})) names.add(dependency);
  }
  return manifests;
}

/** If a library offers a choice of licences, only the MIT notice is returned. */
function readNotice({ directory, license }) {
  const files = readdirSync(directory, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[sc]e|copying|copyright)/i.test(entry.name))
    .map(({ name }) => name);
  const hasMit = files.some((name) => /mit/i.test(name));
  const selectedFiles = hasMit ? files.filter((name) => !/apache|zlib/i.test(name)) : files;
  return (
    selectedFiles.map((name) => readText(directory, name).trim()).join("\n\n") ||
    `Under the licence ${license}.`
  );
}

function buildNotices() {
  const librariesByNotice = new Map();
  for (const library of [...listNpmPackages(), ...listCrates()]) {
    const notice = readNotice(library);
    librariesByNotice.set(notice, [
      ...(librariesByNotice.get(notice) ?? []),
      `${library.name} ${library.version}`,
    ]);
  }
  const wordListNotice = `The example “English words”, from random-words\n\n${readText(projectRoot, "src/examples/words.LICENSE").trim()}`;
  const sections = [...librariesByNotice].map(([notice, names]) => `${names.join(", ")}\n\n${notice}`);
  return [
    `PFA Lab\n\n${readText(projectRoot, "LICENSE").trim()}`,
    BUNDLED_CODE_NOTICES,
    wordListNotice,
    ...sections,
  ].join(`\n\n${"─".repeat(40)}\n\n`);
}

export function licenceNotices() {
  return {
    name: "licences",
    resolveId: (id) => (id === MODULE_ID ? `\0${MODULE_ID}` : undefined),
    load: (id) => (id === `\0${MODULE_ID}` ? `export default ${JSON.stringify(buildNotices())};` : undefined),
  };
}
