// Runs the learners sequentially on one split, so that their times are comparable.

import { batch, effect, signal } from "@preact/signals";
import * as v from "valibot";
import type { LearnerScore, ModelHandle, Recipe, RunEvent } from "#core";
import {
  createLazyHandle,
  getErrorMessage,
  learnModel,
  offloadToWorker,
  type Remote,
  type RunSnapshot,
} from "../../engine";
import {
  defineField,
  engineVersion,
  importedModel,
  type LoadedSample,
  recipe,
  run,
  sample,
  setView,
  tab,
  view,
} from "../../state";
import { LargeValue, modelSchema } from "../../state/attachments";
import { forkWork, forkWorkToKeepResults, markDisplayedRunAsKept } from "../../state/fork";
import { abortActiveRun, createComparisonSplit, showStoredRun } from "../../state/learning";
import { toFormRecipe } from "../../state/recipes";
import { recipeSchema } from "../../state/sharedRun";

const MAX_ENTRY_COUNT = 50;
const MAX_TEXT_LENGTH = 1000;

/** The run behind a row. A link omits it, and the recipient repeats it on demand. */
interface EntryRun {
  model?: Remote<ModelHandle>;
  recipe: Recipe;
  events: LargeValue<readonly RunEvent[]>;
  cpuSeconds?: number;
  engine: string;
}

export interface ComparisonEntry {
  /** The learner's name. */
  learner: string;
  result?: LearnerScore & { seconds: number };
  run?: EntryRun;
  error?: string;
}

export interface LearnerComparison {
  seed: number;
  /** A sentence that describes the training and held-out data. */
  splitDescription: string;
  entries: ComparisonEntry[];
}

const textSchema = v.pipe(v.string(), v.maxLength(MAX_TEXT_LENGTH));
const countSchema = v.pipe(v.number(), v.minValue(0));

export const learnerNamesSchema = v.pipe(v.array(textSchema), v.maxLength(MAX_ENTRY_COUNT));

const entrySchema: v.GenericSchema<unknown, ComparisonEntry> = v.object({
  learner: textSchema,
  result: v.optional(
    v.object({
      held_out_bits: countSchema,
      perplexity: countSchema,
      automata: countSchema,
      states: countSchema,
      arcs: countSchema,
      seconds: countSchema,
    }),
  ),
  run: v.optional(
    v.object({
      model: v.optional(modelSchema),
      recipe: recipeSchema,
      events: v.instance(LargeValue<readonly RunEvent[]>),
      cpuSeconds: v.optional(v.number()),
      engine: v.string(),
    }),
  ),
  error: v.optional(textSchema),
});

export const learnerComparison = defineField<LearnerComparison | undefined>({
  key: "learnerComparison",
  scope: "sample",
  schema: v.object({
    seed: v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 32 - 1)),
    splitDescription: textSchema,
    entries: v.pipe(v.array(entrySchema), v.maxLength(MAX_ENTRY_COUNT)),
  }),
  initial: undefined,
  resultLabel: "comparison",
  link: {
    description: "the results of the learner comparison",
    isDisplayed: (): boolean =>
      (tab.value === "compare" && view.value.compare !== "samples") || !!run.value?.usesComparisonSplit,
    encode: (comparison: LearnerComparison | undefined): LearnerComparison | undefined =>
      comparison && {
        ...comparison,
        entries: comparison.entries.map(({ run: _, ...entry }: ComparisonEntry): ComparisonEntry => entry),
      },
  },
});

/** The learners that are running or waiting. The first is running, and has completed the fraction `progress`. */
export const comparisonQueue = signal<{ learners: string[]; progress: number } | undefined>(undefined);

let controller = new AbortController();
/** The value that the running comparison last assigned to `learnerComparison`. */
let publishedComparison: LearnerComparison | undefined;

export function stopComparison(): void {
  controller.abort();
  comparisonQueue.value = undefined;
}

// An edit or other work has replaced the comparison.
effect((): void => {
  if (learnerComparison.value !== publishedComparison) stopComparison();
});

function publishComparison(comparison: LearnerComparison): void {
  publishedComparison = comparison;
  learnerComparison.value = comparison;
}

