// The entry point of every worker. Depending on its requests, it executes calls, coordinates runs or executes jobs.

import * as core from "#core";
import { createJobHandler, type JobRequest } from "../../api/jobPool";
import { RunCoordinator } from "./coordinator";
import { getCrashMessage } from "./crash";
import { deserializeError, getErrorMessage, serializeError } from "./errors";
import type { CallRequest, HandleReference, WorkerRequest, WorkerResponse } from "./protocol";

type MethodTable = Record<string, (...args: unknown[]) => unknown>;

/** The wasm objects by id. If the call that creates one failed, its error is stored, and is rethrown on use. */
const handles = new Map<number, { free(): void } | Error>();
const coordinators = new Map<number, RunCoordinator>();

function sendResponse(response: WorkerResponse, transfer: Transferable[] = []): void {
  self.postMessage(response, { transfer });
}

function getHandle(id: number): unknown {
  const handle = handles.get(id) ?? new Error(`the worker has no object with id ${id}`);
  if (handle instanceof Error) throw handle;
  return handle;
}

function resolveArgument(value: unknown): unknown {
  return value instanceof Object && "$handleId" in value
    ? getHandle((value as HandleReference).$handleId)
    : value;
}

function executeCall({ id, targetId, method, args }: CallRequest): void {
  const target = (targetId === undefined ? core : getHandle(targetId)) as MethodTable;
  const value = target[method](...args.map(resolveArgument));
  if (value instanceof Object && "free" in value && typeof value.free === "function") {
    handles.set(id, value as { free(): void });
    sendResponse({ type: "handle", id });
  } else {
    sendResponse(
      { type: "value", id, value },
      ArrayBuffer.isView(value) ? [value.buffer as ArrayBuffer] : [],
    );
  }
}

const handleJob = createJobHandler(
  (workspace: Uint8Array): core.WorkspaceHandle => new core.WorkspaceHandle(workspace),
  (error: unknown): string => getCrashMessage(error) ?? getErrorMessage(error),
);

function serveJobs(port: MessagePort): void {
  port.onmessage = ({ data }: MessageEvent<JobRequest>): void => {
    const response = handleJob(data);
    port.postMessage(response, "outcome" in response ? [response.outcome.buffer] : []);
  };
}

function handleRequest(request: WorkerRequest): void {
  switch (request.type) {
    case "initialize":
      core.initSync({ module: request.module });
      break;
    case "call":
      executeCall(request);
      break;
    case "free": {
      const handle = handles.get(request.id);
      if (!(handle instanceof Error)) handle?.free();
      handles.delete(request.id);
      break;
    }
    case "start-run": {
      const { runId, sampleId, recipe, maxWorkerCount, checkpointOptions } = request;
      const startRun = (): core.RunHandle => (getHandle(sampleId) as core.SampleHandle).startRun(recipe);
      coordinators.set(
        runId,
        new RunCoordinator(runId, maxWorkerCount, startRun, sendResponse, checkpointOptions),
      );
      break;
    }
    case "command":
      coordinators.get(request.runId)?.handleCommand(request.command);
      if (request.command === "discard") coordinators.delete(request.runId);
      break;
    case "add-worker":
      coordinators.get(request.runId)?.addWorker(request.workerId, request.port);
      break;
    case "serve-jobs":
      serveJobs(request.port);
  }
}

self.onmessage = ({ data: request }: MessageEvent<WorkerRequest>): void => {
  try {
    handleRequest(request);
  } catch (error) {
    const crashMessage = getCrashMessage(error);
    if (crashMessage || request.type !== "call") {
      sendResponse({
        type: "crash",
        id: request.type === "call" ? request.id : undefined,
        message: crashMessage ?? getErrorMessage(error),
      });
    } else {
      const serializedError = serializeError(error);
      handles.set(request.id, deserializeError(serializedError));
      sendResponse({ type: "error", id: request.id, error: serializedError });
    }
  }
};
