import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildMissingReleases, listTaggedReleases } from "../../scripts/releases.js";

/** Commits and tags a project whose build writes a page that contains `version`. */
function commitRelease(repository, version, tag) {
  const runGit = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.org", ...args], {
      cwd: repository,
    });
  const buildCommand = `mkdir dist && echo "page ${version}" > dist/index.html`;
  writeFileSync(
    join(repository, "package.json"),
    JSON.stringify({ version, scripts: { build: buildCommand } }),
  );
  runGit("init", "--quiet");
  runGit("add", ".");
  runGit("commit", "--quiet", "--message", version);
  runGit("tag", tag);
}

test("each release tag is built from its own revision, once", { timeout: 60_000 }, () => {
  using repository = mkdtempDisposableSync(join(tmpdir(), "pfalab-"));
  using site = mkdtempDisposableSync(join(tmpdir(), "pfalab-"));
  commitRelease(repository.path, "1.0.0", "v1.0.0");
  commitRelease(repository.path, "1.1.0", "v1.1.0");
  commitRelease(repository.path, "1.2.0", "experiment");
  buildMissingReleases(site.path, repository.path, listTaggedReleases(repository.path));
  expect(readdirSync(join(site.path, "v"))).toEqual(["1.0.0", "1.1.0"]);
  expect(readFileSync(join(site.path, "v/1.0.0/index.html"), "utf8")).toBe("page 1.0.0\n");
  expect(() => buildMissingReleases(site.path, repository.path, { "1.0.0": "missing" })).not.toThrow();
  expect(() => buildMissingReleases(site.path, repository.path, { "2.0.0": "experiment" })).toThrow(
    "has version 1.2.0 in package.json, expected 2.0.0",
  );
});
