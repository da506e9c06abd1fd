// Adds each release to a built site, under v/VERSION/, so that a link can be opened in the version that created it.
// Usage: `node scripts/releases.js DIRECTORY` builds the releases that DIRECTORY/v/ does not contain yet.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hashInlineCode } from "./policy.js";
import { exitWithError, projectRoot } from "./shell.js";

/** The commits of the releases that have no tag of the form `v1.2.3`. */
const UNTAGGED_RELEASES = { "0.1.0": "d2d54dc21e11cb4cce40b475388d4406b0e5027f" };

/** Returns the git revision of each release, keyed by version. */
export function listTaggedReleases(repository) {
  const tags = execFileSync("git", ["tag"], { cwd: repository, encoding: "utf8" }).split("\n");
  return Object.fromEntries(
    tags.filter((tag) => /^v\d+\.\d+\.\d+$/.test(tag)).map((tag) => [tag.slice(1), tag]),
  );
}

/**
 * All paths of a site share their IndexedDB databases, and a release must not prune or overwrite work that a later
 * one stored. This adds a script to `html` that appends `version` to the name of every database.
 */
function isolateStorage(html, version) {
  const code = `for (const method of ["open", "deleteDatabase"]) {
      const originalMethod = IDBFactory.prototype[method];
      IDBFactory.prototype[method] = function (name, ...rest) {
        return originalMethod.call(this, name + "@${version}", ...rest);
      };
    }`;
  return html
    .replace("script-src ", `script-src ${hashInlineCode(code)} `)
    .replace("<script", () => `<script>${code}</script>\n    <script`);
}

/** Copies the built site of one release into `siteDirectory`. */
export function addRelease(siteDirectory, version, builtDirectory) {
  const directory = join(siteDirectory, "v", version);
  cpSync(builtDirectory, directory, { recursive: true });
  const pagePath = join(directory, "index.html");
  writeFileSync(pagePath, isolateStorage(readFileSync(pagePath, "utf8"), version));
  // www/engine/releases.ts reads this file. It is written last, so it also marks a complete copy.
  writeFileSync(join(directory, "version.txt"), `${version}\n`);
}

/** Builds each of `releases` that `siteDirectory` lacks, with that release's own `npm run build`. */
export function buildMissingReleases(siteDirectory, repository, releases) {
  for (const [version, revision] of Object.entries(releases)) {
    if (existsSync(join(siteDirectory, "v", version, "version.txt"))) continue;
    using checkout = mkdtempDisposableSync(join(tmpdir(), "pfalab-"));
    const options = { cwd: checkout.path, stdio: "inherit" };
    execFileSync("git", ["clone", "--quiet", "--no-checkout", repository, "."], options);
    execFileSync("git", ["checkout", "--quiet", revision], options);
    const packageVersion = JSON.parse(readFileSync(join(checkout.path, "package.json"))).version;
    if (packageVersion !== version) {
      throw new Error(
        `revision ${revision} has version ${packageVersion} in package.json, expected ${version}`,
      );
    }
    execFileSync("npm", ["run", "--silent", "build"], options);
    addRelease(siteDirectory, version, join(checkout.path, "dist"));
  }
}

if (import.meta.main) {
  const [siteDirectory] = process.argv.slice(2);
  if (!siteDirectory) exitWithError("Usage: node scripts/releases.js DIRECTORY");
  buildMissingReleases(siteDirectory, projectRoot, {
    ...UNTAGGED_RELEASES,
    ...listTaggedReleases(projectRoot),
  });
}
