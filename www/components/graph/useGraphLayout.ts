import { useEffect, useRef, useState } from "preact/hooks";
import { getErrorMessage } from "../../engine";
import type { Highlights } from "./highlights";
import { repositionLabels } from "./labelPlacement";
import { type FittedLayout, fitToViewport, type LayoutRequest } from "./viewportFit";

/**
 * A layout with the request and highlights that it was computed for, so that they are always rendered
 * together.
 */
export interface LayoutResult extends FittedLayout {
  highlights: Highlights;
  request: LayoutRequest;
}

interface LayoutJob {
  request: LayoutRequest;
  highlights: Highlights;
  resetKey: unknown;
}

interface LayoutStatus {
  result?: LayoutResult;
  error?: string;
  pending: boolean;
}

/**
 * Computes the layout of `job` whenever `dependencies` change. One layout runs at a time and only the newest
 * job is queued, so fast scrubbing skips intermediate layouts and ends on the latest one.
 */
export function useGraphLayout(job: LayoutJob | undefined, dependencies: unknown[]): LayoutStatus {
  const [status, setStatus] = useState<LayoutStatus>({ pending: true });
  const queue = useRef<{
    next?: LayoutJob;
    isProcessing: boolean;
    previous?: FittedLayout;
    resetKey?: unknown;
  }>({
    isProcessing: false,
  }).current;

  const processQueue = async (): Promise<void> => {
    queue.isProcessing = true;
    while (queue.next) {
      const { request, highlights, resetKey } = queue.next;
      queue.next = undefined;
      try {
        queue.previous = await fitToViewport(
          request,
          resetKey === queue.resetKey ? queue.previous : undefined,
        );
        queue.resetKey = resetKey;
        const layout = repositionLabels(queue.previous.layout);
        setStatus({
          result: { ...queue.previous, layout, highlights, request },
          pending: queue.next !== undefined,
        });
      } catch (error) {
        if (!queue.next) setStatus({ error: getErrorMessage(error), pending: false });
      }
    }
    queue.isProcessing = false;
  };

  useEffect((): (() => void) => {
    queue.next = job;
    setStatus((previous: LayoutStatus): LayoutStatus => ({ ...previous, pending: true }));
    if (!queue.isProcessing) void processQueue();
    return (): void => {
      queue.next = undefined;
    };
  }, dependencies);
  return status;
}
