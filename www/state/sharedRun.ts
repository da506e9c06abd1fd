// The link or run file from which the current work was opened, and the verdict on its run.

import { computed, effect, untracked } from "@preact/signals";
import * as v from "valibot";
import type { ModelHandle, Recipe, SharedRunHandle } from "#core";
import { core, findReleaseLink, type Remote } from "../engine";
import { defineField } from "./fields";
import { dismissMessage, type Message, showError, showMessage } from "./messages";
import { areRecipesEqual } from "./recipes";
import { run } from "./store";

export interface SharedRun {
  /** The link, or the content of the run file. */
  origin: string | Blob;
  recipe: Recipe;
  usesComparisonSplit: boolean;
  /** The expected CPU time, if it is long enough that the user must confirm before the run starts. */
  confirmationSeconds?: number;
}

export const recipeSchema: v.GenericSchema<unknown, Recipe> = v.object({
  learner: v.string(),
  settings: v.record(v.string(), v.string()),
  seed: v.number(),
  stop_after: v.optional(v.number()),
});

export const SHARED_RUN_KEY = "sharedRun";

export const sharedRun = defineField<SharedRun | undefined>({
  key: SHARED_RUN_KEY,
  scope: "sample",
  schema: v.object({
    origin: v.union([v.string(), v.blob()]),
    recipe: recipeSchema,
    usesComparisonSplit: v.boolean(),
    confirmationSeconds: v.optional(v.number()),
  }),
  initial: undefined,
});

export function openOrigin(origin: SharedRun["origin"]): Promise<Remote<SharedRunHandle>> {
  return typeof origin === "string" ? core.openLink(origin) : core.openRunFile(origin);
}

/** The displayed model, if it is the result of the shared run. */
const reproducedModel = computed((): Remote<ModelHandle> | undefined => {
  const [linkedRun, displayedRun] = [sharedRun.value, run.value];
  const isSharedRun =
    linkedRun &&
    displayedRun?.status === "finished" &&
    areRecipesEqual(linkedRun.recipe, displayedRun.recipe) &&
    linkedRun.recipe.stop_after === displayedRun.recipe.stop_after &&
    linkedRun.usesComparisonSplit === !!displayedRun.usesComparisonSplit;
  return isSharedRun ? displayedRun.result?.model : undefined;
});

async function showVerdict({ origin }: SharedRun, model: Remote<ModelHandle>): Promise<void> {
  const handle = await openOrigin(origin);
  const { is_exact: isExact, text, release } = await handle.checkReproduction(model);
  const verdict: Message = {
    topic: "verdict",
    tone: isExact === undefined ? "info" : isExact ? "success" : "warning",
    text,
  };
  if (reproducedModel.peek() === model) showMessage(verdict);
  const releaseUrl = release && (await findReleaseLink(release, handle));
  if (!releaseUrl || reproducedModel.peek() !== model) return;
  const action = { label: `Open in PFA Lab ${release}`, onClick: (): void => location.assign(releaseUrl) };
  showMessage({ ...verdict, action });
}

// The verdict is derived from the state, so it is shown exactly while its model is, however that model was reached.
effect((): void => {
  const model = reproducedModel.value;
  untracked((): void => {
    dismissMessage("verdict");
    if (model) showVerdict(sharedRun.value as SharedRun, model).catch(showError);
  });
});
