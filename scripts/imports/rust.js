// Builds the crate's import graph from its `crate::`, `super::` and `self::` paths. Test code is excluded.

const COMMENT_OR_LITERAL =
  /\/\/.*|\/\*[\s\S]*?\*\/|\bb?r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'/gu;
const TOKEN = /#\[cfg\((?:all\()?test\b[^\]]*\]|pub\s*\(in [^)]*\)|::|\w+|\S/g;
const TEST_FILE = /(^|\/)tests(\.rs$|\/)/;
const CRATE_ROOTS = ["src/lib.rs", "src/main.rs"];
/** What a mod.rs may contain: attributes, module declarations, and the re-exports of the public API. */
const MODULE_FILE_ITEM = /#!?\[[^\]]*\]|(pub(\([^)]*\))?\s+)?mod \w+;|pub use [^;]*;/g;
/** The one mod.rs that defines items. `Error` and `Result` may also be imported from the crate root. */
const ERROR_MODULE = "src/error/mod.rs";
const ERROR_REEXPORTS = ["Error", "Result"];

const isModuleFile = (file) => file.endsWith("/mod.rs") && file !== ERROR_MODULE;

/** A string literal that is a path, as in `#[serde(with = "crate::…")]`, is kept. */
function stripCommentsAndLiterals(source) {
  return source.replace(
    COMMENT_OR_LITERAL,
    (text) => text.match(/^"((?:crate|super)::[\w:]+)"$/)?.[1] ?? " ",
  );
}

function getModulePath(file) {
  return file
    .replace(/(\/mod|\/lib)?\.rs$/, "")
    .split("/")
    .slice(1);
}

/** Consumes a path or a `use` tree from the start of `tokens`, and returns each path that it names. */
function parsePathTree(tokens, prefix) {
  if (tokens[0] === "{") {
    const paths = [];
    while (tokens.length > 0 && tokens.shift() !== "}") {
      if (tokens[0] !== "}") paths.push(...parsePathTree(tokens, prefix));
    }
    return paths;
  }
  const segment = tokens.shift();
  const path = segment === "super" ? prefix.slice(0, -1) : segment === "self" ? prefix : [...prefix, segment];
  if (tokens[0] === "as") tokens.splice(0, 2);
  if (tokens[0] !== "::") return [path];
  tokens.shift();
  return parsePathTree(tokens, path);
}

/** Consumes the item that follows a `#[cfg(test)]` attribute. */
function skipItem(tokens) {
  for (let depth = 0; tokens.length > 0;) {
    const token = tokens.shift();
    if ("{[(".includes(token)) depth++;
    if ("}])".includes(token)) depth--;
    if (depth === 0 && (token === "}" || token === ";")) return;
  }
}

/** Returns every path into the crate that `code` names, as an array of segments from the crate root. */
function findPaths(code, modulePath) {
  const tokens = code.match(TOKEN) ?? [];
  const paths = [];
  // The module path inside each open brace, which differs from the file's inside `mod name { … }`.
  const scopes = [modulePath];
  while (tokens.length > 0) {
    if (tokens[1] === "::" && ["super", "self"].includes(tokens[0])) {
      paths.push(...parsePathTree(tokens, scopes.at(-1)));
      continue;
    }
    const token = tokens.shift();
    if (token.startsWith("#[cfg(")) skipItem(tokens);
    else if (token === "crate" && tokens[0] === "::") {
      tokens.shift();
      paths.push(...parsePathTree(tokens, []));
    } else if (token === "mod" && tokens[1] === "{") scopes.push([...scopes.at(-1), tokens.splice(0, 2)[0]]);
    else if (token === "{") scopes.push(scopes.at(-1));
    else if (token === "}") scopes.pop();
  }
  return paths;
}

/**
 * `sources` maps each file's path to its text. Returns the import graph, and the violations of the rule that an
 * item is imported from the file that defines it. Without that rule, a re-export could hide an edge of the graph.
 */
export function analyseRustImports(sources) {
  const filesByModule = new Map([...sources.keys()].map((file) => [getModulePath(file).join("::"), file]));
  const resolvePath = (path) =>
    filesByModule.get(path.join("::")) ?? (path.length > 0 ? resolvePath(path.slice(0, -1)) : CRATE_ROOTS[0]);
  const graph = new Map();
  const violations = [];
  for (const [file, source] of sources) {
    if (TEST_FILE.test(file) || CRATE_ROOTS.includes(file)) continue;
    const reportViolation = (message) => violations.push({ files: [file], message: `${file} ${message}` });
    const code = stripCommentsAndLiterals(source);
    if (isModuleFile(file)) {
      if (code.replace(MODULE_FILE_ITEM, "").trim()) reportViolation("may only declare modules");
      continue;
    }
    if (/\bpub(\([^)]*\))?\s+use\s+(crate|super)\b/.test(code)) reportViolation("re-exports an item");
    graph.set(file, new Set());
    for (const path of findPaths(code, getModulePath(file))) {
      const importedFile = ERROR_REEXPORTS.includes(path[0]) ? ERROR_MODULE : resolvePath(path);
      if (isModuleFile(importedFile) || CRATE_ROOTS.includes(importedFile)) {
        reportViolation(
          `imports crate::${path.join("::")} through ${importedFile}, not from its defining file`,
        );
      } else if (importedFile !== file) graph.get(file).add(importedFile);
    }
  }
  return { graph, violations };
}
