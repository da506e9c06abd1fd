// Runs the Rust core in workers. This directory does not depend on the user interface.

export { getWorkerCount } from "./engineWorker";
export { getErrorChoices, getErrorCode, getErrorMessage, getErrorSetting, isEngineFailure } from "./errors";
export type { RunStatus } from "./protocol";
export { findReleaseLink } from "./releases";
export {
  core,
  createLazyHandle,
  isRemoteHandle,
  offloadToWorker,
  type Remote,
  releaseHandle,
} from "./remote";
export {
  learnModel,
  Run,
  type RunCheckpoint,
  type RunOptions,
  type RunResult,
  type RunSnapshot,
} from "./run";
