// Starts workers, and caches idle job workers for the next run.

import { serializeError } from "./errors";
import type { CallRequest, WorkerRequest, WorkerResponse } from "./protocol";
import { getWasmModule } from "./wasmModules";
import InlineWorker from "./worker?worker&inline";

/** An idle worker is terminated after this timeout, because only termination releases its wasm memory. */
const IDLE_TIMEOUT_MILLISECONDS = 15_000;
const MAX_WORKER_COUNT = 32;

/** Replaces each `Blob` argument by its bytes, because a worker in WebKit cannot read one on a `file:` page. */
async function readBlobArguments(request: CallRequest): Promise<[CallRequest, Transferable[]]> {
  const buffers: ArrayBuffer[] = [];
  const readArgument = async (argument: unknown): Promise<unknown> => {
    if (!(argument instanceof Blob)) return argument;
    const buffer = await argument.arrayBuffer();
    buffers.push(buffer);
    return new Uint8Array(buffer);
  };
  return [{ ...request, args: await Promise.all(request.args.map(readArgument)) }, buffers];
}

/** A worker that runs the wasm module. Requests are queued in order while the module compiles or a file is read. */
export class EngineWorker {
  readonly worker: Worker;
  private queue: Promise<void> = getWasmModule().then((module: WebAssembly.Module): void =>
    this.worker.postMessage({ type: "initialize", module } satisfies WorkerRequest),
  );

  /** `name` identifies the worker in the browser's developer tools. */
  constructor(name: "queries" | "jobs") {
    this.worker = new InlineWorker({ name });
  }

  send(request: WorkerRequest, transfer: Transferable[] = []): void {
    this.queue = this.queue.then((): Promise<void> | void =>
      request.type === "call" ? this.sendCall(request) : this.worker.postMessage(request, transfer),
    );
  }

  /** If a file cannot be read, because it has changed on disk, the call fails like any other. */
  private async sendCall(request: CallRequest): Promise<void> {
    try {
      this.worker.postMessage(...(await readBlobArguments(request)));
    } catch (error) {
      const data: WorkerResponse = { type: "error", id: request.id, error: serializeError(error) };
      this.worker.dispatchEvent(new MessageEvent("message", { data }));
    }
  }

  removeListeners(): void {
    this.worker.onmessage = null;
    this.worker.onerror = null;
  }

  terminate(): void {
    this.removeListeners();
    this.worker.terminate();
  }
}

/** Maps each idle worker to the timer that terminates it. */
const idleWorkers = new Map<EngineWorker, number>();

/** Returns an idle job worker, or starts a new one if there is none. */
export function acquireWorker(): EngineWorker {
  for (const [worker, timer] of idleWorkers) {
    clearTimeout(timer);
    idleWorkers.delete(worker);
    return worker;
  }
  return new EngineWorker("jobs");
}

/** Makes `worker` available to `acquireWorker` for `IDLE_TIMEOUT_MILLISECONDS`. */
export function releaseWorker(worker: EngineWorker): void {
  worker.removeListeners();
  const terminateWorker = (): void => {
    idleWorkers.delete(worker);
    worker.terminate();
  };
  idleWorkers.set(worker, window.setTimeout(terminateWorker, IDLE_TIMEOUT_MILLISECONDS));
}

/** Returns the number of job workers that a run may use: the URL parameter `workers`, or else one per core. */
export function getWorkerCount(): number {
  const requestedCount = Number.parseInt(new URLSearchParams(location.search).get("workers") ?? "", 10);
  return Math.min(requestedCount > 0 ? requestedCount : navigator.hardwareConcurrency || 2, MAX_WORKER_COUNT);
}
