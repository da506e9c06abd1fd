import { useEffect, useRef, useState } from "preact/hooks";
import { showError } from "../../state";
import type { Recording } from "./recording";
import { type ReplayPosition, resolvePosition, type Scene } from "./replayPosition";

/** A scene and the recording that it was loaded from. */
export type LoadedScene = Scene & { recording: Recording };

async function loadScene(
  recording: Recording,
  requestedPosition: ReplayPosition,
  requestedPairCount: number,
): Promise<LoadedScene> {
  const report = await recording.getReport(requestedPosition.step);
  const position = report ? resolvePosition(requestedPosition, report) : requestedPosition;
  if (!report || position.phase !== "fold") return { recording, position, report, foldedPairCount: 0 };
  const foldedPairCount = Math.min(requestedPairCount, report.pairCount - 1);
  return {
    recording,
    position,
    report,
    foldedPairCount,
    pair: await recording.replay.describeFoldedPair(position.step, foldedPairCount),
  };
}

/**
 * Returns the most recently loaded scene. Only one request runs at a time, and a newer request replaces
 * the pending one, so dragging the slider does not build a backlog.
 */
export function useScene(
  recording: Recording,
  position: ReplayPosition,
  foldedPairCount: number,
): LoadedScene | undefined {
  const [scene, setScene] = useState<LoadedScene>();
  const queue = useRef<{ next?: () => Promise<LoadedScene>; isBusy: boolean }>({ isBusy: false }).current;
  const processRequests = async (): Promise<void> => {
    queue.isBusy = true;
    for (let next = queue.next; next; next = queue.next) {
      queue.next = undefined;
      await next().then(setScene, showError);
    }
    queue.isBusy = false;
  };
  useEffect((): void => {
    queue.next = (): Promise<LoadedScene> => loadScene(recording, position, foldedPairCount);
    if (!queue.isBusy) void processRequests();
  }, [recording, position.step, position.phase, position.trial, foldedPairCount]);
  return scene;
}
