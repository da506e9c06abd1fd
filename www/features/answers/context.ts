// What every section of the Explore tab's side panel needs to know about the automaton and the sample.

import type { CasePathsHandle, ModelHandle } from "#core";
import { offloadToWorker, type Remote } from "../../engine";
import type { Nouns } from "../../lib/nouns";
import type { LoadedSample } from "../../state";

/** A query on a sample with more symbols than this runs in a worker that can be terminated. */
const MAX_INLINE_SYMBOL_COUNT = 200_000;

export interface AnswerContext {
  /** A model whose display automaton is the one on screen. */
  model: Remote<ModelHandle>;
  /** The training sample and its paths. An imported model has neither. */
  sample?: LoadedSample;
  paths?: Remote<CasePathsHandle>;
  nouns: Nouns;
  getStateName: (state: number) => string;
}

/** Offloads the calls on `target` if `sample` is large. For a small one, starting a worker takes longer than a call. */
export function offloadIfLarge<T extends object>(target: T, sample: LoadedSample, signal: AbortSignal): T {
  return sample.reading.symbols > MAX_INLINE_SYMBOL_COUNT ? offloadToWorker(target, signal) : target;
}
