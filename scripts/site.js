// Builds the site from the WebAssembly module in pkg/, and then the single-file version for offline use.
// Usage: `node scripts/site.js` writes them to dist/.

import { build } from "vite";
import { projectRoot } from "./shell.js";

export async function buildSite(outputDirectory) {
  for (const mode of ["production", "offline"]) {
    await build({ root: projectRoot, mode, logLevel: "warn", build: { outDir: outputDirectory } });
  }
}

if (import.meta.main) await buildSite("dist");
