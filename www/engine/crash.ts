// Distinguishes crashes, which leave the wasm instance unusable, from errors that Rust returned.

import { getLastPanic } from "#core";

/** Returns a message for the user if `error` is a trap, a stack overflow or a failed allocation. */
export function getCrashMessage(error: unknown): string | undefined {
  if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) return undefined;
  // A failed allocation traps without a panic message.
  const panicMessage = getLastPanic();
  return panicMessage
    ? `The engine failed with an internal error: ${panicMessage}`
    : "The engine ran out of memory. Try a smaller sample, or fewer states.";
}
