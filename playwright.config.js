import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/shell.js";

// `npm start` listens on PORT or 5173. The offset lets both commands run at once in the same environment.
const port = Number(process.env.PORT ?? 5173) + 6;
const BASE_PATH = "/course/pfalab/";

// The tests load the built site from a sub-path and with its content security policy, as users do.
export default defineConfig({
  testDir: "tests/browser",
  workers: 2,
  // In CI, a test that passes only on its second attempt is reported as flaky.
  retries: process.env.CI ? 1 : 0,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    baseURL: `http://localhost:${port}${BASE_PATH}`,
    viewport: { width: 1440, height: 900 },
    // A service worker would hide requests from `page.route`. offline.spec.js enables it.
    serviceWorkers: "block",
    launchOptions: { executablePath: findChromium() },
  },
  webServer: { command: `node scripts/test-server.js ${port} ${BASE_PATH}`, port, timeout: 180_000 },
});
