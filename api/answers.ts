// The questions that `Model` answers about a sample: findings, cases, intervals, groups, checks and outcomes.

import type {
  ArcTable,
  CaseList,
  CasePathsHandle,
  CheckReport,
  FigureFormat,
  Findings,
  GroupComparison,
  ModelHandle,
  NextEvent,
  Outcomes,
  PathElement,
  ReadOptions,
  SampleHandle,
  TwoSampleTest,
} from "../pkg/pfalab.js";
import { isBlob, parseSampleInput, readBlob, type SampleInput, validateReadOptions } from "./input.js";
import {
  createTypeError,
  validateNumber,
  validateOptions,
  validateString,
  validateUint32,
} from "./validation.js";

/** A `Blob` can only be read asynchronously, so the answer about it is a promise. */
export type Answer<Input, Result> = Input extends Blob ? Promise<Result> : Result;
export type AnySample = SampleInput | Blob;

export interface AutomatonOptions {
  /** Selects the compact automaton with at most this many states, instead of the display automaton. */
  states?: number;
}

export interface SampleOptions extends AutomatonOptions {
  /** Options for parsing the sample. By default, it is read, filtered and recoded like the training sample. */
  reading?: ReadOptions;
}

export interface OutcomeOptions extends AutomatonOptions {
  /** The state of the automaton to start in, instead of a prefix. */
  state?: number;
  /** The number of strings to simulate if there is no exact solution. */
  simulations?: number;
  /** The seed of the simulation. The default is 1. */
  seed?: number;
}

export interface BatchOptions extends Pick<SampleOptions, "reading"> {
  /** The number of events for each row. By default, all possible events are listed. */
  top?: number;
}

export interface FindingOptions extends SampleOptions {
  /** The number of findings of each kind. The default is 5. */
  top?: number;
}

/** At most one of `state`, `edge` and `stop` can be given. Without any, all cases are listed. */
export interface CaseOptions extends SampleOptions {
  /** Selects the cases that visit this state. */
  state?: number;
  /** Selects the cases that go from the first state to the second. */
  edge?: readonly [number, number];
  /** Selects the cases that stop in this state. */
  stop?: number;
  /** The largest number of cases to list. The counts include the others. */
  limit?: number;
}

export interface ArcOptions extends SampleOptions {
  /** The confidence level. The default is 0.95. */
  level?: number;
}

export interface GroupOptions extends SampleOptions {
  /** The first group's condition, such as `Age>=75`, or the name of a column that has two values. */
  by: string;
  /** The second group's condition. By default, it has the other strings that have a value in the column. */
  against?: string;
  /** The number of reassignments in the two-sample test. The default is 999, or 199 for a large sample. */
  permutations?: number;
  /** The seed of the reassignments. The default is 1. */
  seed?: number;
  /** If given, the result includes the coloured automaton in this format. */
  figure?: FigureFormat;
}

export interface GroupReport extends GroupComparison {
  /** The test of whether the groups differ at all. */
  test: TwoSampleTest;
  figure?: string;
}

export interface CheckOptions extends SampleOptions {
  /** The seed of the simulations. The default is 1. */
  seed?: number;
}

const MAX_UINT32 = 2 ** 32 - 1;

function validatePositiveInteger(name: string, value: unknown): number {
  if (validateUint32(name, value) === 0) throw new RangeError(`${name} must be at least 1 (${name}=0)`);
  return value as number;
}

function validateEdge(name: string, value: unknown): [number, number] {
  if (!Array.isArray(value) || value.length !== 2)
    throw createTypeError(name, "an array of two states", value);
  return [validateUint32(`${name}[0]`, value[0]), validateUint32(`${name}[1]`, value[1])];
}

const AUTOMATON_VALIDATORS = { states: validatePositiveInteger };
const SAMPLE_VALIDATORS = { ...AUTOMATON_VALIDATORS, reading: validateReadOptions };

function withHandle<Handle extends { free(): void }, Result>(
  handle: Handle,
  query: (handle: Handle) => Result,
): Result {
  try {
    return query(handle);
  } finally {
    handle.free();
  }
}

function withAutomaton<Result>(
  model: ModelHandle,
  { states }: AutomatonOptions,
  query: (displayed: ModelHandle) => Result,
): Result {
  return states === undefined ? query(model) : withHandle(model.selectSize(states), query);
}

function withSample<Input extends AnySample, Result>(
  model: ModelHandle,
  input: Input,
  options: SampleOptions,
  query: (displayed: ModelHandle, sample: SampleHandle) => Result,
): Answer<Input, Result> {
  const computeAnswer = (content: SampleInput): Result =>
    withHandle(
      parseSampleInput(model.readSecondSample.bind(model), content, options.reading),
      (sample: SampleHandle): Result =>
        withAutomaton(model, options, (displayed: ModelHandle): Result => query(displayed, sample)),
    );
  return (
    isBlob(input) ? readBlob<never>("sample", input).then(computeAnswer) : computeAnswer(input)
  ) as Answer<Input, Result>;
}

function withPaths<Input extends AnySample, Result>(
  model: ModelHandle,
  input: Input,
  options: SampleOptions,
  query: (paths: CasePathsHandle, sample: SampleHandle) => Result,
): Answer<Input, Result> {
  return withSample(
    model,
    input,
    options,
    (displayed: ModelHandle, sample: SampleHandle): Result =>
      withHandle(displayed.traceCases(sample), (paths: CasePathsHandle): Result => query(paths, sample)),
  );
}

