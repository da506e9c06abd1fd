// PFA Lab for Node and browsers. A run produces the same model bytes as in the page and on the command line.
/// <reference lib="esnext.disposable" preserve="true" />

import type { LearnerInfo, ParseReport, ReadOptions, RunEvent, RunHandle } from "../pkg/pfalab.js";
import * as core from "../pkg/pfalab.js";
import {
  type FileContent,
  parseSampleInput,
  readBlob,
  type SampleInput,
  toBytes,
  validateReadOptions,
} from "./input.js";
import { Model } from "./model.js";
import { getCoreCount, loadModule } from "./platform.js";
import { createInlineExecutor, createParallelExecutor, type RoundExecutor } from "./roundExecutor.js";
import {
  createTypeError,
  listDefinedEntries,
  type OptionValidators,
  validateAbortSignal,
  validateFunction,
  validateOptions,
  validateString,
  validateUint32,
} from "./validation.js";

export type {
  ArcTable,
  CandidateReading,
  CaseFilter,
  CaseList,
  CheckReport,
  ExportedModel,
  Findings,
  LearnerInfo,
  ModelFormat,
  NextEvent,
  Outcomes,
  ParseReport,
  Prediction,
  ReadChoices,
  ReadOptions,
  Recoding,
  RunEvent,
  ScoredRow,
} from "../pkg/pfalab.js";
export type {
  ArcOptions,
  AutomatonOptions,
  BatchOptions,
  CaseOptions,
  CheckOptions,
  FindingOptions,
  GroupOptions,
  GroupReport,
  OutcomeOptions,
} from "./answers.js";
export type { ExportOptions, GenerateOptions, ScoredSample, ScoreOptions } from "./model.js";
export type { FileContent, Model, SampleInput };

/** Below this estimated duration, starting workers would take longer than the run, so the calling thread is used. */
const MIN_PARALLEL_SECONDS = 0.05;

export interface LearnOptions {
  /** The name of the learner. The default is `auto`. */
  learner?: string;
  /** The name of a preset. Values in `settings` override those of the preset. */
  preset?: string;
  /** Learner settings, keyed by the names of the command-line flags: `{ alpha: 0.05, "burn-in": 100 }`. */
  settings?: Record<string, string | number>;
  /** The random seed. The default is 1. */
  seed?: number;
  /** Options for parsing the sample. Options that are not set are detected from its content. */
  reading?: ReadOptions;
  /** The maximum number of workers, one per core by default. 0 uses the calling thread. It never affects the result. */
  workers?: number;
  /** Called after each round, with the completed fraction of the run and the round's events. */
  onProgress?: (fraction: number, events: RunEvent[]) => void;
  /** Aborting rejects the promise. It terminates the workers; the calling thread stops after its current job. */
  signal?: AbortSignal;
}

function validateSettings(name: string, settings: unknown): Record<string, string> {
  const formatEntry = ([key, value]: [string, unknown]): [string, string] => {
    if (typeof value === "string" || typeof value === "number") return [key, String(value)];
    throw createTypeError(`${name}.${key}`, "a string or a number", value);
  };
  return Object.fromEntries(listDefinedEntries(name, settings).map(formatEntry));
}

const LEARN_VALIDATORS: OptionValidators<LearnOptions> = {
  learner: validateString,
  preset: validateString,
  settings: validateSettings,
  seed: validateUint32,
  reading: validateReadOptions,
  workers: validateUint32,
  onProgress: validateFunction,
  signal: validateAbortSignal,
};

/** Learns a model from a sample. */
export async function learn(sample: SampleInput | Blob, learnOptions?: LearnOptions): Promise<Model> {
  const module = await loadModule();
  const hint = "; a learner's settings belong in settings, and options for parsing in reading";
  const options = validateOptions("learn", learnOptions, LEARN_VALIDATORS, hint);
  const baseRecipe = core.chooseRecipe(
    options.learner,
    options.preset,
    validateSettings("settings", options.settings),
  );
  const recipe = { ...baseRecipe, seed: options.seed ?? baseRecipe.seed };
  const content = await readBlob("sample", sample);
  options.signal?.throwIfAborted();
  const sampleHandle = parseSampleInput(core.readSample, content, options.reading);
  let run: RunHandle | undefined;
  try {
    const workerCount =
      options.workers ?? (sampleHandle.estimateSeconds(recipe) < MIN_PARALLEL_SECONDS ? 0 : getCoreCount());
    run = sampleHandle.startRun(recipe);
    const workspace = run.serializeWorkspace();
    const executor =
      workerCount > 0
        ? createParallelExecutor(module, workspace, workerCount, options.signal)
        : createInlineExecutor(workspace, options.signal);
    await executeRun(run, executor, options);
    const notices = sampleHandle.reading().notices.map(({ text }: core.Diagnostic): string => text);
    return new Model(core.unpackModel(run.serializeModel() as Uint8Array), notices);
  } finally {
    run?.free();
    sampleHandle.free();
  }
}

/** Executes all rounds of `run`, and then closes `executor`. */
async function executeRun(
  run: RunHandle,
  executor: RoundExecutor,
  { signal, onProgress }: LearnOptions,
): Promise<void> {
  try {
    while (!run.isFinished()) {
      run.completeRound(await executor.executeRound(run.takeJobs()));
      onProgress?.(run.progress(), run.takeEvents());
      signal?.throwIfAborted();
    }
  } finally {
    executor.close();
  }
}

/** Loads a model file in the format of PFA Lab, PAutomaC, treba or FlexFringe. */
export async function loadModel(file: FileContent | Blob): Promise<Model> {
  await loadModule();
  const handle = core.readModel(toBytes("file", await readBlob("file", file)));
  return new Model(handle, handle.notices());
}

/** Reports how a sample is parsed: its counts, alphabet, columns and first strings. */
export async function describeSample(
  sample: SampleInput | Blob,
  reading?: ReadOptions,
): Promise<ParseReport> {
  await loadModule();
  const options = validateReadOptions("reading", reading);
  const sampleHandle = parseSampleInput(core.readSample, await readBlob("sample", sample), options);
  const report = sampleHandle.reading();
  sampleHandle.free();
  return report;
}

/** Lists the learners with their settings and presets. The first is the default learner. */
export async function learners(): Promise<LearnerInfo[]> {
  await loadModule();
  return core.listLearners();
}
