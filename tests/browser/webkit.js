// Controls WebKitGTK through WebDriver, on a virtual display. Playwright supports only its own build of WebKit.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { Builder } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { findWebKitDriver } from "../../scripts/shell.js";
import { expect, test } from "./fixture.js";

const TIMEOUT_MILLISECONDS = 80_000;

export function skipWithoutWebKit() {
  test.skip(!findWebKitDriver() && !process.env.CI, "WebKitWebDriver is not installed");
}

/** Starts a browser whose storage is ephemeral, as in a private window. Disposing of it ends all its processes. */
export async function startWebKit() {
  await using cleanup = new AsyncDisposableStack();
  const displayServer = cleanup.use(spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1440x900x24"]));
  const [displayNumber] = await once(displayServer.stdout, "data");
  const port = await findFreePort();
  const env = { ...process.env, DISPLAY: `:${Number(displayNumber)}`, GDK_BACKEND: "x11" };
  cleanup.use(spawn(findWebKitDriver(), [`--port=${port}`], { env, stdio: "ignore" }));
  const serverUrl = `http://127.0.0.1:${port}`;
  await waitForServer(serverUrl, TIMEOUT_MILLISECONDS);
  const driver = await new Builder()
    .disableEnvironmentOverrides()
    .usingServer(serverUrl)
    .withCapabilities({ browserName: "MiniBrowser", timeouts: { script: TIMEOUT_MILLISECONDS } })
    .build();
  cleanup.defer(() => driver.quit());

  const evaluate = (action, ...args) => driver.executeScript(action, ...args);
  const waitUntil = (condition, ...args) =>
    expect.poll(() => evaluate(condition, ...args), { timeout: TIMEOUT_MILLISECONDS }).toBeTruthy();
  const waitForGraph = () =>
    waitUntil(() =>
      document.querySelector("#app:has([data-status=finished]) [aria-busy=false] [data-state]"),
    );
  const openPage = async (url) => {
    await driver.get(url);
    await waitForGraph();
  };
  const resources = cleanup.move();
  return {
    driver,
    evaluate,
    waitUntil,
    waitForGraph,
    openPage,
    [Symbol.asyncDispose]: () => resources.disposeAsync(),
  };
}
