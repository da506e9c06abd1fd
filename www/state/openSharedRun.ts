// Opens a link or a run file as new work.

import { createSource } from "./actions";
import { restoreAppState } from "./appState";
import { getSessionValues } from "./fields";
import { decodeLinkState } from "./linkState";
import { toFormRecipe } from "./recipes";
import { SHARED_SAMPLE_NAME } from "./secondSample";
import { openOrigin, SHARED_RUN_KEY, type SharedRun } from "./sharedRun";
import { createWorkId } from "./store";

async function openSharedRun(origin: SharedRun["origin"], name: string, id: string): Promise<void> {
  const openedRun = await (await openOrigin(origin)).getContents();
  const { runKind, fields, ...state } = decodeLinkState(openedRun.view, createSource(openedRun, name));
  const linkedRun: SharedRun = {
    origin,
    recipe: openedRun.recipe,
    usesComparisonSplit: runKind === "comparison-split",
    confirmationSeconds: openedRun.confirmation_seconds,
  };
  const sharedRunValues = runKind === "none" ? {} : { [SHARED_RUN_KEY]: linkedRun };
  await restoreAppState(
    {
      ...state,
      id,
      recipe: toFormRecipe(openedRun.recipe),
      fields: { ...getSessionValues(), ...fields, ...sharedRunValues },
    },
    false,
  );
}

export function openLink(url: string, id: string = createWorkId()): Promise<void> {
  return openSharedRun(url, SHARED_SAMPLE_NAME, id);
}

export function openRunFile(name: string, file: Blob): Promise<void> {
  return openSharedRun(file, name, createWorkId());
}
