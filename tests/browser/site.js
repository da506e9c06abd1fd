// A private copy of the built site on its own server, which a test can redeploy or disconnect.

import { once } from "node:events";
import { cpSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import sirv from "sirv";
import { projectRoot } from "../../scripts/shell.js";
import { test as base } from "./fixture.js";

/** The output directory of scripts/test-server.js. */
export const SITE_DIRECTORY = join(projectRoot, "dist-test/dist");

class Site {
  isReachable = true;

  constructor(directory) {
    this.directory = directory;
    cpSync(SITE_DIRECTORY, directory, { recursive: true });
    const serveFile = sirv(directory, { dev: true });
    this.server = createServer((request, response) =>
      this.isReachable ? serveFile(request, response) : response.destroy(),
    ).listen(0, "127.0.0.1");
  }

  get url() {
    return `http://127.0.0.1:${this.server.address().port}/`;
  }

  /** Replaces the site by one whose assets all have other names, and whose `<html>` has `data-redeployed`. */
  redeploy() {
    const assetNames = globSync("*", { cwd: join(this.directory, "assets") });
    const renameAssets = (text) =>
      assetNames.reduce((result, name) => result.replaceAll(name, `new-${name}`), text);
    for (const file of globSync(["index.html", "serviceWorker.js", "assets/*"], { cwd: this.directory })) {
      const content = renameAssets(readFileSync(join(this.directory, file), "latin1"))
        .replace('<html lang="en"', '<html lang="en" data-redeployed')
        .replace(/(revision["`]?:["`])(\w{32})/, "$1new-$2");
      rmSync(join(this.directory, file));
      writeFileSync(join(this.directory, renameAssets(file)), content, "latin1");
    }
  }
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright requires this pattern
  site: async ({}, use, testInfo) => {
    const site = new Site(testInfo.outputPath("site"));
    await once(site.server, "listening");
    await use(site);
    site.server.close();
    site.server.closeAllConnections();
    rmSync(site.directory, { recursive: true });
  },
});
