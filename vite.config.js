import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";
import { licenceNotices } from "./scripts/licences.js";
import { offlineSupport } from "./scripts/offline.js";
import { contentSecurityPolicy } from "./scripts/policy.js";
import { openingScene } from "./scripts/prerender/plugin.js";

const port = Number(process.env.PORT ?? 5173);

export default defineConfig(({ mode }) => {
  const isOffline = mode === "offline";
  return {
    base: "./",
    plugins: [
      licenceNotices(),
      isOffline
        ? viteSingleFile({ outputFileName: "pfalab-offline.html" })
        : [offlineSupport(), openingScene()],
      contentSecurityPolicy(isOffline),
    ],
    build: {
      // The oldest browsers that pass the check in index.html.
      target: ["chrome123", "firefox125", "safari17.5"],
      emptyOutDir: !isOffline,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 4000,
      // Rendering the opening scene is expected to take most of the build.
      rolldownOptions: { checks: { bundlerTimings: false } },
    },
    server: { port, watch: { ignored: [`${import.meta.dirname}/target/**`] } },
    preview: { port },
    optimizeDeps: { entries: ["index.html"] },
  };
});
