// Definitions shared by the lists of most probable strings and of generated strings.

import type { ModelHandle } from "#core";
import type { SelectOption } from "../../components/controls";
import type { Remote } from "../../engine";
import { pluralize } from "../../lib/format";

export const MAX_VISIBLE_STRINGS = 100;
export const MAX_VISIBLE_CHARACTERS = 400;
/** Cancelling a running query terminates its worker, so a query starts only after this pause in typing. */
const DEBOUNCE_MILLISECONDS = 200;

export interface StringListProps {
  model: Remote<ModelHandle>;
  prefix: string;
}

export function createCountOptions(...counts: number[]): SelectOption<string>[] {
  return counts.map(
    (count: number): SelectOption<string> => ({ value: String(count), label: pluralize(count, "string") }),
  );
}

/** Calls `runQuery` after `DEBOUNCE_MILLISECONDS`, unless `signal` has been aborted by then. */
export async function runDebounced<T>(signal: AbortSignal, runQuery: () => Promise<T>): Promise<T> {
  await new Promise((resolve: (value: unknown) => void): number =>
    window.setTimeout(resolve, DEBOUNCE_MILLISECONDS),
  );
  signal.throwIfAborted();
  return runQuery();
}
