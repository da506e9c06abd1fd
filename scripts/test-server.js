// Builds and serves the site for the browser tests. Usage: `node scripts/test-server.js PORT BASE_PATH`
//
// `npm start` may be running at the same time. The site therefore has its own output directory, and is served through
// Vite's JavaScript API, because the `vite preview` command allows only one instance per project.

import { preview } from "vite";
import { projectRoot } from "./shell.js";
import { buildSite } from "./site.js";

const OUTPUT_DIRECTORY = "dist-test/dist";
const [port, basePath] = process.argv.slice(2);

await buildSite(OUTPUT_DIRECTORY);
await preview({
  root: projectRoot,
  base: basePath,
  build: { outDir: OUTPUT_DIRECTORY },
  preview: { port: Number(port), strictPort: true },
});
