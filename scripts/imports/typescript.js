// Builds the page's import graph from its relative imports, including type-only and dynamic ones.

import { posix } from "node:path";
import { parseSync } from "vite";

const RESOLUTION_SUFFIXES = ["", ".ts", ".tsx", "/index.ts"];

function findSpecifiers(file, source) {
  const { staticImports, staticExports, dynamicImports } = parseSync(file, source).module;
  const declarations = [...staticImports, ...staticExports.flatMap(({ entries }) => entries)];
  return [
    ...declarations.flatMap(({ moduleRequest }) => moduleRequest?.value ?? []),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => source.slice(start + 1, end - 1)),
  ];
}

/** `sources` maps each file's path to its text. Returns a map from each file to the set of files that it imports. */
export function buildTypeScriptGraph(sources) {
  const resolveSpecifier = (file, specifier) => {
    const path = posix.join(posix.dirname(file), specifier.split("?")[0]);
    return (
      RESOLUTION_SUFFIXES.map((suffix) => path + suffix).find((candidate) => sources.has(candidate)) ?? path
    );
  };
  const graph = new Map();
  for (const [file, source] of sources) {
    const specifiers = findSpecifiers(file, source).filter((specifier) => specifier.startsWith("."));
    graph.set(file, new Set(specifiers.map((specifier) => resolveSpecifier(file, specifier))));
  }
  return graph;
}
