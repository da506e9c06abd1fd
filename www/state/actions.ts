// Actions that open or change the sample and the recipe, and start the runs that follow from those changes.

import { batch } from "@preact/signals";
import type { OpenedRun, ReadOptions, Recipe } from "#core";
import { core, getErrorChoices, getErrorCode, getErrorMessage, releaseHandle } from "../engine";
import { createTextContent, decompressedBlobs } from "./content";
import { type FieldValues, resetFields, setFieldValues } from "./fields";
import { forkWork, forkWorkToKeepResults, resetKeptResults } from "./fork";
import { abortActiveRun, cancelRun, setRecipeError, startLearning } from "./learning";
import { dismissMessage, showMessage } from "./messages";
import { areRecipesEqual, removeOverrules, toFormRecipe } from "./recipes";
import { pendingRun, type RunState } from "./runState";
import {
  createWorkId,
  findLearner,
  type ImportedModel,
  importedModel,
  isReading,
  type LoadedSample,
  learners,
  recipe,
  run,
  type Source,
  sample,
  sampleError,
  sampleErrorChoices,
  sampleErrorCode,
  source,
  workId,
  workName,
} from "./store";
import { setView, type View, view } from "./view";

/** Up to this sample size, state-merging and n-gram learners are fast enough to run after every edit. */
const MAX_LIVE_SYMBOL_COUNT = 2_000_000;
const EDIT_DEBOUNCE_MILLISECONDS = 250;

/** Incremented to invalidate a pending `readSource`. */
let lastReadRequestId = 0;
let debounceTimer: number | undefined;
/** Whether the user, rather than an example or a link, selected the learner. If so, a new sample keeps it. */
let isLearnerUserSelected = false;

function createDefaultRecipe(): Recipe {
  return { learner: learners.peek()[0].name, settings: {}, seed: 1 };
}

export function getSourceBlob({ content }: Source): Blob {
  return content instanceof Blob ? (decompressedBlobs.get(content) ?? content) : new Blob([content]);
}

/** Creates the source of an example or a shared run. */
export function createSource({ example, text, options }: OpenedRun, name: string): Source {
  return { name: example?.title ?? name, content: createTextContent(text), options, example: example?.id };
}

/** Whether every change to the sample or the recipe starts a run. */
export function isLiveLearningEnabled(): boolean {
  const family = findLearner(recipe.value.learner)?.family;
  return (
    (family === "merging" || family === "grams") &&
    (sample.value?.reading.symbols ?? 0) <= MAX_LIVE_SYMBOL_COUNT
  );
}

function setSampleError(error: unknown): void {
  sampleError.value = error === undefined ? undefined : getErrorMessage(error);
  sampleErrorCode.value = getErrorCode(error);
  sampleErrorChoices.value = getErrorChoices(error);
}

export async function parseSource(input: Source): Promise<LoadedSample> {
  const handle = await core.readSample(getSourceBlob(input), input.options as ReadOptions);
  return { handle, reading: await handle.reading(), source: input };
}

/** Parses `source` into `sample`. Resolves to false if it is empty or invalid, or has changed in the meantime. */
export async function readSource(): Promise<boolean> {
  const [requestId, currentSource] = [++lastReadRequestId, source.peek()];
  clearTimeout(debounceTimer);
  isReading.value = true;
  let loadedSample: LoadedSample | undefined;
  let readError: unknown;
  try {
    if (currentSource.content instanceof Blob || currentSource.content.trim() !== "") {
      loadedSample = await parseSource(currentSource);
    }
  } catch (error) {
    readError = error;
  }
  if (requestId !== lastReadRequestId) {
    releaseHandle(loadedSample?.handle);
    return false;
  }
  const previousSample = sample.peek();
  batch((): void => {
    sample.value = loadedSample;
    setSampleError(readError);
    isReading.value = false;
    if (!loadedSample && !importedModel.peek() && !pendingRun.peek()) cancelRun();
  });
  releaseHandle(previousSample?.handle);
  return loadedSample !== undefined;
}

/** Starts a run for a live learner, or for the default learner, which shows its first model immediately. */
export function startAutomaticLearning(): Promise<void> | void {
  return isLiveLearningEnabled() || recipe.peek().learner === learners.peek()[0].name
    ? startLearning()
    : cancelRun();
}

export interface OpenOptions {
  /** If omitted, the default learner is used, unless the user has selected another. */
  recipe?: Recipe;
  view?: View;
  /** If omitted, all fields are reset, except those with the scope `session`. */
  fields?: FieldValues;
}

interface WorkOptions extends OpenOptions {
  name?: string;
  run?: RunState;
  importedModel?: ImportedModel;
}

