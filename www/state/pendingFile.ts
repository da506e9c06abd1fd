// Opens a sample file only after it has been parsed, so that a rejected file changes nothing.

import { signal } from "@preact/signals";
import type { ReadChoices } from "#core";
import { getErrorChoices, getErrorCode, getErrorMessage, releaseHandle } from "../engine";
import { beginWork, parseSource, startAutomaticLearning } from "./actions";
import { type LoadedSample, type Source, sample, source } from "./store";

/** A sample file that is not open: it is being parsed, or it was rejected. It is not a part of `AppState`. */
export interface PendingFile {
  source: Source;
  isReading: boolean;
  /** The reason for the rejection. During a retry, it is the previous attempt's error. */
  error?: string;
  errorCode?: string;
  errorChoices?: ReadChoices;
}

export const pendingFile = signal<PendingFile | undefined>(undefined);

export function dismissPendingFile(): void {
  pendingFile.value = undefined;
}

// Opening or editing another sample supersedes the file.
source.subscribe(dismissPendingFile);

/**
 * Parses `input`, opens it as new work, and starts learning. If parsing fails, the current work and its run continue,
 * and `pendingFile` holds the error; call this again with other `options` to retry. Resolves to whether it was opened.
 */
export async function openSampleFile(input: Source): Promise<boolean> {
  const previousFile = pendingFile.peek();
  const isRetry = previousFile?.source.content === input.content;
  const request: PendingFile = { ...(isRetry ? previousFile : {}), source: input, isReading: true };
  pendingFile.value = request;
  let loadedSample: LoadedSample;
  try {
    loadedSample = await parseSource(input);
  } catch (error) {
    if (pendingFile.peek() === request) {
      pendingFile.value = {
        source: input,
        isReading: false,
        error: getErrorMessage(error),
        errorCode: getErrorCode(error),
        errorChoices: getErrorChoices(error),
      };
    }
    return false;
  }
  if (pendingFile.peek() !== request) {
    releaseHandle(loadedSample.handle);
    return false;
  }
  beginWork(input, {});
  sample.value = loadedSample;
  await startAutomaticLearning();
  return true;
}