export function listStateNames(model: ModelHandle, options?: AutomatonOptions): string[] {
  const validatedOptions = validateOptions("stateNames", options, AUTOMATON_VALIDATORS);
  return withAutomaton(model, validatedOptions, (displayed: ModelHandle): string[] =>
    displayed.listStateNames(),
  );
}

export function predictOutcomes(model: ModelHandle, prefix: string, options?: OutcomeOptions): Outcomes {
  const validators = {
    ...AUTOMATON_VALIDATORS,
    state: validateUint32,
    simulations: validatePositiveInteger,
    seed: validateUint32,
  };
  const { state, states, ...simulationOptions } = validateOptions("outcomes", options, validators);
  if (validateString("prefix", prefix) !== "" && state !== undefined) {
    throw new TypeError("outcomes takes either a prefix or the option state, but not both");
  }
  return withAutomaton(
    model,
    { states },
    (displayed: ModelHandle): Outcomes =>
      state === undefined
        ? displayed.predictOutcomes(prefix, simulationOptions)
        : displayed.predictStateOutcomes(state, simulationOptions),
  );
}

export function predictBatch<Input extends AnySample>(
  model: ModelHandle,
  input: Input,
  options?: BatchOptions,
): Answer<Input, NextEvent[][]> {
  const { top = MAX_UINT32, reading } = validateOptions("predictBatch", options, {
    top: validatePositiveInteger,
    reading: validateReadOptions,
  });
  // The rows are unfinished strings, so the filter that the model stores for complete strings does not apply.
  const sampleOptions = { reading: { ...reading, filter: reading?.filter ?? {} } };
  return withSample(model, input, sampleOptions, (_: ModelHandle, sample: SampleHandle): NextEvent[][] =>
    model.predictBatch(sample, top),
  );
}

export function listFindings(
  model: ModelHandle,
  input: AnySample | undefined,
  options?: FindingOptions,
): Findings | Promise<Findings> {
  const { top = 5, ...rest } = validateOptions("findings", options, {
    ...SAMPLE_VALIDATORS,
    top: validatePositiveInteger,
  });
  return input === undefined
    ? withAutomaton(model, rest, (displayed: ModelHandle): Findings => displayed.simulateFindings(top))
    : withPaths(model, input, rest, (paths: CasePathsHandle): Findings => paths.listFindings(top));
}

export function listCases<Input extends AnySample>(
  model: ModelHandle,
  input: Input,
  options?: CaseOptions,
): Answer<Input, CaseList> {
  const validators = {
    ...SAMPLE_VALIDATORS,
    state: validateUint32,
    edge: validateEdge,
    stop: validateUint32,
    limit: validateUint32,
  };
  const { limit = MAX_UINT32, states, reading, ...element } = validateOptions("cases", options, validators);
  const keys = Object.keys(element);
  if (keys.length > 1)
    throw new TypeError(`cases takes at most one of state, edge and stop (received ${keys.join(", ")})`);
  const query = { through: keys.length > 0 ? (element as PathElement) : undefined };
  return withPaths(
    model,
    input,
    { states, reading },
    (paths: CasePathsHandle): CaseList => paths.listCases(query, limit),
  );
}

export function listArcs(
  model: ModelHandle,
  input: AnySample | undefined,
  options?: ArcOptions,
): ArcTable | Promise<ArcTable> {
  const { level = 0.95, ...rest } = validateOptions("arcs", options, {
    ...SAMPLE_VALIDATORS,
    level: validateNumber,
  });
  const listSourceArcs = (source: ModelHandle | CasePathsHandle): ArcTable => source.listArcs(level);
  return input === undefined
    ? withAutomaton(model, rest, listSourceArcs)
    : withPaths(model, input, rest, listSourceArcs);
}

export function compareGroups<Input extends AnySample>(
  model: ModelHandle,
  input: Input,
  options: GroupOptions,
): Answer<Input, GroupReport> {
  const {
    by,
    against,
    permutations,
    seed = 1,
    figure,
    ...rest
  } = validateOptions("groups", options, {
    ...SAMPLE_VALIDATORS,
    by: validateString,
    against: validateString,
    permutations: validatePositiveInteger,
    seed: validateUint32,
    figure: validateString as (name: string, value: unknown) => FigureFormat,
  });
  const definition = { by: validateString("by", by), against };
  return withPaths(
    model,
    input,
    rest,
    (paths: CasePathsHandle, sample: SampleHandle): GroupReport => ({
      ...paths.compareGroups(definition),
      ...(figure !== undefined && { figure: paths.drawGroups(definition, figure).text }),
      test: sample.testGroups(definition, permutations, seed),
    }),
  );
}

export function checkModel<Input extends AnySample>(
  model: ModelHandle,
  input: Input,
  options?: CheckOptions,
): Answer<Input, CheckReport> {
  const { seed = 1, ...rest } = validateOptions("check", options, {
    ...SAMPLE_VALIDATORS,
    seed: validateUint32,
  });
  return withSample(
    model,
    input,
    rest,
    (displayed: ModelHandle, sample: SampleHandle): CheckReport => displayed.checkModel(model, sample, seed),
  );
}