/** Resets the state for the work `id`, whose source is `nextSource`. It does not parse the source. */
export function beginWork(nextSource: Source, options: WorkOptions, id: string = createWorkId()): void {
  lastReadRequestId++;
  clearTimeout(debounceTimer);
  // This precedes the batch, so that the previous work is saved with its stopped run.
  abortActiveRun();
  resetKeptResults();
  batch((): void => {
    cancelRun();
    for (const topic of ["link", "action", "recent", "stored", "unreadable-work", "overrules"])
      dismissMessage(topic);
    releaseHandle(sample.peek()?.handle);
    sample.value = undefined;
    setSampleError(undefined);
    isReading.value = false;
    workId.value = id;
    workName.value = options.name;
    source.value = nextSource;
    view.value = options.view ?? {};
    pendingRun.value = options.run;
    importedModel.value = options.importedModel;
    if (options.fields) setFieldValues(options.fields);
    else resetFields("work");
    setRecipeError(undefined);
    if (options.recipe) isLearnerUserSelected = false;
    recipe.value =
      options.recipe ?? (isLearnerUserSelected ? removeOverrules(recipe.peek()) : createDefaultRecipe());
  });
}

/** Opens a sample as new work, and starts learning. Back returns to the previous work. */
export async function openSample(
  input: Pick<Source, "name" | "content"> & Partial<Source>,
  options: OpenOptions = {},
): Promise<void> {
  const content = typeof input.content === "string" ? createTextContent(input.content) : input.content;
  beginWork({ options: {}, ...input, content }, options);
  if (await readSource()) await (options.recipe ? startLearning(options.recipe) : startAutomaticLearning());
}

/** Opens a built-in example with `options.recipe`, or else with its own recipe. */
export async function openExample(id: string, options: OpenOptions = {}): Promise<void> {
  const example = await core.openExample(id);
  await openSample(createSource(example, id), { ...options, recipe: options.recipe ?? example.recipe });
}

/** Forks the work so that Back restores the overrules that `cause` removes, and reports their removal. */
function reportRemovedOverrules(cause: string, undo?: () => void): void {
  forkWork();
  showMessage({
    topic: "overrules",
    tone: "warning",
    text: `Your overrules were removed, because they apply only to the ${cause} with which you made them.${undo ? "" : " The browser's Back button restores them."}`,
    action: undo && { label: "Undo", onClick: undo },
  });
}

/** Changes the source of the current work, and parses it again. Changes to the content are debounced. */
export function editSample(change: Partial<Source>): void {
  lastReadRequestId++;
  abortActiveRun();
  dismissMessage("overrules");
  dismissMessage("link");
  if (recipe.peek().settings.overrule) reportRemovedOverrules("sample");
  else forkWorkToKeepResults("sample");
  // An edited sample is no longer drawn from its target.
  const nameChange = view.peek().target ? { name: `${source.peek().name}, edited` } : {};
  batch((): void => {
    resetFields("sample");
    setView("target", undefined);
    pendingRun.value = undefined;
    source.value = { ...source.peek(), ...change, ...nameChange, example: undefined };
    recipe.value = removeOverrules(recipe.peek());
    isReading.value = true;
  });
  clearTimeout(debounceTimer);
  const applyEdit = async (): Promise<void> => ((await readSource()) ? startAutomaticLearning() : undefined);
  debounceTimer = window.setTimeout(applyEdit, "content" in change ? EDIT_DEBOUNCE_MILLISECONDS : 0);
}

/** Returns `nextRecipe` without the overrules of the form's recipe, unless they are all that it changes. */
function discardStaleOverrules(nextRecipe: Recipe): Recipe {
  const previousRecipe = recipe.peek();
  if (areRecipesEqual(removeOverrules(previousRecipe), removeOverrules(nextRecipe))) return nextRecipe;
  if (previousRecipe.settings.overrule) {
    const restoreOverrules = (): void => {
      dismissMessage("overrules");
      void startLearning(previousRecipe);
    };
    reportRemovedOverrules("settings", restoreOverrules);
  }
  return removeOverrules(nextRecipe);
}

/** Starts a run with the displayed run's recipe, in which the setting `name` has `value`. */
export function learnWithSetting(name: string, value: string): Promise<void> {
  const baseRecipe = run.peek()?.recipe ?? recipe.peek();
  return startLearning(
    discardStaleOverrules({
      ...toFormRecipe(baseRecipe),
      settings: { ...baseRecipe.settings, [name]: value },
    }),
  );
}

/** Changes the recipe in the form. With live learning this starts a run; otherwise the recipe is only validated. */
export function changeRecipe(change: Partial<Recipe>): void {
  const nextRecipe = discardStaleOverrules({ ...recipe.peek(), ...change });
  recipe.value = nextRecipe;
  if (isLiveLearningEnabled()) {
    void startLearning();
    return;
  }
  const showValidationResult = (error: unknown): void => {
    if (recipe.peek() === nextRecipe) setRecipeError(error);
  };
  core.resolveRecipe(nextRecipe).then((): void => showValidationResult(undefined), showValidationResult);
}

/** Sets a setting. If `value` is undefined, the learner uses the default or selects a value itself. */
export function changeSetting(name: string, value: string | undefined): void {
  const { [name]: _, ...otherSettings } = recipe.peek().settings;
  changeRecipe({ settings: value === undefined ? otherSettings : { ...otherSettings, [name]: value } });
}

export function selectLearner(learner: string): void {
  isLearnerUserSelected = true;
  changeRecipe({ learner, settings: {} });
}