/** Runs the learners `names`, and replaces their entries in `comparison`. Resolves to false if it is stopped. */
async function runEntries(
  loadedSample: LoadedSample,
  comparison: LearnerComparison,
  names: string[],
): Promise<boolean> {
  controller.abort();
  controller = new AbortController();
  const abortSignal = controller.signal;
  const { split, training } = createComparisonSplit(loadedSample, comparison.seed);
  const runEntry = async (
    learner: string,
    onChange: (snapshot: RunSnapshot) => void,
  ): Promise<ComparisonEntry> => {
    const learnerRecipe = { learner, settings: {}, seed: comparison.seed };
    const finishedRun = await learnModel(training.handle, learnerRecipe, { signal: abortSignal, onChange });
    const score = await offloadToWorker(split, abortSignal).evaluateModel(finishedRun.model);
    const entryRun = {
      model: createLazyHandle(split, "attachHeldOutFit", finishedRun.model),
      recipe: finishedRun.recipe,
      events: new LargeValue(finishedRun.events),
      cpuSeconds: finishedRun.cpuSeconds,
      engine: engineVersion.peek(),
    };
    return { learner, result: { ...score, seconds: finishedRun.seconds }, run: entryRun };
  };
  let { entries } = comparison;
  publishComparison(comparison);
  for (const [index, learner] of names.entries()) {
    const showProgress = ({ progress }: { progress: number }): void => {
      comparisonQueue.value = { learners: names.slice(index), progress };
    };
    showProgress({ progress: 0 });
    const nextEntry = await runEntry(learner, showProgress).catch(
      (error: unknown): ComparisonEntry => ({ learner, error: getErrorMessage(error) }),
    );
    if (abortSignal.aborted) return false;
    entries = entries.map(
      (entry: ComparisonEntry): ComparisonEntry => (entry.learner === learner ? nextEntry : entry),
    );
    publishComparison({ ...comparison, entries });
  }
  comparisonQueue.value = undefined;
  return true;
}

/** Compares the learners `names`. If that only adds learners to the current comparison, its rows are reused. */
export async function runComparison(
  loadedSample: LoadedSample,
  names: string[],
  seed: number,
): Promise<void> {
  const splitDescription = await createComparisonSplit(loadedSample, seed).split.describeSplit();
  if (sample.peek() !== loadedSample) return;
  const previousComparison = learnerComparison.peek();
  const finishedEntries =
    previousComparison?.entries.filter(({ result }: ComparisonEntry): boolean => !!result) ?? [];
  const isExtension =
    previousComparison?.seed === seed &&
    finishedEntries.length < names.length &&
    finishedEntries.every(
      ({ learner, run: entryRun }: ComparisonEntry): boolean =>
        names.includes(learner) && entryRun?.engine === engineVersion.peek(),
    );
  if (!isExtension && finishedEntries.length > 0) forkWork();
  const findReusedEntry = (name: string): ComparisonEntry | undefined =>
    isExtension
      ? finishedEntries.find(({ learner }: ComparisonEntry): boolean => learner === name)
      : undefined;
  const entries = names.map((learner: string): ComparisonEntry => findReusedEntry(learner) ?? { learner });
  const missingNames = names.filter((name: string): boolean => !findReusedEntry(name));
  await runEntries(loadedSample, { seed, splitDescription, entries }, missingNames);
}

function findEntry(name: string): ComparisonEntry | undefined {
  return learnerComparison.peek()?.entries.find(({ learner }: ComparisonEntry): boolean => learner === name);
}

/** Learns the model of the learner `name` if its row lacks it, as after a link. Resolves to false if it is stopped. */
export async function learnMissingModel(name: string): Promise<boolean> {
  const [loadedSample, comparison] = [sample.peek(), learnerComparison.peek()];
  if (!loadedSample || !comparison) return false;
  const names = new Set([name, ...(comparisonQueue.peek()?.learners ?? [])]);
  return !!findEntry(name)?.run?.model || runEntries(loadedSample, comparison, [...names]);
}

/** Displays the run of the learner `name` in the Watch tab. */
export async function openComparedRun(name: string): Promise<void> {
  if (!(await learnMissingModel(name))) return;
  const { result, run: entryRun } = findEntry(name) ?? {};
  if (!result || !entryRun?.model) return;
  const { model, events, recipe: runRecipe, ...details } = entryRun;
  abortActiveRun();
  if (run.peek()?.usesComparisonSplit || !(run.peek() || importedModel.peek()))
    forkWorkToKeepResults("model");
  else forkWork();
  batch((): void => {
    recipe.value = toFormRecipe(runRecipe);
    showStoredRun({
      ...details,
      status: "finished",
      progress: 1,
      seconds: result.seconds,
      events: events.value,
      recipe: runRecipe,
      result: { model, recipe: runRecipe },
      usesComparisonSplit: true,
    });
    markDisplayedRunAsKept();
    setView("tab", "watch");
  });
}
