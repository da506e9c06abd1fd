// Controls a run from the main thread. `learnModel` wraps a run in a promise.

import type { ModelHandle, Recipe, RunEvent, SampleHandle } from "#core";
import { acquireWorker, type EngineWorker, getWorkerCount, releaseWorker } from "./engineWorker";
import type {
  CheckpointOptions,
  RecordedRounds,
  RunCommand,
  RunMessage,
  RunReport,
  RunStatus,
} from "./protocol";
import { core, createLazyHandle, getOriginCall, primaryClient, type Remote, releaseHandle } from "./remote";
import type { RemoteCall, RunListener } from "./workerClient";

/** A model with the resolved recipe that reproduces it. */
export interface RunResult {
  model: Remote<ModelHandle>;
  recipe: Recipe;
}

/** The state of a run after `roundCount` rounds, from which it continues to the same result. */
export interface RunCheckpoint extends RecordedRounds {
  roundCount: number;
  progress: number;
  events: readonly RunEvent[];
  seconds: number;
  cpuSeconds: number;
}

export interface RunOptions {
  /** The default is `getWorkerCount()`. */
  maxWorkerCount?: number;
  /** Whether the snapshots have a `checkpoint`. It is implied by `resumeFrom`. */
  recordsCheckpoints?: boolean;
  /** An earlier run of the same sample and recipe. Its `result` remains current until this run updates it. */
  resumeFrom?: { checkpoint: RunCheckpoint; result?: RunResult; startsStopped: boolean };
}

export interface RunSnapshot {
  status: RunStatus;
  /** The completed fraction of the planned work, from 0 to 1. */
  progress: number;
  /** All events since the start of the run. */
  events: readonly RunEvent[];
  /** The best model so far. It is updated periodically, and when the run pauses, stops or ends. */
  result?: RunResult;
  error?: string;
  /** The elapsed time, excluding pauses. */
  seconds: number;
  /** The time that all workers together have spent computing. A link records it as the cost of the run. */
  cpuSeconds?: number;
  checkpoint?: RunCheckpoint;
}

export class Run implements RunListener {
  private static lastId = 0;
  readonly id: number = ++Run.lastId;
  snapshot: RunSnapshot = { status: "running", progress: 0, events: [], seconds: 0, cpuSeconds: 0 };
  private readonly jobWorkers = new Map<number, EngineWorker>();
  private lastWorkerId = 0;
  private lastReportTime: number = performance.now();
  /** The CPU time of the rounds that were replayed from a checkpoint. */
  private readonly replayedCpuSeconds: number = 0;

  constructor(
    sample: Remote<SampleHandle>,
    recipe: Recipe,
    private readonly onChange: (snapshot: RunSnapshot) => void,
    { maxWorkerCount = getWorkerCount(), recordsCheckpoints, resumeFrom }: RunOptions = {},
  ) {
    let checkpointOptions: CheckpointOptions | undefined = recordsCheckpoints ? {} : undefined;
    if (resumeFrom) {
      const { checkpoint, result, startsStopped } = resumeFrom;
      const { segments, lastRound, progress, events, seconds, cpuSeconds } = checkpoint;
      const status = startsStopped ? "stopped" : "running";
      this.snapshot = { status, progress, events, seconds, cpuSeconds, result, checkpoint };
      this.replayedCpuSeconds = cpuSeconds;
      checkpointOptions = { replayedRounds: { segments, lastRound }, startsStopped };
    }
    primaryClient.runListeners.set(this.id, this);
    primaryClient.sendRequest({
      type: "start-run",
      runId: this.id,
      sampleId: primaryClient.ensureHandle(getOriginCall(sample) as RemoteCall),
      recipe,
      maxWorkerCount,
      checkpointOptions,
    });
  }

  /** Whether the run's coordinator still exists. */
  get isResumable(): boolean {
    return primaryClient.runListeners.has(this.id);
  }

  /** Stops dispatching jobs. The jobs in progress finish, and their outcomes are kept. */
  pause(): void {
    this.sendCommand("pause");
  }

  /** Terminates the jobs in progress, and keeps the model of the last complete round. */
  stop(): void {
    this.sendCommand("stop");
  }

  /** Continues after `pause` or `stop`. */
  resume(): void {
    this.sendCommand("resume");
  }

  /** Discards the run. Its last model remains usable, and `onChange` is not called again. */
  cancel(): void {
    this.sendCommand("discard");
    this.disconnectWorkers();
  }

