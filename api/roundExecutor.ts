// Executes the rounds of a run, either in workers or on the calling thread.

import { WorkspaceHandle } from "../pkg/pfalab.js";
import { JobPool, type JobRequest, type JobResponse } from "./jobPool.js";
import { startWorker, yieldToEventLoop } from "./platform.js";
import type { WorkerRequest } from "./worker.js";

export interface RoundExecutor {
  /** Resolves to the outcomes, in the order of `jobs`. */
  executeRound(jobs: Uint8Array[]): Promise<Uint8Array[]>;
  close(): void;
}

/** Creates an executor that uses the calling thread. `signal` rejects the current round after its current job. */
export function createInlineExecutor(workspace: Uint8Array, signal?: AbortSignal): RoundExecutor {
  const handle = new WorkspaceHandle(workspace);
  return {
    async executeRound(jobs: Uint8Array[]): Promise<Uint8Array[]> {
      const outcomes: Uint8Array[] = [];
      for (const job of jobs) {
        outcomes.push(handle.executeJob(job));
        // A timer or an event handler can abort the signal only if the event loop runs.
        await yieldToEventLoop();
        signal?.throwIfAborted();
      }
      return outcomes;
    },
    close: (): void => handle.free(),
  };
}

/** Creates an executor that starts up to `maxWorkerCount` workers on demand. `signal` rejects the current round. */
export function createParallelExecutor(
  module: WebAssembly.Module,
  workspace: Uint8Array,
  maxWorkerCount: number,
  signal?: AbortSignal,
): RoundExecutor {
  let round: PromiseWithResolvers<Uint8Array[]> | undefined;
  const rejectRound = (error: unknown): void => round?.reject(error);
  const handleAbort = (): void => rejectRound(signal?.reason);
  const pool: JobPool = new JobPool({
    workspace,
    maxWorkerCount,
    requestWorker(): void {
      const worker = startWorker<WorkerRequest, JobResponse>();
      worker.onError(rejectRound);
      worker.send({ module });
      const handleResponse = pool.addWorker({
        send: (request: JobRequest): void => worker.send(request),
        release: (): void => worker.terminate(),
      });
      worker.onMessage(handleResponse);
    },
    onRoundComplete: (outcomes: Uint8Array[]): void => round?.resolve(outcomes),
    onError: rejectRound,
  });
  signal?.addEventListener("abort", handleAbort);
  return {
    executeRound(jobs: Uint8Array[]): Promise<Uint8Array[]> {
      round = Promise.withResolvers();
      pool.startRound(jobs);
      return round.promise;
    },
    close(): void {
      signal?.removeEventListener("abort", handleAbort);
      pool.stop();
    },
  };
}
