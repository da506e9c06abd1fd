// The messages between the main thread and the workers. The messages for jobs are defined in api/jobPool.ts.

import type { Recipe, RunEvent } from "#core";
import type { SerializedError } from "./errors";

/** A call argument that refers to a wasm object in the worker. */
export interface HandleReference {
  $handleId: number;
}

/** Calls a method of the handle `targetId`, or else a function of the module. A returned handle is stored as `id`. */
export interface CallRequest {
  type: "call";
  id: number;
  targetId?: number;
  method: string;
  args: unknown[];
}

export type RunCommand = "pause" | "stop" | "resume" | "discard";

/** The recorded outputs of a run's completed rounds. Only the engine version that recorded them can replay them. */
export interface RecordedRounds {
  segments: Uint8Array[];
  lastRound: Uint8Array;
}

/** If a run has these options, its coordinator records checkpoints. */
export interface CheckpointOptions {
  /** The rounds to replay before the run continues. */
  replayedRounds?: RecordedRounds;
  /** Whether the run waits for the command `resume` before it executes any job. */
  startsStopped?: boolean;
}

export type WorkerRequest =
  | { type: "initialize"; module: WebAssembly.Module }
  | CallRequest
  | { type: "free"; id: number }
  | {
      type: "start-run";
      runId: number;
      sampleId: number;
      recipe: Recipe;
      maxWorkerCount: number;
      checkpointOptions?: CheckpointOptions;
    }
  | { type: "command"; runId: number; command: RunCommand }
  /** Gives a run's coordinator the port to a job worker. */
  | { type: "add-worker"; runId: number; workerId: number; port: MessagePort }
  /** Gives a job worker the port to a run's coordinator. */
  | { type: "serve-jobs"; port: MessagePort };

export type RunStatus = "running" | "paused" | "stopped" | "finished" | "failed";

/** The state of a run, with the events since its previous report. */
export interface RunReport {
  status: RunStatus;
  progress: number;
  /** The time that the coordinator and the job workers have spent computing, summed over all of them. */
  cpuSeconds: number;
  events: RunEvent[];
  /** The current model and the recipe that reproduces it. Omitted if this report does not update the model. */
  result?: { serializedModel: Uint8Array; recipe: Recipe };
  /** Extends the checkpoint to all the rounds that this report covers. */
  checkpointUpdate?: { segment: Uint8Array; lastRound: Uint8Array; roundCount: number };
  error?: string;
}

/** A message from a run's coordinator to the main thread. */
export type RunMessage =
  | { type: "report"; runId: number; report: RunReport }
  | { type: "request-worker"; runId: number }
  | { type: "release-worker"; runId: number; workerId: number; isReusable: boolean };

export type WorkerResponse =
  | { type: "value"; id: number; value: unknown }
  | { type: "handle"; id: number }
  | { type: "error"; id: number; error: SerializedError }
  /** The wasm instance is no longer usable. `id` identifies the call that caused the crash, if there is one. */
  | { type: "crash"; id?: number; message: string }
  | RunMessage;
