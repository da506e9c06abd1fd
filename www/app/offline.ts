// Keeps the page working without its server: after a lost connection, and after a redeploy has removed its files.

import { setLoadFailureHandler } from "../engine/wasmModules";
import { isEmbedded, showMessage } from "../state";
import { showLoadFailure } from "./loadFailure";

/** Returns whether a service worker will serve this page's files. It requires HTTPS or localhost. */
async function registerServiceWorker(): Promise<boolean> {
  try {
    const registration = await navigator.serviceWorker.register("serviceWorker.js");
    // An active worker does not control a page that was loaded with a forced reload.
    return !registration.active || navigator.serviceWorker.controller !== null;
  } catch {
    return false;
  }
}

/** Loads the modules that the app imports on demand into the page's memory. scripts/offline.js lists them. */
async function preloadModules(): Promise<void> {
  for (const link of document.querySelectorAll<HTMLLinkElement>("link[data-module]")) {
    const url = link.dataset.module as string;
    // A browser may remember a failed module download until the next reload, so the file is fetched first.
    const response = await fetch(url);
    await response.arrayBuffer();
    if (response.ok) Object.assign(link, { href: url, rel: "modulepreload" });
  }
}

/** Call it when the app has started, so that its downloads do not delay the start. An embedded page stores nothing. */
export async function prepareOfflineUse(): Promise<void> {
  if (import.meta.env.MODE !== "production") return;
  if (!isEmbedded && (await registerServiceWorker())) return;
  // A module that fails to load here is reported when the app imports it.
  await preloadModules().catch((): void => {});
}

/** Offers a retry when the download of the engine or of a module fails. */
export function handleLoadFailures(): void {
  setLoadFailureHandler(async (error: Error, isRemoved: boolean): Promise<void> => {
    await showLoadFailure(`The engine could not be loaded (${error.message}).`);
    if (isRemoved) location.reload();
  });
  addEventListener("vite:preloadError", (): void =>
    showMessage({
      topic: "load",
      tone: "warning",
      text: "A part of PFA Lab could not be loaded. The connection may be down, or the site may have been updated.",
      action: { label: "Reload", onClick: (): void => location.reload() },
    }),
  );
}
