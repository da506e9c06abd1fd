// Actions that start, control and display a run.

import { batch, signal } from "@preact/signals";
import type { LearnerComparisonHandle, LearnerInfo, ModelHandle, Recipe } from "#core";
import {
  core,
  createLazyHandle,
  getErrorMessage,
  getErrorSetting,
  type Remote,
  Run,
  type RunOptions,
  type RunResult,
  type RunSnapshot,
  releaseHandle,
} from "../engine";
import { resetFields } from "./fields";
import { forkWork, forkWorkToKeepResults } from "./fork";
import { dismissMessage } from "./messages";
import { areRecipesEqual, toFormRecipe } from "./recipes";
import { pendingRun } from "./runState";
import { sharedRun } from "./sharedRun";
import {
  type DisplayedRun,
  engineVersion,
  findLearner,
  importedModel,
  invalidSettingName,
  type LoadedSample,
  recipe,
  recipeError,
  run,
  sample,
} from "./store";

/** The previous model stays on screen for this long before a new run without a result is displayed. */
const DISPLAY_DELAY_MILLISECONDS = 300;

let activeRun: Run | undefined;
/** Incremented to invalidate a pending `startLearning`. */
let lastRequestId = 0;
let displayTimer: number | undefined;

/** Whether a run has been requested but is not displayed yet. */
export const isStarting = signal(false);

/** Together with the current sample, this determines a run. */
export interface RunRequest extends Pick<DisplayedRun, "recipe" | "usesComparisonSplit"> {
  /** Called after the finished run has been displayed. */
  onFinish?: () => void;
}

/** Shows `error` in the learner form, or clears the form's error if `error` is undefined. */
export function setRecipeError(error: unknown): void {
  batch((): void => {
    recipeError.value = error === undefined ? undefined : getErrorMessage(error);
    invalidSettingName.value = getErrorSetting(error);
  });
}

function isSameRun(left: DisplayedRun, right: DisplayedRun | undefined): boolean {
  return (
    left.sample.source === right?.sample.source &&
    areRecipesEqual(left.recipe, right.recipe) &&
    left.engine === right.engine &&
    !left.usesComparisonSplit === !right.usesComparisonSplit
  );
}

function setDisplayedRun(nextRun: DisplayedRun | undefined): void {
  const previousRun = run.peek();
  batch((): void => {
    if (importedModel.peek() || (previousRun && !isSameRun(previousRun, nextRun))) resetFields("model");
    run.value = nextRun;
    pendingRun.value = undefined;
    importedModel.value = undefined;
    isStarting.value = false;
  });
  if (previousRun?.result?.model !== nextRun?.result?.model) releaseHandle(previousRun?.result?.model);
}

/** Cancels the active run and any pending start. The displayed result and its checkpoint remain. */
export function abortActiveRun(): void {
  lastRequestId++;
  clearTimeout(displayTimer);
  activeRun?.cancel();
  activeRun = undefined;
  isStarting.value = false;
  const displayedRun = run.peek();
  if (displayedRun?.status === "running" || displayedRun?.status === "paused") {
    run.value = { ...displayedRun, status: "stopped" };
  }
}

/** Returns the split on which learners are compared with `seed`, and the sample of its training strings. */
export function createComparisonSplit(
  loadedSample: LoadedSample,
  seed: number,
): { split: Remote<LearnerComparisonHandle>; training: LoadedSample } {
  const split = createLazyHandle(loadedSample.handle, "createLearnerComparison", seed);
  const handle = createLazyHandle(split, "getTrainingSample", loadedSample.handle);
  return { split, training: { ...loadedSample, handle } };
}

/** Starts a run of a resolved recipe on the current sample. It changes neither the form nor the work id. */
export function launchRun(request: RunRequest, resumeFrom?: RunOptions["resumeFrom"]): void {
  const [loadedSample, learner] = [sample.peek(), findLearner(request.recipe.learner) as LearnerInfo];
  if (!loadedSample) return;
  const { recipe: runRecipe, usesComparisonSplit } = request;
  const comparison = usesComparisonSplit ? createComparisonSplit(loadedSample, runRecipe.seed) : undefined;
  const runSample = comparison?.training ?? loadedSample;
  abortActiveRun();
  isStarting.value = true;
  dismissMessage("link");
  const displaySnapshot = (snapshot: RunSnapshot): void => {
    clearTimeout(displayTimer);
    let { result } = snapshot;
    if (comparison && result && snapshot.status === "finished") {
      result = { ...result, model: createLazyHandle(comparison.split, "attachHeldOutFit", result.model) };
    }
    const description = { sample: runSample, learner, recipe: runRecipe, usesComparisonSplit };
    setDisplayedRun({ ...snapshot, ...description, result, id: newRun.id, engine: engineVersion.peek() });
  };
  const handleChange = (snapshot: RunSnapshot): void => {
    const isDisplayed = run.peek()?.id === newRun.id;
    if (snapshot.status !== "running" || snapshot.result || isDisplayed) displaySnapshot(snapshot);
    if (snapshot.status === "finished") request.onFinish?.();
  };
  const newRun: Run = new Run(runSample.handle, runRecipe, handleChange, {
    recordsCheckpoints: true,
    resumeFrom,
  });
  activeRun = newRun;
  if (resumeFrom) displaySnapshot(newRun.snapshot);
  else
    displayTimer = window.setTimeout(
      (): void => displaySnapshot(newRun.snapshot),
      DISPLAY_DELAY_MILLISECONDS,
    );
}

