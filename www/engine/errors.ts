// Reading thrown values, and transferring errors between threads.

import type { ReadChoices } from "#core";

/** The code of an error caused by a worker that crashed, ran out of memory or could not load the module. */
const ENGINE_FAILURE_CODE = "engine-failure";

/** An error as plain data. Structured cloning would drop the custom properties of an `Error`. */
export interface SerializedError {
  message: string;
  code?: string;
  setting?: string;
  choices?: ReadChoices;
}

/** Returns the message of any thrown value. */
export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function getStringProperty(error: unknown, key: string): string | undefined {
  const value: unknown = error instanceof Error ? Reflect.get(error, key) : undefined;
  return typeof value === "string" ? value : undefined;
}

/** Returns the code of `error`, if it has one. For a Rust error, this is the kebab-case name of its variant. */
export function getErrorCode(error: unknown): string | undefined {
  return getStringProperty(error, "code");
}

/** Returns the name of the learner setting that caused `error`, if a setting did. */
export function getErrorSetting(error: unknown): string | undefined {
  return getStringProperty(error, "setting");
}

/** Returns the readings and columns that the user can choose from, if `error` is a read error that has them. */
export function getErrorChoices(error: unknown): ReadChoices | undefined {
  return error instanceof Error ? Reflect.get(error, "choices") : undefined;
}

export function createEngineFailure(message: string): Error {
  return deserializeError({ message, code: ENGINE_FAILURE_CODE });
}

/** Whether `code` identifies a failure of a worker rather than invalid input, so that a retry may succeed. */
export function isEngineFailure(code: string | undefined): boolean {
  return code === ENGINE_FAILURE_CODE;
}

export function serializeError(error: unknown): SerializedError {
  return {
    message: getErrorMessage(error),
    code: getErrorCode(error),
    setting: getErrorSetting(error),
    choices: getErrorChoices(error),
  };
}

export function deserializeError({ message, ...properties }: SerializedError): Error {
  return Object.assign(new Error(message), properties);
}
