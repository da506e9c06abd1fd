// Decides when a run's coordinator extends the run's checkpoint.

import type { RunHandle } from "#core";
import type { RecordedRounds, RunReport } from "./protocol";

const MIN_INTERVAL_MILLISECONDS = 500;
/** The interval grows to this fraction of the elapsed time, so that a long run has few segments. */
const INTERVAL_FRACTION = 0.005;
/** When the segments exceed this size, the checkpoint is no longer extended. It remains valid. */
export const MAX_CHECKPOINT_BYTES = 256 * 2 ** 20;

export class CheckpointScheduler {
  private readonly startTime: number = performance.now();
  private nextUpdateTime: number = this.startTime + MIN_INTERVAL_MILLISECONDS;
  private byteCount = 0;
  /** Defined while a completed round is not in the checkpoint. */
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** `sendReport` must call `takeUpdate`. It is called when an update is due, even during a long round. */
  constructor(
    private readonly run: RunHandle,
    replayedRounds: RecordedRounds | undefined,
    private readonly sendReport: () => void,
  ) {
    if (replayedRounds) run.replayCheckpoint(replayedRounds.segments, replayedRounds.lastRound);
    else run.setCheckpointsEnabled(true);
    for (const segment of replayedRounds?.segments ?? []) this.countSegment(segment);
  }

  handleRoundComplete(): void {
    const handleTimeout = (): void => {
      this.nextUpdateTime = 0;
      this.sendReport();
    };
    this.timer ??= setTimeout(handleTimeout, Math.max(0, this.nextUpdateTime - performance.now()));
  }

  /** Returns an update if a round has completed since the last one, and the update is due or `isForced`. */
  takeUpdate(isForced: boolean): RunReport["checkpointUpdate"] {
    const now = performance.now();
    if (this.timer === undefined || (!isForced && now < this.nextUpdateTime)) return undefined;
    this.cancel();
    this.nextUpdateTime =
      now + Math.max(MIN_INTERVAL_MILLISECONDS, (now - this.startTime) * INTERVAL_FRACTION);
    const [segment, lastRound] = this.run.takeCheckpointUpdate() ?? [];
    if (!segment) return undefined;
    this.countSegment(segment);
    return { segment, lastRound, roundCount: this.run.recipe().stop_after ?? 0 };
  }

  /** Cancels the pending update. */
  cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private countSegment(segment: Uint8Array): void {
    this.byteCount += segment.length;
    if (this.byteCount > MAX_CHECKPOINT_BYTES) this.run.setCheckpointsEnabled(false);
  }
}
