import { expect, test } from "vitest";
import {
  createEngineFailure,
  deserializeError,
  getErrorCode,
  getErrorMessage,
  getErrorSetting,
  isEngineFailure,
  serializeError,
} from "../../www/engine/errors";

test("an error keeps its message, code and setting across a structured clone", () => {
  const originalError = Object.assign(new Error("alpha is too large"), {
    code: "out-of-range",
    setting: "alpha",
  });
  const copy = deserializeError(structuredClone(serializeError(originalError)));
  expect([getErrorMessage(copy), getErrorCode(copy), getErrorSetting(copy)]).toEqual([
    "alpha is too large",
    "out-of-range",
    "alpha",
  ]);
});

test("only an Error with a string code has an error code", () => {
  // A DOMException has a numeric `code`.
  for (const thrownValue of [
    undefined,
    "text",
    new Error("plain"),
    new DOMException("aborted", "AbortError"),
  ]) {
    expect(getErrorCode(thrownValue)).toBeUndefined();
  }
});

test("an engine failure is identified by its code", () => {
  expect(isEngineFailure(getErrorCode(createEngineFailure("out of memory")))).toBe(true);
  expect(isEngineFailure(getErrorCode(new Error("The engine ran out of memory.")))).toBe(false);
});
