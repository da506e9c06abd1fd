// Finds other releases on the site that serves this page. scripts/releases.js publishes each under `v/VERSION/`.

import type { SharedRunHandle } from "#core";
import type { Remote } from "./remote";

const VERSION_PATTERN = /^\d+\.\d+\.\d+$/;
const RELEASE_PATH_PATTERN = /\/v\/\d+\.\d+\.\d+\/$/;

function getReleaseUrl(version: string): URL {
  const directory = new URL("./", location.href);
  return new URL(`${RELEASE_PATH_PATTERN.test(directory.pathname) ? "../" : "v/"}${version}/`, directory);
}

/** Reads a marker file, because some hosts answer a request for a missing path with their main page. */
async function isReleasePublished(version: string, releaseUrl: URL): Promise<boolean> {
  const response = await fetch(new URL("version.txt", releaseUrl));
  return response.ok && (await response.text()).trim() === version;
}

/**
 * Returns the link that opens `shared` in release `version`. Returns `undefined` if this site does not have that
 * release or cannot be reached, or if the run is too large for a link.
 */
export async function findReleaseLink(
  version: string,
  shared: Remote<SharedRunHandle>,
): Promise<string | undefined> {
  if (import.meta.env.MODE === "offline" || !VERSION_PATTERN.test(version)) return undefined;
  const releaseUrl = getReleaseUrl(version);
  try {
    if (!(await isReleasePublished(version, releaseUrl))) return undefined;
    return (await shared.toLink(releaseUrl.href + location.search)).url;
  } catch {
    return undefined;
  }
}
