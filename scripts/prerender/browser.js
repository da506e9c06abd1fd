// Gives this thread the global scope of a browser tab. It has no layout engine, so sizes are supplied or estimated.

import { readFile } from "node:fs/promises";
import * as indexedDbGlobals from "fake-indexeddb";
import { Window } from "happy-dom";
import { WebWorker } from "./workers.js";

/** Character widths in em, which are typical of the page's font stacks. */
const CHARACTER_WIDTHS = [
  [/[ .,:;|'!ijl]/, 0.27],
  [/[ftr()/-]/, 0.35],
  [/[mwMW%]/, 0.86],
  [/[A-Z]/, 0.67],
  [/./su, 0.56],
];

const canvasContext = {
  measureText(text) {
    const fontSize = Number(this.font.match(/([\d.]+)px/)[1]);
    const getWidth = (character) => CHARACTER_WIDTHS.find(([pattern]) => pattern.test(character))[1];
    return { width: fontSize * [...text].reduce((sum, character) => sum + getWidth(character), 0) };
  },
};

/** Maps each observed element to the callback of its observer. */
export const resizeCallbacks = new Map();

class ResizeObserver {
  constructor(callback) {
    this.observe = (element) => resizeCallbacks.set(element, callback);
    this.unobserve = (element) => resizeCallbacks.delete(element);
    this.disconnect = () => {};
  }
}

/** Returns the properties and methods of `window` that Node does not have. */
function getMissingGlobals(window) {
  const globals = {};
  for (let owner = window; owner; owner = Object.getPrototypeOf(owner)) {
    for (const name of Object.getOwnPropertyNames(owner).filter((name) => !(name in globalThis))) {
      const isMethod = typeof window[name] === "function" && /^[a-z]/.test(name);
      globals[name] = isMethod ? window[name].bind(window) : window[name];
    }
  }
  return globals;
}

export function installBrowserGlobals() {
  const window = new Window({
    url: "https://localhost/",
    width: 1440,
    height: 900,
    settings: { device: { prefersReducedMotion: "reduce" } },
  });
  window.HTMLCanvasElement.prototype.getContext = () => canvasContext;
  window.document.body.innerHTML = '<div id="app"></div>';
  const globals = {
    ...getMissingGlobals(window),
    ...indexedDbGlobals,
    window: globalThis,
    self: globalThis,
    localStorage: window.localStorage,
    ResizeObserver,
    Worker: WebWorker,
    fetch: async (url) => new Response(await readFile(new URL(url))),
  };
  for (const [name, value] of Object.entries(globals)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
  // The scene must not show how long this machine took.
  performance.now = () => 0;
}
