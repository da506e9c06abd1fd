// `AppState` is everything that the user would miss. Autosave, Back, Recent, links and run files are derived from it.

import type { Recipe } from "#core";
import { core, getWorkerCount } from "../engine";
import { formatDuration } from "../lib/format";
import { beginWork, isLiveLearningEnabled, readSource, startAutomaticLearning } from "./actions";
import { type FieldValues, getFieldValues } from "./fields";
import { launchRun, requestRun, setRecipeError, showStoredRun, startLearning } from "./learning";
import { showError, showMessage } from "./messages";
import { areRecipesEqual, toFormRecipe } from "./recipes";
import { getStoredResult, pendingRun, type RunState, toRunState } from "./runState";
import { type SharedRun, sharedRun } from "./sharedRun";
import {
  engineVersion,
  type ImportedModel,
  importedModel,
  recipe,
  run,
  type Source,
  source,
  workId,
  workName,
} from "./store";
import { type View, view } from "./view";

/** A run that was interrupted sooner than this is restarted. A longer one may have crashed the tab. */
const MAX_RESTARTED_RUN_SECONDS = 1;

/** The only release that did not record its version with every run. */
const FIRST_VERSION = "0.1.0";

/** It is immutable, and consists of plain data and attachments. It is a stored format, so keys may only be added. */
export interface AppState {
  id: string;
  name?: string;
  source: Source;
  /** The recipe in the learner form, which may differ from the run's recipe. */
  recipe: Recipe;
  view: View;
  fields: FieldValues;
  run?: RunState;
  importedModel?: ImportedModel;
}

/** Returns the current state. An effect that calls this function runs again whenever the state changes. */
export function getAppState(): AppState {
  // After an edit, the previous sample's run stays on screen until the next one replaces it.
  const displayedRun = run.value?.sample.source === source.value ? run.value : undefined;
  return {
    id: workId.value,
    name: workName.value,
    source: source.value,
    recipe: recipe.value,
    view: view.value,
    fields: getFieldValues(),
    run: displayedRun ? toRunState(displayedRun) : pendingRun.value,
    importedModel: importedModel.value,
  };
}

async function startSharedRun(shared: SharedRun): Promise<void> {
  if (shared.confirmationSeconds === undefined) return requestRun(shared);
  const duration = formatDuration(shared.confirmationSeconds / getWorkerCount());
  const runSharedRun = (): void => {
    recipe.value = toFormRecipe(shared.recipe);
    void requestRun(shared);
  };
  showMessage({
    topic: "link",
    tone: "info",
    text: `Reproducing this run on this computer will take about ${duration}.`,
    action: { label: "Run it", onClick: runSharedRun },
  });
}

/** Shows a warning if the displayed run, which `version` stored without its model, may have had another result. */
async function reportChangedResult(version: string): Promise<void> {
  const displayedRun = run.peek();
  if (!displayedRun?.result || version === engineVersion.peek()) return;
  const { sample, recipe: runRecipe, result } = displayedRun;
  const hasChanged = await core.hasResultChanged(sample.handle, runRecipe, result.model, version);
  if (!hasChanged || run.peek()?.id !== displayedRun.id) return;
  showMessage({
    topic: "stored",
    tone: "warning",
    text: `PFA Lab ${version} stored this work without its model, so version ${engineVersion.peek()} learned it again. The learner has changed, so the result may differ.`,
  });
}

async function repeatRun(state: RunState): Promise<void> {
  if (state.status !== "finished" && state.seconds >= MAX_RESTARTED_RUN_SECONDS) {
    const text = "The last run was interrupted before it produced a model. Press Learn to try again.";
    showMessage({ topic: "link", tone: "warning", text });
    return;
  }
  const handleFinish = (): void => void reportChangedResult(state.engine ?? FIRST_VERSION).catch(showError);
  await requestRun({ ...state, onFinish: state.status === "finished" ? handleFinish : undefined });
}

/** Starts a run if the page was closed between a change to the form and the run that live learning then starts. */
async function applyFormRecipe({ recipe: runRecipe, engine }: RunState): Promise<void> {
  const formRecipe = recipe.peek();
  try {
    const resolvedRecipe = await core.resolveRecipe(formRecipe);
    const isStale = engine === engineVersion.peek() && !areRecipesEqual(resolvedRecipe, runRecipe);
    if (isStale && recipe.peek() === formRecipe && isLiveLearningEnabled()) await startLearning();
  } catch (error) {
    if (recipe.peek() === formRecipe) setRecipeError(error);
  }
}

async function restoreRun(state: RunState): Promise<void> {
  const [result, isFinished] = [getStoredResult(state), state.status === "finished"];
  const checkpoint =
    state.checkpoint && state.engine === engineVersion.peek()
      ? { ...state.checkpoint, events: state.checkpoint.events.value }
      : undefined;
  if (checkpoint && (!result || (!isFinished && checkpoint.roundCount > (result.recipe.stop_after ?? 0)))) {
    launchRun(state, { checkpoint, result, startsStopped: !isFinished });
  } else if (result) {
    const [status, events] = [isFinished ? "finished" : "stopped", state.events?.value ?? []] as const;
    showStoredRun({ ...state, status, error: undefined, result, events, checkpoint });
  } else {
    return repeatRun(state);
  }
  await applyFormRecipe(state);
}

/**
 * Replaces the current state by `state`. A stored model is displayed and is never learned again. If `state` has no
 * run, its shared run starts, or else its recipe if `startsLearning` and the learner starts automatically.
 */
export async function restoreAppState(state: AppState, startsLearning = true): Promise<void> {
  const storedImport = state.importedModel?.handle ? state.importedModel : undefined;
  beginWork(state.source, { ...state, importedModel: storedImport }, state.id);
  if (!(await readSource()) || importedModel.peek()) return;
  const linkedRun = sharedRun.peek();
  if (state.run) await restoreRun(state.run);
  else if (linkedRun && areRecipesEqual(linkedRun.recipe, recipe.peek())) await startSharedRun(linkedRun);
  else if (startsLearning) await startAutomaticLearning();
}
