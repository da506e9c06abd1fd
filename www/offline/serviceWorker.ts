// Caches the whole site on the first visit.
//
// A page load asks the server first, so it gets a new deployment at once. The new service worker adds its files to
// the same cache, and removes the old ones only when it activates, which is after the last open tab has closed.

import { cacheNames, clientsClaim } from "workbox-core";
import { type PrecacheEntry, precache } from "workbox-precaching";

declare const self: ServiceWorkerGlobalScope & { __WB_MANIFEST: PrecacheEntry[] };

/** A connection that does not answer within this time is treated as down, if the page is cached. */
const NETWORK_TIMEOUT_MILLISECONDS = 3000;
const SITE_URL = new URL("./", location.href).href;
const PAGE_URL = `${SITE_URL}index.html`;

/** Returns the page of the newest deployment. It is cached after its other files, so those are complete. */
async function findCachedPage(): Promise<Response | undefined> {
  const cache = await caches.open(cacheNames.precache);
  return (await cache.matchAll(PAGE_URL, { ignoreSearch: true, ignoreVary: true })).at(-1);
}

async function loadPage(request: Request): Promise<Response> {
  const download = fetch(request, { cache: "no-cache" });
  const timeout = new Promise<undefined>((resolve: TimerHandler): number =>
    setTimeout(resolve, NETWORK_TIMEOUT_MILLISECONDS),
  );
  const response = await Promise.race([download, timeout]).catch((): undefined => undefined);
  return response && response.status < 500 ? response : ((await findCachedPage()) ?? download);
}

/** An asset's name contains the hash of its content, so the copy of any deployment is valid. */
async function loadAsset(request: Request): Promise<Response> {
  return (await caches.match(request.url, { ignoreVary: true })) ?? fetch(request);
}

const isPage = ({ url }: PrecacheEntry): number => Number(url === "index.html");
precache(
  self.__WB_MANIFEST.toSorted(
    (left: PrecacheEntry, right: PrecacheEntry): number => isPage(left) - isPage(right),
  ),
);
clientsClaim();

self.addEventListener("fetch", (event: FetchEvent): void => {
  const { request } = event;
  const [url] = request.url.split(/[?#]/);
  if (request.mode === "navigate" && (url === SITE_URL || url === PAGE_URL)) {
    event.respondWith(loadPage(request));
  } else if (url.startsWith(`${SITE_URL}assets/`)) {
    event.respondWith(loadAsset(request));
  }
});
