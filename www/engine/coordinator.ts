// Drives one run inside a worker. Jobs are sent directly to the job workers, so rendering never delays a round.

import type { RunHandle } from "#core";
import { JobPool, type JobRequest, type JobResponse } from "../../api/jobPool";
import { CheckpointScheduler } from "./checkpointScheduler";
import { getCrashMessage } from "./crash";
import { getErrorMessage } from "./errors";
import type { CheckpointOptions, RunCommand, RunReport, RunStatus, WorkerResponse } from "./protocol";

const REPORT_DELAY_MILLISECONDS = 80;
const MIN_MODEL_INTERVAL_MILLISECONDS = 1500;
/** The interval between model updates is at least this multiple of the time that serialising the model took. */
const MIN_MODEL_INTERVAL_RATIO = 40;

export class RunCoordinator {
  /** `run` and `pool` are undefined only if `startRun` threw, in which case the run has failed. */
  private run!: RunHandle;
  private pool!: JobPool;
  private checkpoints: CheckpointScheduler | undefined;
  private status: RunStatus = "running";
  private reportTimer: ReturnType<typeof setTimeout> | undefined;
  private nextModelUpdateTime = 0;
  private isReportedModelStale = false;
  /** The time that this worker has spent in the learner's plan, between rounds. */
  private planSeconds = 0;

  constructor(
    private readonly runId: number,
    maxWorkerCount: number,
    startRun: () => RunHandle,
    private readonly sendResponse: (response: WorkerResponse, transfer?: Transferable[]) => void,
    checkpointOptions?: CheckpointOptions,
  ) {
    this.catchErrors((): void => {
      this.run = this.measurePlanTime(startRun);
      if (checkpointOptions) {
        const sendReport = (): void => this.catchErrors((): void => this.sendReport());
        this.checkpoints = new CheckpointScheduler(this.run, checkpointOptions.replayedRounds, sendReport);
      }
      this.pool = new JobPool({
        workspace: this.run.serializeWorkspace(),
        maxWorkerCount,
        coreCount: navigator.hardwareConcurrency,
        requestWorker: (): void => sendResponse({ type: "request-worker", runId }),
        onRoundComplete: (outcomes: Uint8Array[]): void => {
          this.measurePlanTime((): void => this.run.completeRound(outcomes));
          this.checkpoints?.handleRoundComplete();
          this.startRound();
        },
        onError: (error: Error): void => this.endRun("failed", error.message),
      });
      if (checkpointOptions?.startsStopped) {
        this.status = "stopped";
        this.pool.stop();
      }
      this.startRound();
    });
  }

  handleCommand(command: RunCommand): void {
    if (command === "discard") {
      this.status = "failed";
      clearTimeout(this.reportTimer);
      this.checkpoints?.cancel();
      this.pool?.stop();
      this.run?.free();
      return;
    }
    if (this.status === "finished" || this.status === "failed") return;
    if (command === "pause") this.pool.pause();
    if (command === "stop") this.pool.stop();
    this.status = ({ pause: "paused", stop: "stopped", resume: "running" } as const)[command];
    this.sendReport();
    if (command === "resume") this.catchErrors((): void => this.pool.resume());
  }

  /** Adds the job worker behind `port`, which the main thread provides in response to `request-worker`. */
  addWorker(workerId: number, port: MessagePort): void {
    const handleResponse = this.pool.addWorker({
      send: (request: JobRequest): void => port.postMessage(request),
      release: (isReusable: boolean): void => {
        port.close();
        this.sendResponse({ type: "release-worker", runId: this.runId, workerId, isReusable });
      },
    });
    port.onmessage = ({ data }: MessageEvent<JobResponse>): void =>
      this.catchErrors((): void => handleResponse(data));
  }

  private measurePlanTime<T>(action: () => T): T {
    const startTime = performance.now();
    const result = action();
    this.planSeconds += (performance.now() - startTime) / 1000;
    return result;
  }

  private startRound(): void {
    this.isReportedModelStale = true;
    if (this.run.isFinished()) {
      this.endRun("finished");
      return;
    }
    this.reportTimer ??= setTimeout(
      (): void => this.catchErrors((): void => this.sendReport()),
      REPORT_DELAY_MILLISECONDS,
    );
    this.pool.startRound(this.run.takeJobs());
  }

  private endRun(status: RunStatus, error?: string): void {
    this.status = status;
    this.checkpoints?.cancel();
    this.pool?.stop();
    this.sendReport(error);
  }

  private sendReport(error?: string): void {
    clearTimeout(this.reportTimer);
    this.reportTimer = undefined;
    const report: RunReport = {
      status: this.status,
      progress: this.run?.progress() ?? 0,
      cpuSeconds: this.planSeconds + (this.pool?.cpuSeconds ?? 0),
      events: this.run?.takeEvents() ?? [],
      result: this.takeModelUpdate(),
      checkpointUpdate: this.checkpoints?.takeUpdate(this.status !== "running"),
      error,
    };
    const transfer = report.result ? [report.result.serializedModel.buffer] : [];
    this.sendResponse({ type: "report", runId: this.runId, report }, transfer);
  }

  /** Serialises the model if it has changed. While the run is running, updates are throttled. */
  private takeModelUpdate(): RunReport["result"] {
    const startTime = performance.now();
    const isThrottled = this.status === "running" && startTime < this.nextModelUpdateTime;
    if (!this.isReportedModelStale || isThrottled) return undefined;
    this.isReportedModelStale = false;
    const serializedModel = this.run.serializeModel();
    if (!serializedModel) return undefined;
    const elapsedMilliseconds = performance.now() - startTime;
    this.nextModelUpdateTime =
      startTime + Math.max(MIN_MODEL_INTERVAL_MILLISECONDS, elapsedMilliseconds * MIN_MODEL_INTERVAL_RATIO);
    return { serializedModel, recipe: this.run.recipe() };
  }

  /** Calls `action`. A thrown error fails the run, and a crash is reported so that the worker is replaced. */
  private catchErrors(action: () => void): void {
    try {
      action();
    } catch (error) {
      const crashMessage = getCrashMessage(error);
      if (crashMessage) {
        this.sendResponse({ type: "crash", message: crashMessage });
      } else {
        // After `completeRound` throws, the run's recipe no longer matches its model, so no model is sent.
        this.isReportedModelStale &&= this.pool?.isRoundInProgress;
        this.endRun("failed", getErrorMessage(error));
      }
    }
  }
}
