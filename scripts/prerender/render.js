// The thread that starts the built app, and returns its markup and the layouts of its main figure.

import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { parentPort, workerData } from "node:worker_threads";
import { fitFigure, isSceneComplete, SURFACE_SELECTOR } from "../../www/app/openingScene/figure.ts";
import { installBrowserGlobals, resizeCallbacks } from "./browser.js";
import { pendingCallIds } from "./workers.js";

/** Sizes of the main figure's surface, from a large monitor to a phone. */
const SURFACE_SIZES = [
  [1200, 640],
  [760, 460],
  [640, 300],
  [440, 330],
  [400, 600],
  [340, 280],
];
/** The interval is longer than the delay of Preact's effects. */
const POLL_INTERVAL_MILLISECONDS = 50;
/** These attributes tell tests that the app is running. */
const LIVE_ATTRIBUTES = ["data-status", "data-run"];

async function waitUntilSettled(root, isReady) {
  for (let previousHtml; previousHtml !== root.innerHTML || pendingCallIds.size > 0 || !isReady();) {
    const alert = document.querySelector("[role=alert]");
    if (alert) throw new Error(`the app reported an error: ${alert.textContent}`);
    previousHtml = root.innerHTML;
    await setTimeout(POLL_INTERVAL_MILLISECONDS);
  }
}

/** Returns a copy of `root` whose attributes include the state that Preact sets as properties. */
function copyAsMarkup(root) {
  const copy = root.cloneNode(true);
  const originals = root.querySelectorAll("*");
  for (const [index, element] of copy.querySelectorAll("*").entries()) {
    const originalElement = originals[index];
    if (element.matches("textarea")) element.textContent = originalElement.value;
    if (element.matches("option"))
      element.toggleAttribute("selected", originalElement.value === originalElement.closest("select")?.value);
    if (element.matches("input")) {
      element.setAttribute("value", originalElement.value);
      element.toggleAttribute("checked", originalElement.checked);
    }
    if (element.hasAttribute("style")) element.setAttribute("data-style", element.getAttribute("style"));
    for (const name of ["style", ...LIVE_ATTRIBUTES]) element.removeAttribute(name);
  }
  return copy;
}

async function renderFigure(root, [width, height]) {
  const surface = root.querySelector(SURFACE_SELECTOR);
  resizeCallbacks.get(surface)?.([{ target: surface, contentRect: { width, height } }]);
  await waitUntilSettled(root, () => isSceneComplete(root));
  const copy = copyAsMarkup(surface);
  // A fixed camera makes equal layouts have equal markup.
  fitFigure(copy, ...SURFACE_SIZES[1]);
  return copy.innerHTML;
}

installBrowserGlobals();
await import(pathToFileURL(workerData.entryPath));
const root = document.getElementById("app");
await waitUntilSettled(root, () => root.querySelector(SURFACE_SELECTOR));
const variants = new Map();
let html;
for (const size of SURFACE_SIZES) {
  variants.getOrInsert(await renderFigure(root, size), []).push(size);
  html ??= copyAsMarkup(root).innerHTML;
}
parentPort.postMessage({ html, variants: [...variants].map(([html, sizes]) => ({ html, sizes })) });
