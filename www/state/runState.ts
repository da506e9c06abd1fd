// The part of `AppState` that describes the displayed run.

import { signal } from "@preact/signals";
import type { Recipe, RunEvent } from "#core";
import type { RunCheckpoint, RunResult, RunSnapshot } from "../engine";
import { LargeValue } from "./attachments";
import type { DisplayedRun } from "./store";

type Events = LargeValue<readonly RunEvent[]>;

export interface RunState
  extends Pick<RunSnapshot, "status" | "progress" | "seconds" | "cpuSeconds" | "error"> {
  /** The resolved recipe with which the run was started. */
  recipe: Recipe;
  /** The engine version that executed the run. It is absent if release 0.1.0 stored the run without its model. */
  engine?: string;
  usesComparisonSplit?: boolean;
  /** `model` is absent if the page was closed before the model was stored. */
  result?: Partial<RunResult> & Pick<RunResult, "recipe">;
  events?: Events;
  checkpoint?: Omit<RunCheckpoint, "events"> & { events: Events };
}

/** The run of restored work, until it is displayed. It stays in the state if the sample cannot be parsed. */
export const pendingRun = signal<RunState | undefined>(undefined);

/** A running run is represented by its checkpoint alone, because its model and events change many times a second. */
export function toRunState(displayedRun: DisplayedRun): RunState {
  const { recipe, engine, usesComparisonSplit, status, progress, seconds, cpuSeconds, error } = displayedRun;
  const { result, events, checkpoint } = displayedRun;
  return {
    recipe,
    engine,
    usesComparisonSplit,
    status,
    progress,
    seconds,
    cpuSeconds,
    error,
    ...(status === "running" ? {} : { result, events: new LargeValue(events) }),
    checkpoint: checkpoint && { ...checkpoint, events: new LargeValue(checkpoint.events) },
  };
}

export function getStoredResult({ result }: RunState): RunResult | undefined {
  return result?.model ? (result as RunResult) : undefined;
}
