// The Vite plugins that let the hosted site work offline. See www/app/offline.ts and www/offline/serviceWorker.ts.

import { VitePWA } from "vite-plugin-pwa";

/** Lists the modules that are imported on demand in `<link>` tags, which have no effect until the page sets `rel`. */
function listLazyModules() {
  return {
    name: "list-lazy-modules",
    apply: "build",
    transformIndexHtml: (_html, { bundle }) =>
      Object.values(bundle)
        .filter(({ type, isEntry }) => type === "chunk" && !isEntry)
        .map(({ fileName }) => ({
          tag: "link",
          attrs: { "data-module": `./${fileName}` },
          injectTo: "head",
        })),
  };
}

export function offlineSupport() {
  const serviceWorker = VitePWA({
    strategies: "injectManifest",
    srcDir: "www/offline",
    filename: "serviceWorker.ts",
    injectRegister: false,
    manifest: false,
    injectManifest: {
      rollupFormat: "iife",
      buildPlugins: { vite: [{ name: "quiet", config: () => ({ logLevel: "warn" }) }] },
      globPatterns: ["index.html", "assets/**"],
      maximumFileSizeToCacheInBytes: Number.MAX_SAFE_INTEGER,
    },
  });
  return [listLazyModules(), serviceWorker];
}
