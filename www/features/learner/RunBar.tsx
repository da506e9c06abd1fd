import type { JSX } from "preact";
import type { ModelSummary, RunEvent } from "#core";
import { Button } from "../../components/controls";
import { useModelSummary } from "../../components/useModelSummary";
import { formatBits, formatCount, formatDuration, formatIntegerPercent, pluralize } from "../../lib/format";
import { type DisplayedRun, importedModel, run } from "../../state";
import { cancelRun, isStarting, pauseRun, resumeRun, stopRun } from "../../state/learning";

/** `hasFixedDisplay` is false if Explore may draw another size, so that one state count would disagree with it. */
function describeModel(
  { states, members, held_out_bits: bits }: ModelSummary,
  hasFixedDisplay: boolean,
): string {
  const displayText = hasFixedDisplay ? `, drawn with ${pluralize(states, "state")}` : "";
  const sizeText =
    members > 1 ? `Mixture of ${formatCount(members)} automata${displayText}` : pluralize(states, "state");
  if (bits === undefined) return sizeText;
  return `${sizeText} · ${formatBits(bits)} bits per held-out symbol`;
}

function getPhaseText(displayedRun: DisplayedRun): string {
  const phase = displayedRun.events.findLast((event: RunEvent): boolean => event.type === "phase");
  return phase?.type === "phase" ? phase.text : "Learning";
}

function RunControls({ displayedRun }: { displayedRun: DisplayedRun }): JSX.Element {
  const isRunning = displayedRun.status === "running";
  return (
    <span class="row">
      <Button small icon={isRunning ? "pause" : "play"} onClick={isRunning ? pauseRun : resumeRun}>
        {isRunning ? "Pause" : "Continue"}
      </Button>
      {displayedRun.status !== "stopped" && displayedRun.result && (
        <Button small icon="stop" title="Stop, and keep the best model so far" onClick={stopRun}>
          Stop
        </Button>
      )}
      {displayedRun.status !== "stopped" && (
        <Button small variant="quiet" title="Stop, and discard the run" onClick={cancelRun}>
          Cancel
        </Button>
      )}
    </span>
  );
}

/** A status line with the run's phase or a summary of its model, and the buttons that control the run. */
export function RunBar(): JSX.Element {
  const displayedRun = run.value;
  const summary = useModelSummary();
  const status = importedModel.value ? "imported" : (displayedRun?.status ?? "none");
  const isActive = displayedRun && displayedRun.status !== "finished" && displayedRun.status !== "failed";
  const progressText = formatIntegerPercent(displayedRun?.progress ?? 0);
  return (
    <div class="run-bar" data-status={status} data-run={displayedRun?.id} aria-busy={isStarting.value}>
      {(status === "paused" || status === "stopped") && (
        <span class="badge tone-warning">
          {status === "paused" ? "Paused" : "Stopped"} at {progressText}
        </span>
      )}
      <span role="status">
        <strong>{importedModel.value?.name ?? displayedRun?.learner.title}</strong>
        {displayedRun?.usesComparisonSplit && ", from the comparison"}
        {displayedRun?.status === "running"
          ? ` · ${getPhaseText(displayedRun)}`
          : summary &&
            ` · ${describeModel(summary, displayedRun !== undefined && displayedRun.learner.family !== "auto")}`}
        {displayedRun?.status === "finished" &&
          displayedRun.seconds >= 1 &&
          ` · ${formatDuration(displayedRun.seconds)}`}
      </span>
      {displayedRun?.status === "running" && <span aria-hidden="true">{progressText}</span>}
      {isActive && <RunControls displayedRun={displayedRun} />}
      {isActive && <progress aria-label="Learning" value={displayedRun.progress} />}
    </div>
  );
}
