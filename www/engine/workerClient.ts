// The RPC client for one worker, which can be replaced at any time.
//
// A wasm object is identified by the call that created it. If a worker does not have the object, the client
// repeats that call. Any worker can therefore serve any object, and objects survive a crash or a cancelled call.

import { EngineWorker } from "./engineWorker";
import { createEngineFailure, deserializeError } from "./errors";
import type { CallRequest, HandleReference, RunMessage, WorkerRequest, WorkerResponse } from "./protocol";

export class RemoteCall {
  private static lastId = 0;
  readonly id: number = ++RemoteCall.lastId;

  /** A `RemoteCall` in `target` or `args` refers to the object that it returns. */
  constructor(
    readonly target: RemoteCall | undefined,
    readonly method: string,
    readonly args: unknown[],
  ) {}
}

export type CallResult = Extract<WorkerResponse, { type: "value" | "handle" }>;

interface PendingCall {
  call: RemoteCall;
  resolve: (result: CallResult) => void;
  reject: (error: unknown) => void;
}

export interface RunListener {
  handleMessage(message: RunMessage): void;
  /** Called when a worker that the run depends on has been terminated or has failed. */
  handleWorkerFailure(errorMessage: string): void;
}

export class WorkerClient {
  readonly runListeners = new Map<number, RunListener>();
  private worker: EngineWorker | undefined;
  /** The ids of the objects that the current worker has created or has been asked to create. */
  private readonly handleIds = new Set<number>();
  private readonly pendingCalls = new Map<number, PendingCall>();

  get isBusy(): boolean {
    return this.pendingCalls.size > 0;
  }

  /** Executes `call` in the worker. Aborting `signal` terminates the worker, because wasm cannot be interrupted. */
  executeCall(call: RemoteCall, signal?: AbortSignal): Promise<CallResult> {
    const handleAbort = (): void => this.restartWorker(signal?.reason, call.id);
    return new Promise<CallResult>((resolve: PendingCall["resolve"], reject: PendingCall["reject"]): void => {
      signal?.throwIfAborted();
      signal?.addEventListener("abort", handleAbort);
      this.pendingCalls.set(call.id, { call, resolve, reject });
      this.sendCall(call);
    }).finally((): void => signal?.removeEventListener("abort", handleAbort));
  }

  /** Creates the object that `call` returns in the worker, unless it exists there. Returns the object's id. */
  ensureHandle(call: RemoteCall): number {
    if (!this.handleIds.has(call.id)) {
      this.handleIds.add(call.id);
      this.sendCall(call);
    }
    return call.id;
  }

  freeHandle(id: number): void {
    if (this.handleIds.delete(id)) this.sendRequest({ type: "free", id });
  }

  /** Sends `request`, and first starts a worker if there is none. */
  sendRequest(request: WorkerRequest, transfer?: Transferable[]): void {
    if (!this.worker) {
      this.worker = new EngineWorker("queries");
      this.worker.worker.onmessage = ({ data }: MessageEvent<WorkerResponse>): void =>
        this.handleResponse(data);
      this.worker.worker.onerror = (event: ErrorEvent): void =>
        this.restartWorker(createEngineFailure(event.message || "A worker stopped unexpectedly."));
    }
    this.worker.send(request, transfer);
  }

  private terminateWorker(errorMessage: string): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.handleIds.clear();
    for (const listener of [...this.runListeners.values()]) listener.handleWorkerFailure(errorMessage);
  }

  private sendCall(call: RemoteCall): void {
    const request: CallRequest = {
      type: "call",
      id: call.id,
      targetId: call.target && this.ensureHandle(call.target),
      method: call.method,
      args: call.args.map((arg: unknown): unknown =>
        arg instanceof RemoteCall ? ({ $handleId: this.ensureHandle(arg) } satisfies HandleReference) : arg,
      ),
    };
    this.sendRequest(request);
  }

  private handleResponse(response: WorkerResponse): void {
    if ("runId" in response) {
      this.runListeners.get(response.runId)?.handleMessage(response);
    } else if (response.type === "crash") {
      this.restartWorker(createEngineFailure(response.message), response.id);
    } else {
      const pendingCall = this.pendingCalls.get(response.id);
      this.pendingCalls.delete(response.id);
      if (response.type === "handle" && pendingCall) this.handleIds.add(response.id);
      if (response.type === "error") pendingCall?.reject(deserializeError(response.error));
      else pendingCall?.resolve(response);
    }
  }

  /**
   * Terminates the worker. If `failedCallId` is a pending call, only that call is rejected with `error`, and the
   * others are repeated in a new worker. Otherwise all pending calls are rejected.
   */
  private restartWorker(error: Error, failedCallId?: number): void {
    this.terminateWorker(error.message);
    const isFailedCallPending = failedCallId !== undefined && this.pendingCalls.has(failedCallId);
    for (const [id, { call, reject }] of this.pendingCalls) {
      if (isFailedCallPending && id !== failedCallId) {
        this.sendCall(call);
      } else {
        this.pendingCalls.delete(id);
        reject(error);
      }
    }
  }
}
