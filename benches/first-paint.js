// Measures when built sites first paint an automaton, and when they respond to input. The sites take turns, and each
// visit has an empty cache. Usage: `node benches/first-paint.js DIRECTORY... [--runs N]`

import { once } from "node:events";
import { globSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { median } from "d3-array";
import { exitWithError, findChromium } from "../scripts/shell.js";

const CONTENT_TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
/** The round-trip time in milliseconds, and the bandwidth in bytes per second. */
const NETWORKS = {
  localhost: undefined,
  "50 Mbit/s, 20 ms": { latency: 20, downloadThroughput: 50e6 / 8 },
  "9 Mbit/s, 60 ms": { latency: 60, downloadThroughput: 9e6 / 8 },
};

/** Serves `directory` with gzip, as GitHub Pages does. */
async function serveSite(directory) {
  const files = globSync(["index.html", "*.js", "assets/*"], { cwd: directory });
  const bodies = new Map(files.map((file) => [file, gzipSync(readFileSync(join(directory, file)))]));
  const server = createServer((request, response) => {
    const file = request.url.slice(1) || "index.html";
    if (!bodies.has(file)) return response.writeHead(404).end();
    const type = CONTENT_TYPES[extname(file)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-encoding": "gzip" }).end(bodies.get(file));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Runs in the page. Records the end of the first frame that contains a state, in any scene and in the running app. */
function observeFrames() {
  const waitForPaint = (selector) =>
    new Promise((resolve) => {
      const checkFrame = () => {
        if (!document.querySelector(selector)) return requestAnimationFrame(checkFrame);
        scheduler.postTask(() => resolve(performance.now()), { priority: "user-blocking" });
      };
      requestAnimationFrame(checkFrame);
    });
  globalThis.paintTimes = Promise.all(
    ["svg [data-state]", "#app:not([data-prerendered]) svg [data-state]"].map(waitForPaint),
  );
}

async function measureVisit(browser, url, network) {
  await using context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  const page = await context.newPage();
  if (network) {
    const session = await context.newCDPSession(page);
    await session.send("Network.enable");
    await session.send("Network.emulateNetworkConditions", {
      offline: false,
      uploadThroughput: -1,
      ...network,
    });
  }
  await page.addInitScript(observeFrames);
  await page.goto(url);
  return await page.evaluate(() => globalThis.paintTimes);
}

const { values, positionals: directories } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "9" } },
});
if (directories.length === 0) exitWithError("Usage: node benches/first-paint.js DIRECTORY... [--runs N]");
const urls = await Promise.all(directories.map(serveSite));
await using browser = await chromium.launch({ executablePath: findChromium() });
// The first visit also loads the browser's own libraries and fonts.
await measureVisit(browser, urls[0]);

console.log(
  "| Network | Site | First automaton (median, ms) | Ratio to the first site | Responds to input (ms) |",
);
console.log("|---|---|---|---|---|");
for (const [networkName, network] of Object.entries(NETWORKS)) {
  const visits = urls.map(() => []);
  for (let runIndex = 0; runIndex < Number(values.runs); runIndex++) {
    for (const [index, url] of urls.entries()) visits[index].push(await measureVisit(browser, url, network));
  }
  const medians = visits.map((times) => [0, 1].map((column) => median(times, (row) => row[column])));
  for (const [index, [paintTime, liveTime]] of medians.entries()) {
    const ratio = (paintTime / medians[0][0]).toFixed(2);
    console.log(
      `| ${networkName} | ${directories[index]} | ${Math.round(paintTime)} | ${ratio} | ${Math.round(liveTime)} |`,
    );
  }
}
