// The layers of the crate and of the page, from bottom to top, and the rules on the import graph.

/**
 * A file belongs to the layer with the longest matching prefix, and may import from its own layer and earlier ones.
 * A prefix that ends in `*` makes each subdirectory a separate layer, and those layers may not import each other.
 */
export const RUST_LAYERS = [
  "src/formatting.rs",
  "src/error/",
  "src/random.rs",
  "src/sample/",
  "src/automaton/",
  "src/inference/",
  "src/evaluation/",
  "src/learn/core/",
  "src/learn/simd/",
  "src/learn/em/",
  "src/learn/merge/",
  "src/learn/ngram/",
  "src/learn/gibbs/",
  "src/learn/baum_welch/",
  "src/learn/compact/",
  "src/learn/auto/",
  "src/learn/",
  "src/run/",
  "src/analysis/",
  "src/io/",
  "src/io/sample/",
  "src/io/model/",
  "src/examples/",
  "src/io/share/",
  "src/io/input.rs",
  "src/view/",
  "src/export/",
  "src/wasm/",
  "src/cli/",
];

export const PAGE_LAYERS = [
  "www/lib/",
  "www/engine/",
  "www/state/",
  "www/storage/",
  "www/components/controls/",
  "www/components/plot/",
  "www/components/graph/",
  "www/components/",
  "www/features/*",
  "www/app/",
  "www/main.tsx",
  "www/offline/",
];

/** Returns the name and the index of the layer that contains `file`, or undefined if none does. */
function findLayer(layers, file) {
  const [prefix] = layers
    .filter((layer) => file.startsWith(layer.replace("*", "")))
    .sort((first, second) => second.length - first.length);
  if (!prefix) return undefined;
  const name = prefix.replace("*", `${file.slice(prefix.length - 1).split("/")[0]}/`);
  return { name, index: layers.indexOf(prefix) };
}

/** `graph` maps each file to the set of files that it imports. A violation is `{ files, message }`. */
export function findLayerViolations(graph, layers) {
  const violations = [];
  for (const [file, importedFiles] of graph) {
    const layer = findLayer(layers, file);
    if (!layer) {
      violations.push({ files: [file], message: `${file} is in no layer of scripts/imports/layers.js` });
      continue;
    }
    for (const importedFile of importedFiles) {
      const importedLayer = findLayer(layers, importedFile);
      if (importedLayer && importedLayer.index >= layer.index && importedLayer.name !== layer.name) {
        const message = `${file} imports ${importedFile}, but ${layer.name} may not import ${importedLayer.name}`;
        violations.push({ files: [file], message });
      }
    }
  }
  return violations;
}

/** Returns the files of a shortest cycle through `start`, beginning with `start`, by breadth-first search. */
function findShortestCycle(graph, start) {
  const paths = new Map([[start, [start]]]);
  for (const [file, path] of paths) {
    for (const importedFile of graph.get(file) ?? []) {
      if (importedFile === start) return path;
      if (!paths.has(importedFile)) paths.set(importedFile, [...path, importedFile]);
    }
  }
  return undefined;
}

/** Reports at least one cycle for every file that is part of a cycle. */
export function findCycleViolations(graph) {
  const violations = [];
  const reportedFiles = new Set();
  for (const file of graph.keys()) {
    const cycle = reportedFiles.has(file) ? undefined : findShortestCycle(graph, file);
    if (!cycle) continue;
    for (const member of cycle) reportedFiles.add(member);
    violations.push({ files: cycle, message: `import cycle: ${[...cycle, file].join(" -> ")}` });
  }
  return violations;
}
