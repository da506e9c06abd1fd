// The signals that hold the state of the page. Views read them, and change them through actions.ts and learning.ts.

import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type {
  LearnerInfo,
  ModelHandle,
  ParseReport,
  ReadChoices,
  ReadOptions,
  Recipe,
  SampleHandle,
} from "#core";
import type { Remote, RunSnapshot } from "../engine";

/** The unparsed input of a sample. */
export interface Source {
  name: string;
  /** Text that the editor can show, or a blob for a file that is large or is not plain text. */
  content: string | Blob;
  options: Partial<ReadOptions>;
  /** The id of the built-in example that the content came from. Editing the sample clears it. */
  example?: string;
}

export interface LoadedSample {
  handle: Remote<SampleHandle>;
  reading: ParseReport;
  source: Source;
}

export interface DisplayedRun extends RunSnapshot {
  /** Identifies the run. It stays the same across the snapshots of one run. */
  id: number;
  sample: LoadedSample;
  learner: LearnerInfo;
  /** The recipe with its defaults resolved. Values selected on held-out strings are in the model's `headline()`. */
  recipe: Recipe;
  /** The engine version that executed the run. */
  engine?: string;
  /** Whether the run learned from the training strings of a learner comparison, and is scored on its held-out ones. */
  usesComparisonSplit?: boolean;
}

export interface ImportedModel {
  name: string;
  handle: Remote<ModelHandle>;
}

export const learners = signal<LearnerInfo[]>([]);
export const engineVersion = signal("");

/** The id of the current work. Opening a sample starts new work, with its own stored record and history entry. */
export const workId = signal("");
/** The name that the user gave to the current work. Named work is never evicted from storage. */
export const workName = signal<string | undefined>(undefined);

export const source = signal<Source>({ name: "", content: "", options: {} });
/** The parsed `source`. It is undefined if the source is empty or invalid. */
export const sample = signal<LoadedSample | undefined>(undefined);
export const sampleError = signal<string | undefined>(undefined);
/** The error code of `sampleError`, if it has one. */
export const sampleErrorCode = signal<string | undefined>(undefined);
/** The readings that the user can choose from to resolve `sampleError`, if it has any. */
export const sampleErrorChoices = signal<ReadChoices | undefined>(undefined);
export const isReading = signal(false);

/** The recipe in the learner form, which may differ from the displayed run's recipe. */
export const recipe = signal<Recipe>({ learner: "", settings: {}, seed: 1 });
export const recipeError = signal<string | undefined>(undefined);
/** The name of the setting that caused `recipeError`, if a setting did. */
export const invalidSettingName = signal<string | undefined>(undefined);

/** The displayed run. A fast run replaces the previous one only when it has a result. */
export const run = signal<DisplayedRun | undefined>(undefined);
/** A model loaded from a file, which is displayed instead of a run. */
export const importedModel = signal<ImportedModel | undefined>(undefined);

/** The displayed model: the imported model, or else the best model of the run so far. */
export const model: ReadonlySignal<Remote<ModelHandle> | undefined> = computed(
  (): Remote<ModelHandle> | undefined => importedModel.value?.handle ?? run.value?.result?.model,
);

export function createWorkId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

export function findLearner(name: string): LearnerInfo | undefined {
  return learners.value.find((learner: LearnerInfo): boolean => learner.name === name);
}
