// The entry point of a worker that executes the jobs of one run.

import { initSync, WorkspaceHandle } from "../pkg/pfalab.js";
import { createJobHandler, type JobRequest, type JobResponse } from "./jobPool.js";
import { connectToParent } from "./platform.js";

/** The first message carries the compiled module. Every later message is a job. */
export type WorkerRequest = { module: WebAssembly.Module } | JobRequest;

const parentPort = connectToParent<JobResponse, WorkerRequest>();
const handleJob = createJobHandler(
  (workspace: Uint8Array): WorkspaceHandle => new WorkspaceHandle(workspace),
  (error: unknown): string => `a worker crashed or ran out of memory: ${error}`,
);

parentPort.onMessage((request: WorkerRequest): void => {
  if ("module" in request) initSync({ module: request.module });
  else parentPort.send(handleJob(request));
});
