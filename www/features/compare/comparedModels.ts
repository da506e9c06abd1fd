// The models that the user kept or opened for comparison, and the two that are selected.

import { computed, type ReadonlySignal } from "@preact/signals";
import * as v from "valibot";
import type { ModelHandle, Recipe } from "#core";
import type { SelectOption } from "../../components/controls";
import { learnModel, type Remote } from "../../engine";
import {
  createWorkId,
  defineField,
  findLearner,
  importedModel,
  model,
  run,
  sample,
  tab,
  view,
} from "../../state";
import { modelSchema } from "../../state/attachments";
import { recipeSchema } from "../../state/sharedRun";
import { type ComparisonEntry, learnerComparison, learnMissingModel } from "./learnerComparison";

export const CURRENT_MODEL_VALUE = "current";
const ENTRY_VALUE_PREFIX = "comparison:";
/** When there are more kept models, the oldest is removed. Earlier work still has it. */
const MAX_KEPT_MODEL_COUNT = 20;

export interface ModelOption extends SelectOption<string> {
  /** It is absent after a link, until `learnOption` has learned the model again. */
  handle?: Remote<ModelHandle>;
}

const textSchema = v.pipe(v.string(), v.maxLength(300));

function isViewDisplayed(): boolean {
  return tab.value === "compare" && view.value.compare === "models";
}

/** The option values of models A and B. */
const selectedValues = defineField<{ first?: string; second?: string }>({
  key: "comparedModelSelection",
  scope: "session",
  schema: v.object({ first: v.optional(textSchema), second: v.optional(textSchema) }),
  initial: {},
  link: { description: "the two compared models", isDisplayed: isViewDisplayed },
});

/** The recipes of the kept models that were learned from the current sample, by option value. */
const keptRecipes = defineField<Record<string, Recipe>>({
  key: "keptModelRecipes",
  scope: "sample",
  schema: v.record(textSchema, recipeSchema),
  initial: {},
  link: { description: "the two compared models", isDisplayed: isViewDisplayed },
});

/** Kept models outlive their work, so that models of different samples can be compared. */
const keptModels = defineField<ModelOption[]>({
  key: "keptModels",
  scope: "session",
  schema: v.pipe(
    v.array(v.object({ value: textSchema, label: textSchema, handle: v.optional(modelSchema) })),
    v.maxLength(MAX_KEPT_MODEL_COUNT),
  ),
  initial: [],
  link: {
    description: "the two compared models",
    isDisplayed: isViewDisplayed,
    // A recipe is much shorter than the model that it gives.
    encode: (options: ModelOption[]): ModelOption[] =>
      options
        .filter((option: ModelOption): boolean => selectedOptions.peek().includes(option))
        .map(
          (option: ModelOption): ModelOption =>
            getKeptRecipe(option) ? { ...option, handle: undefined } : option,
        ),
  },
});

function getKeptRecipe({ value }: ModelOption): Recipe | undefined {
  return Object.hasOwn(keptRecipes.value, value) ? keptRecipes.value[value] : undefined;
}

function getCurrentModelName(): string {
  return importedModel.value?.name ?? run.value?.learner.title ?? "";
}

export const modelOptions: ReadonlySignal<ModelOption[]> = computed((): ModelOption[] => {
  const isIdle = importedModel.value || run.value?.status !== "running";
  const currentOption = {
    value: CURRENT_MODEL_VALUE,
    label: `Current: ${getCurrentModelName()}`,
    handle: model.value,
  };
  const toOptions = ({ learner, result, run: entryRun }: ComparisonEntry): ModelOption[] => {
    const label = `Compared: ${findLearner(learner)?.title ?? learner}`;
    return result ? [{ value: ENTRY_VALUE_PREFIX + learner, label, handle: entryRun?.model }] : [];
  };
  return [
    ...(model.value && isIdle ? [currentOption] : []),
    ...keptModels.value.filter((option: ModelOption): boolean => !!(option.handle ?? getKeptRecipe(option))),
    ...(learnerComparison.value?.entries.flatMap(toOptions) ?? []),
  ];
});

/** Models A and B. */
export const selectedOptions: ReadonlySignal<(ModelOption | undefined)[]> = computed(
  (): (ModelOption | undefined)[] => {
    const findOption = (value?: string): ModelOption | undefined =>
      modelOptions.value.find((option: ModelOption): boolean => option.value === value);
    const firstOption = findOption(selectedValues.value.first) ?? findOption(CURRENT_MODEL_VALUE);
    const secondOption =
      findOption(selectedValues.value.second) ??
      modelOptions.value.find((option: ModelOption): boolean => option !== firstOption);
    return [firstOption, secondOption];
  },
);

export function selectModel(modelIndex: number, value: string): void {
  selectedValues.value = { ...selectedValues.peek(), [modelIndex === 0 ? "first" : "second"]: value };
}

/** Adds a model to the options, selects it as model A or B, and returns its option value. */
export function keepModel(modelIndex: number, label: string, handle: Remote<ModelHandle>): string {
  const value = createWorkId();
  keptModels.value = [...keptModels.peek(), { value, label, handle }].slice(-MAX_KEPT_MODEL_COUNT);
  selectModel(modelIndex, value);
  return value;
}

export function keepCurrentModel(modelIndex: number): void {
  const [handle, displayedRun] = [model.peek(), run.peek()];
  if (!handle) return;
  const value = keepModel(
    modelIndex,
    `Kept ${keptModels.peek().length + 1}: ${getCurrentModelName()}`,
    handle,
  );
  if (displayedRun?.result && displayedRun.sample === sample.peek()) {
    keptRecipes.value = { ...keptRecipes.peek(), [value]: displayedRun.result.recipe };
  }
}

function getRecipe(option: ModelOption): Recipe | undefined {
  const seed = learnerComparison.peek()?.seed ?? 1;
  return option.value.startsWith(ENTRY_VALUE_PREFIX)
    ? { learner: option.value.slice(ENTRY_VALUE_PREFIX.length), settings: {}, seed }
    : getKeptRecipe(option);
}

/** Estimates the CPU time of `learnOption(option)`. */
export async function estimateLearningSeconds(option: ModelOption): Promise<number> {
  const optionRecipe = getRecipe(option);
  return (optionRecipe && (await sample.peek()?.handle.estimateSeconds(optionRecipe))) ?? 0;
}

/** Learns the model of `option`, for which a link carried only the recipe. */
export async function learnOption(option: ModelOption, abortSignal: AbortSignal): Promise<void> {
  const [loadedSample, optionRecipe] = [sample.peek(), getRecipe(option)];
  if (!loadedSample || !optionRecipe || abortSignal.aborted) return;
  if (option.value.startsWith(ENTRY_VALUE_PREFIX)) {
    await learnMissingModel(optionRecipe.learner);
    return;
  }
  const { model: handle } = await learnModel(loadedSample.handle, optionRecipe, { signal: abortSignal });
  keptModels.value = keptModels
    .peek()
    .map((kept: ModelOption): ModelOption => (kept === option ? { ...kept, handle } : kept));
}