/** Resolves `request.recipe`, and starts it unless it is invalid or another request supersedes it. */
export async function requestRun(request: RunRequest): Promise<void> {
  if (!sample.peek()) return;
  const requestId = ++lastRequestId;
  isStarting.value = true;
  let resolvedRecipe: Recipe;
  try {
    resolvedRecipe = await core.resolveRecipe(request.recipe);
  } catch (error) {
    if (requestId === lastRequestId) {
      setRecipeError(error);
      isStarting.value = false;
    }
    return;
  }
  if (requestId !== lastRequestId) return;
  abortActiveRun();
  setRecipeError(undefined);
  const [previousRun, linkedRun] = [run.peek(), sharedRun.peek()];
  if (previousRun || importedModel.peek())
    forkWorkToKeepResults("model", previousRun && toFormRecipe(previousRun.recipe));
  // The form cannot express a shared run that was stopped, or that is a part of a comparison.
  const isSharedRun = linkedRun && !previousRun?.result && areRecipesEqual(linkedRun.recipe, resolvedRecipe);
  launchRun(isSharedRun ? linkedRun : { ...request, recipe: resolvedRecipe });
}

/** Starts a run on the current sample, and shows `nextRecipe` in the form. It defaults to the form's recipe. */
export function startLearning(nextRecipe: Recipe = recipe.peek(), onFinish?: () => void): Promise<void> {
  recipe.value = toFormRecipe(nextRecipe);
  return requestRun({ recipe: nextRecipe, onFinish });
}

export function pauseRun(): void {
  activeRun?.pause();
}

export function stopRun(): void {
  activeRun?.stop();
}

/** Resumes a paused or stopped run. If the engine no longer has it, it continues from its checkpoint, or restarts. */
export function resumeRun(): void {
  const displayedRun = run.peek();
  if (!displayedRun) return;
  const { id, checkpoint, result, recipe, usesComparisonSplit } = displayedRun;
  if (id === activeRun?.id && activeRun.isResumable) activeRun.resume();
  else if (checkpoint) launchRun(displayedRun, { checkpoint, result, startsStopped: false });
  else void requestRun({ recipe, usesComparisonSplit });
}

/** Cancels the run and discards its result. */
export function cancelRun(): void {
  abortActiveRun();
  setDisplayedRun(undefined);
}

/** Displays a run of the current sample that the engine is not executing. */
export function showStoredRun(
  storedRun: RunSnapshot & RunRequest & { engine?: string; result: RunResult },
): void {
  const [loadedSample, learner] = [sample.peek(), findLearner(storedRun.recipe.learner)];
  if (!loadedSample || !learner) return;
  const runSample = storedRun.usesComparisonSplit
    ? createComparisonSplit(loadedSample, storedRun.recipe.seed).training
    : loadedSample;
  // A negative id cannot collide with the id of a `Run`.
  setDisplayedRun({ ...storedRun, id: -++lastRequestId, sample: runSample, learner });
}

/** Frees the checkpoint of the displayed run, if the run has finished with `storedModel`. */
export function discardCheckpoint(storedModel: Remote<ModelHandle>): void {
  const displayedRun = run.peek();
  if (
    displayedRun?.checkpoint &&
    displayedRun.status === "finished" &&
    displayedRun.result?.model === storedModel
  ) {
    run.value = { ...displayedRun, checkpoint: undefined };
  }
}

/** Displays an imported model instead of a run. */
export function showModel(name: string, handle: Remote<ModelHandle>): void {
  abortActiveRun();
  if (run.peek() || pendingRun.peek() || importedModel.peek()) forkWork();
  batch((): void => {
    setDisplayedRun(undefined);
    dismissMessage("link");
    importedModel.value = { name, handle };
  });
}
