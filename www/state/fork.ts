// Keeps results from being overwritten. Before an action replaces one, the page continues under a new work id, so the
// result stays in the previous work, which Back and Recent open.

import { batch } from "@preact/signals";
import type { Recipe } from "#core";
import { type Field, type FieldScope, listResultFields } from "./fields";
import { pendingRun, type RunState } from "./runState";
import {
  createWorkId,
  type DisplayedRun,
  engineVersion,
  findLearner,
  importedModel,
  recipe,
  run,
  workId,
} from "./store";

const MIN_EXPENSIVE_RUN_SECONDS = 1.5;

/** The results that another work already keeps. */
const keptResults = new Set<unknown>();

/** Whether the run is too slow to repeat unnoticed, or belongs to a learner that runs only when Learn is pressed. */
export function isExpensiveRun({ recipe, seconds }: Pick<RunState, "recipe" | "seconds">): boolean {
  const family = findLearner(recipe.learner)?.family;
  return seconds >= MIN_EXPENSIVE_RUN_SECONDS || family === "sampling" || family === "fitting";
}

function getRunOutput(currentRun: DisplayedRun | RunState | undefined): unknown {
  return currentRun?.result?.model ?? currentRun?.checkpoint?.lastRound;
}

/** Lists the results that the end of `scope` would discard. */
function listResults(scope: FieldScope): unknown[] {
  const currentRun = run.peek() ?? pendingRun.peek();
  // This engine may not reproduce the result of another version.
  const isRunKept = currentRun && (isExpensiveRun(currentRun) || currentRun.engine !== engineVersion.peek());
  return [
    isRunKept ? getRunOutput(currentRun) : undefined,
    importedModel.peek(),
    ...listResultFields(scope).map((field: Field): unknown => field.signal.peek()),
  ].filter((result: unknown): boolean => result !== undefined);
}

/** Continues under a new work id. If given, `previousRecipe` is left in the form of the previous work. */
export function forkWork(previousRecipe?: Recipe): void {
  const formRecipe = recipe.peek();
  keptResults.clear();
  for (const result of listResults("work")) keptResults.add(result);
  if (previousRecipe) recipe.value = previousRecipe;
  batch((): void => {
    workId.value = createWorkId();
    recipe.value = formRecipe;
  });
}

/** Forks the work if the end of `scope` would discard a result that no other work keeps. */
export function forkWorkToKeepResults(scope: FieldScope, previousRecipe?: Recipe): void {
  if (listResults(scope).some((result: unknown): boolean => !keptResults.has(result)))
    forkWork(previousRecipe);
}

/** Records that the displayed run is also a part of another result, so that replacing it needs no fork. */
export function markDisplayedRunAsKept(): void {
  keptResults.add(getRunOutput(run.peek()));
}

export function resetKeptResults(): void {
  keptResults.clear();
}
