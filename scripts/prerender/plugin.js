// A Vite plugin that puts the opening scene into index.html, so that it is painted before any other file arrives.
//
// The scene is whatever the built app displays when it starts: render.js runs the bundle, with the real engine, in a
// simulated DOM. www/app/openingScene/ displays the result in the browser, and later replaces it by the app.

import { once } from "node:events";
import { mkdirSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Worker } from "node:worker_threads";
import { build } from "vite";
import { projectRoot } from "../shell.js";

const RENDER_TIMEOUT_MILLISECONDS = 60_000;

async function renderScene(bundle) {
  using directory = mkdtempDisposableSync(join(tmpdir(), "pfalab-"));
  writeFileSync(join(directory.path, "package.json"), '{ "type": "module" }');
  for (const { fileName, code, source } of Object.values(bundle)) {
    const path = join(directory.path, fileName);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, code ?? source);
  }
  const entryPath = join(directory.path, Object.values(bundle).find(({ isEntry }) => isEntry).fileName);
  // A thread has its own global scope, and terminating it also ends the app's timers and workers.
  const thread = new Worker(new URL("render.js", import.meta.url), { workerData: { entryPath } });
  try {
    const [scene] = await once(thread, "message", {
      signal: AbortSignal.timeout(RENDER_TIMEOUT_MILLISECONDS),
    });
    return scene;
  } finally {
    await thread.terminate();
  }
}

async function buildInlineScript(scene, target) {
  const [{ output }] = await build({
    configFile: false,
    root: projectRoot,
    logLevel: "warn",
    build: {
      write: false,
      target,
      lib: { entry: "www/app/openingScene/inline.ts", formats: ["iife"], name: "openingScene" },
    },
  });
  // Escaping "<" keeps the scene's markup from ending the script element.
  const sceneJson = JSON.stringify(scene).replace(/<(?=\/?script|!--)/gi, "\\u003c");
  return `{const OPENING_SCENE=${sceneJson};${output[0].code}}`;
}

/** A linked style sheet would delay the first paint by a round trip. */
function inlineStyleSheets(html, bundle) {
  return html.replace(
    /<link rel="stylesheet"[^>]*href="\.\/([^"]+)">/g,
    (_tag, fileName) => `<style>${bundle[fileName].source.replaceAll("url(./", "url(./assets/")}</style>`,
  );
}

export function openingScene() {
  return {
    name: "opening-scene",
    apply: "build",
    enforce: "post",
    generateBundle: {
      order: "post",
      async handler(_options, bundle) {
        const page = bundle["index.html"];
        try {
          const script = await buildInlineScript(
            await renderScene(bundle),
            this.environment.config.build.target,
          );
          page.source = inlineStyleSheets(page.source, bundle).replace(
            "</body>",
            () => `<script>${script}</script></body>`,
          );
        } catch (error) {
          // The site works without the scene, and tests/browser/opening-scene.spec.js detects its absence.
          this.warn(
            `The opening scene could not be rendered, so the site will start more slowly: ${error.stack}`,
          );
        }
      },
    },
  };
}
