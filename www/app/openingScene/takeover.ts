// Renders the app invisibly behind the static opening scene, and replaces the scene once the two look the same.

import { isSceneComplete } from "./figure";
import type { InputRecording } from "./recording";
import { replaceScene } from "./replay";

/** The app is considered settled when its DOM has not changed for this long. */
const POLL_INTERVAL_MILLISECONDS = 50;
/** The app takes over after this many polls even if it has no figure, as in a background tab. */
const MAX_POLL_COUNT = 100;
const MAX_PAINT_DELAY_MILLISECONDS = 200;

/** Creates an invisible host with the page's size and styles. Its shadow root keeps ids and labels unique. */
function createHiddenHost(app: HTMLElement): HTMLElement {
  const host = document.createElement("div");
  host.inert = true;
  host.style.cssText = "position: absolute; inset: 0; overflow: hidden; opacity: 0";
  const styles = [...document.querySelectorAll("style")].map((style: Node): Node => style.cloneNode(true));
  host.attachShadow({ mode: "closed" }).append(...styles, app);
  return document.body.appendChild(host);
}

/** On a fast connection this script runs before the scene is painted. A background tab has no frames. */
function waitForPaint(): Promise<void> {
  return new Promise((resolve: () => void): void => {
    requestAnimationFrame((): number => setTimeout(resolve));
    setTimeout(resolve, MAX_PAINT_DELAY_MILLISECONDS);
  });
}

async function waitUntilSettled(app: HTMLElement, recording: InputRecording): Promise<void> {
  let previousHtml = "";
  for (let pollCount = 0; ; pollCount++) {
    const html = app.innerHTML;
    const isReady = html === previousHtml && (isSceneComplete(app) || app.querySelector("[role=alert]"));
    if ((isReady || pollCount >= MAX_POLL_COUNT) && !recording.isGestureActive) return;
    previousHtml = html;
    await new Promise((resolve: TimerHandler): number => setTimeout(resolve, POLL_INTERVAL_MILLISECONDS));
  }
}

/** Calls `renderApp` with the app's container. `startup` settles when the initial work has been opened. */
export async function mountApp(
  root: HTMLElement,
  renderApp: (container: HTMLElement) => void,
  startup: Promise<void>,
): Promise<void> {
  const recording = window.openingSceneInput;
  if (!recording) {
    renderApp(root);
    return startup;
  }
  await waitForPaint();
  const app = document.createElement("div");
  const host = createHiddenHost(app);
  renderApp(app);
  await startup;
  await waitUntilSettled(app, recording);
  replaceScene(root, app, recording);
  host.remove();
  delete window.openingSceneInput;
}
