import type {
  ArcTable,
  CaseList,
  CheckReport,
  ScoredSample as CoreScoredSample,
  ScoreOptions as CoreScoreOptions,
  Diagnostic,
  ExportedModel,
  Findings,
  ModelFormat,
  ModelHandle,
  ModelSummary,
  NextEvent,
  Outcomes,
  Prediction,
  ReadOptions,
} from "../pkg/pfalab.js";
import { defaultScoreOptions } from "../pkg/pfalab.js";
import type { Answer, AnySample } from "./answers.js";
import * as answers from "./answers.js";
import { isBlob, parseSampleInput, readBlob, type SampleInput, validateReadOptions } from "./input.js";
import {
  type OptionValidators,
  validateBoolean,
  validateNumber,
  validateOptions,
  validateString,
  validateUint32,
} from "./validation.js";

export interface ScoreOptions extends Partial<CoreScoreOptions> {
  /** Options for parsing the sample. Those that are not set are taken from the model's training sample. */
  reading?: ReadOptions;
  /** The fraction of anomalous strings for which precision is reported. The default is that of the labels. */
  base_rate?: number;
  /** The label of normal strings. The default is a label such as 0, normal or false. */
  normal?: string;
}

export interface ScoredSample extends CoreScoredSample {
  /** Messages about how the sample was read. If most of its symbols are unknown to the model, the first says so. */
  notices: string[];
}

export interface GenerateOptions {
  /** The number of strings, at most 10 million. The default is 10. */
  count?: number;
  /** A prefix that every generated string starts with. */
  prefix?: string;
  /** The random seed. The default is 1. */
  seed?: number;
}

export interface ExportOptions {
  /** Whether the smoothing is omitted instead of being expanded into transitions. */
  unsmoothed?: boolean;
}

const SCORE_VALIDATORS: OptionValidators<ScoreOptions> = {
  false_alarms: validateNumber,
  prefixes: validateBoolean,
  base_rate: validateNumber,
  normal: validateString,
  reading: validateReadOptions,
};

const GENERATE_VALIDATORS: OptionValidators<GenerateOptions> = {
  count: validateUint32,
  prefix: validateString,
  seed: validateUint32,
};

/** A probability distribution over strings, returned by `learn` or `loadModel`. */
export class Model {
  #liveHandle: ModelHandle | undefined;
  /** The model's size, held-out fit and settings. */
  readonly summary: ModelSummary;
  /** Messages about what was skipped, pooled or changed while the sample or the model file was read. */
  readonly notices: readonly string[];

  /** @internal */
  constructor(handle: ModelHandle, notices: string[]) {
    this.#liveHandle = handle;
    this.summary = handle.headline();
    this.notices = notices;
  }

  get #handle(): ModelHandle {
    if (!this.#liveHandle) throw new Error("the model cannot be used after free()");
    return this.#liveHandle;
  }

  /** Computes each string's probability, and whether the string is an anomaly. */
  score(sample: SampleInput, options?: ScoreOptions): ScoredSample;
  /** A `Blob` can only be read asynchronously, so its scores are returned as a promise. */
  score(sample: Blob, options?: ScoreOptions): Promise<ScoredSample>;
  score(sample: SampleInput | Blob, scoreOptions?: ScoreOptions): ScoredSample | Promise<ScoredSample> {
    if (isBlob(sample)) {
      return readBlob<never>("sample", sample).then(
        (bytes: ArrayBuffer): ScoredSample => this.score(bytes, scoreOptions),
      );
    }
    const { reading, base_rate, normal, ...overrides } = validateOptions(
      "score",
      scoreOptions,
      SCORE_VALIDATORS,
    );
    const options = { ...defaultScoreOptions(), ...overrides };
    const sampleHandle = parseSampleInput(this.#handle.readSecondSample.bind(this.#handle), sample, reading);
    try {
      const notices = sampleHandle.reading().notices.map(({ text }: Diagnostic): string => text);
      return { notices, ...this.#handle.scoreAll(sampleHandle, options, base_rate, normal) };
    } finally {
      sampleHandle.free();
    }
  }

  /** Returns the probability of each next symbol, and of stopping, after `prefix`. */
  predict(prefix: string = ""): Prediction {
    return this.#handle.predictNext(validateString("prefix", prefix));
  }

  /** Returns the most probable next events after each row of `prefixes`. */
  predictBatch<Input extends AnySample>(
    prefixes: Input,
    options?: answers.BatchOptions,
  ): Answer<Input, NextEvent[][]> {
    return answers.predictBatch(this.#handle, prefixes, options);
  }

  /** Returns each symbol's probabilities of being last and of occurring after `prefix`, and the expected steps left. */
  outcomes(prefix: string = "", options?: answers.OutcomeOptions): Outcomes {
    return answers.predictOutcomes(this.#handle, prefix, options);
  }

  /** Returns the name of each state of the automaton, indexed by the state numbers that other methods use. */
  stateNames(options?: answers.AutomatonOptions): string[] {
    return answers.listStateNames(this.#handle, options);
  }

  /** Returns the commonest routes, branch points, loops and endings of `sample`, or of simulated strings. */
  findings<Input extends AnySample = string>(
    sample?: Input,
    options?: answers.FindingOptions,
  ): Answer<Input, Findings> {
    return answers.listFindings(this.#handle, sample, options) as Answer<Input, Findings>;
  }

  /** Lists the rows of `sample` that pass through a state or an edge, with their paths. */
  cases<Input extends AnySample>(sample: Input, options?: answers.CaseOptions): Answer<Input, CaseList> {
    return answers.listCases(this.#handle, sample, options);
  }

  /** Lists the arcs and stops with confidence intervals, from the paths of `sample` or from the model's counts. */
  arcs<Input extends AnySample = string>(
    sample?: Input,
    options?: answers.ArcOptions,
  ): Answer<Input, ArcTable> {
    return answers.listArcs(this.#handle, sample, options) as Answer<Input, ArcTable>;
  }

  /** Splits `sample` into two groups by a column, and tests whether they differ, overall and on each edge. */
  groups<Input extends AnySample>(
    sample: Input,
    options: answers.GroupOptions,
  ): Answer<Input, answers.GroupReport> {
    return answers.compareGroups(this.#handle, sample, options);
  }

  /** Compares the lengths, symbols, runs and n-grams of `sample` with those of simulated strings. */
  check<Input extends AnySample>(sample: Input, options?: answers.CheckOptions): Answer<Input, CheckReport> {
    return answers.checkModel(this.#handle, sample, options);
  }

  /** Samples strings from the model, formatted as in a sample file. */
  generate(options?: GenerateOptions): string[] {
    const { count = 10, prefix = "", seed = 1 } = validateOptions("generate", options, GENERATE_VALIDATORS);
    return this.#handle.generateStrings(prefix, count, seed).strings;
  }

  /** Exports the model in `format`. `json` is lossless, and both `loadModel` and the command line read it. */
  export(format: ModelFormat = "json", options?: ExportOptions): ExportedModel {
    const { unsmoothed = false } = validateOptions<ExportOptions>("export", options, {
      unsmoothed: validateBoolean,
    });
    return this.#handle.exportModel(validateString("format", format) as ModelFormat, unsmoothed);
  }

  /** Releases the model's WebAssembly memory immediately. */
  free(): void {
    this.#liveHandle?.free();
    this.#liveHandle = undefined;
  }
}
