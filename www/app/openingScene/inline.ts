// Displays the opening scene that scripts/prerender/ rendered at build time. The build inlines this script in
// index.html, so the scene is painted before any other file arrives.

import { showLoadFailure } from "../loadFailure";
import { restoreTheme } from "../theme";
import { type FigureVariant, fitFigure, SURFACE_SELECTOR, selectVariant } from "./figure";
import { recordInput } from "./recording";

declare const OPENING_SCENE: { html: string; variants: FigureVariant[] };

/** The content security policy blocks `style` attributes in markup, so the build renames them to `data-style`. */
function setContent(element: Element, html: string): void {
  element.innerHTML = html;
  for (const styledElement of element.querySelectorAll<HTMLElement>("[data-style]")) {
    styledElement.style.cssText = styledElement.dataset.style ?? "";
  }
}

function showScene(root: HTMLElement): void {
  restoreTheme();
  root.dataset.prerendered = "";
  setContent(root, OPENING_SCENE.html);
  window.openingSceneInput = recordInput(root);
  const surface = root.querySelector(SURFACE_SELECTOR) as Element;
  // The observer is first called between the first layout and the first paint.
  new ResizeObserver(([{ contentRect }]: ResizeObserverEntry[]): void => {
    const { width, height } = contentRect;
    if (width === 0 || height === 0) return;
    setContent(surface, selectVariant(OPENING_SCENE.variants, width, height).html);
    fitFigure(surface, width, height);
  }).observe(surface);
}

// index.html changes the id of this element in an unsupported browser.
const root = document.getElementById("app");
// A link, a lesson, a mode or stored work opens another scene.
if (root && !location.search && !location.hash && !history.state) showScene(root);

// After a failed download of the app's script, the page has nothing to lose, so a reload is the retry.
const reportScriptFailure = async (): Promise<void> => {
  await showLoadFailure("PFA Lab could not be loaded.");
  location.reload();
};
const mainScript = document.querySelector("script[type=module]");
mainScript?.addEventListener("error", reportScriptFailure);
