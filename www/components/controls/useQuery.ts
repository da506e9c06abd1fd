import { useEffect, useState } from "preact/hooks";
import type { ReadChoices } from "#core";
import { getErrorChoices, getErrorCode, getErrorMessage } from "../../engine";

export interface Query<T> {
  /** The latest result. It is kept while the next query is pending, so that views do not flicker. */
  value?: T;
  error?: string;
  /** The code of the error, if it has one. */
  errorCode?: string;
  /** The candidate readings and columns, if the error is from reading a sample. */
  errorChoices?: ReadChoices;
  pending: boolean;
}

/**
 * Calls `runQuery` whenever `dependencies` change. It may return `undefined` to skip the query. Its signal is aborted
 * on the next change and on unmount; pass the signal to `offloadToWorker` or `learnModel` to cancel the computation.
 */
export function useQuery<T>(
  runQuery: (signal: AbortSignal) => Promise<T> | undefined,
  dependencies: unknown[],
): Query<T> {
  const [query, setQuery] = useState<Query<T>>({ pending: true });
  useEffect((): (() => void) => {
    const controller = new AbortController();
    const settleQuery = (result: Query<T>): void => {
      if (!controller.signal.aborted) setQuery(result);
    };
    const promise = runQuery(controller.signal);
    setQuery(
      (previous: Query<T>): Query<T> =>
        promise ? { value: previous.value, pending: true } : { pending: false },
    );
    promise?.then(
      (value: T): void => settleQuery({ value, pending: false }),
      (error: unknown): void =>
        settleQuery({
          error: getErrorMessage(error),
          errorCode: getErrorCode(error),
          errorChoices: getErrorChoices(error),
          pending: false,
        }),
    );
    return (): void => controller.abort();
  }, dependencies);
  return query;
}