  handleMessage(message: RunMessage): void {
    if (message.type === "request-worker") {
      this.addJobWorker();
    } else if (message.type === "release-worker") {
      const worker = this.jobWorkers.get(message.workerId) as EngineWorker;
      this.jobWorkers.delete(message.workerId);
      if (message.isReusable) releaseWorker(worker);
      else worker.terminate();
    } else {
      this.applyReport(message.report);
    }
  }

  handleWorkerFailure(errorMessage: string): void {
    this.disconnectWorkers();
    const { progress, cpuSeconds = 0 } = this.snapshot;
    this.applyReport({
      status: "failed",
      progress,
      cpuSeconds: cpuSeconds - this.replayedCpuSeconds,
      events: [],
      error: errorMessage,
    });
  }

  private sendCommand(command: RunCommand): void {
    if (this.isResumable) primaryClient.sendRequest({ type: "command", runId: this.id, command });
  }

  private disconnectWorkers(): void {
    primaryClient.runListeners.delete(this.id);
    for (const worker of this.jobWorkers.values()) worker.terminate();
    this.jobWorkers.clear();
  }

  /** Connects a job worker to the run's coordinator through a message channel. */
  private addJobWorker(): void {
    const [jobWorker, workerId] = [acquireWorker(), ++this.lastWorkerId];
    const { port1, port2 } = new MessageChannel();
    // A job worker posts a message to the main thread only if its initialisation fails.
    jobWorker.worker.onerror = jobWorker.worker.onmessage = (): void => {
      this.sendCommand("discard");
      this.handleWorkerFailure("A worker could not be started. The browser may not have enough memory.");
    };
    this.jobWorkers.set(workerId, jobWorker);
    jobWorker.send({ type: "serve-jobs", port: port1 }, [port1]);
    primaryClient.sendRequest({ type: "add-worker", runId: this.id, workerId, port: port2 }, [port2]);
  }

  private applyReport({
    status,
    progress,
    cpuSeconds,
    events,
    result,
    checkpointUpdate,
    error,
  }: RunReport): void {
    const [previousSnapshot, now] = [this.snapshot, performance.now()];
    this.snapshot = {
      status,
      progress,
      events: events.length > 0 ? previousSnapshot.events.concat(events) : previousSnapshot.events,
      result: result
        ? { model: deserializeModel(result.serializedModel), recipe: result.recipe }
        : previousSnapshot.result,
      error,
      seconds:
        previousSnapshot.seconds +
        (previousSnapshot.status === "running" ? (now - this.lastReportTime) / 1000 : 0),
      cpuSeconds: this.replayedCpuSeconds + cpuSeconds,
      checkpoint: previousSnapshot.checkpoint,
    };
    if (checkpointUpdate) this.snapshot.checkpoint = extendCheckpoint(this.snapshot, checkpointUpdate);
    this.lastReportTime = now;
    if (status === "finished" || status === "failed") this.cancel();
    this.onChange(this.snapshot);
    if (result) releaseHandle(previousSnapshot.result?.model);
  }
}

function extendCheckpoint(
  { checkpoint, progress, events, seconds, cpuSeconds = 0 }: RunSnapshot,
  { segment, lastRound, roundCount }: NonNullable<RunReport["checkpointUpdate"]>,
): RunCheckpoint {
  const segments = [...(checkpoint?.segments ?? []), segment];
  return { segments, lastRound, roundCount, progress, events, seconds, cpuSeconds };
}

function deserializeModel(serializedModel: Uint8Array): Remote<ModelHandle> {
  return createLazyHandle(core, "unpackModel", serializedModel);
}

export interface LearnOptions {
  signal?: AbortSignal;
  /** The maximum number of job workers. The default is `getWorkerCount()`. */
  workers?: number;
  onChange?: (snapshot: RunSnapshot) => void;
}

/** Runs `recipe` on `sample` to completion. */
export function learnModel(
  sample: Remote<SampleHandle>,
  recipe: Recipe,
  { signal, workers, onChange }: LearnOptions = {},
): Promise<RunResult & RunSnapshot> {
  return new Promise(
    (resolve: (result: RunResult & RunSnapshot) => void, reject: (error: unknown) => void): void => {
      signal?.throwIfAborted();
      const handleChange = (snapshot: RunSnapshot): void => {
        onChange?.(snapshot);
        if (snapshot.status === "running") return;
        if (snapshot.status === "finished" && snapshot.result) resolve({ ...snapshot, ...snapshot.result });
        else reject(new Error(snapshot.error ?? "The run ended before it produced a model."));
      };
      const run = new Run(sample, recipe, handleChange, { maxWorkerCount: workers });
      signal?.addEventListener("abort", (): void => {
        run.cancel();
        reject(signal.reason);
      });
    },
  );
}
