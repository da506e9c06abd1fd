// Positions in a replay, and the order in which stepping visits them.

import type { FoldedPair, ReplayCursor, StepReport } from "#core";
import type { Highlights } from "../../components/graph/highlights";
import type { View } from "../../state";

export const PHASES = ["test", "redirect", "fold", "done"] as const;
export type Phase = (typeof PHASES)[number];

/** Step 0 is the prefix tree, and the step after the last is the result. */
export interface ReplayPosition {
  step: number;
  phase: Phase;
  /** The index of the selected test in the step's report. The default is the first that stepping visits. */
  trial?: number;
}

/** A position and the data that the core reports for it. */
export interface Scene {
  position: ReplayPosition;
  report?: StepReport;
  /** In the fold phase, the number of pairs that are already folded. */
  foldedPairCount: number;
  /** In the fold phase, the pair that is folded next. */
  pair?: FoldedPair;
}

/** Stepping visits every test of a step only if the step has at most this many. */
const MAX_VISITED_TRIALS = 3;

export function parsePosition(view: View, stepCount: number): ReplayPosition {
  const parseInteger = (text?: string): number | undefined =>
    /^\d+$/.test(text ?? "") ? Number(text) : undefined;
  return {
    step: Math.min(parseInteger(view.step) ?? stepCount + 1, stepCount + 1),
    phase: PHASES.find((phase: Phase): boolean => phase === view.phase) ?? "test",
    trial: parseInteger(view.trial),
  };
}

export function getPhases(report: StepReport): readonly Phase[] {
  return report.kind === "merge" ? PHASES : ["test", "done"];
}

/** Returns the indices of all tests or, if there are too many, of the closest rejection and the deciding test. */
function listVisitedTrials({
  trials,
  decidingIndex,
  closestRejectionIndex = decidingIndex,
}: StepReport): number[] {
  if (trials.length <= MAX_VISITED_TRIALS) return trials.length > 0 ? [...trials.keys()] : [0];
  return [...new Set([closestRejectionIndex, decidingIndex])];
}

/** Replaces a phase or a test index that `report` does not have, as a link may contain, by the default. */
export function resolvePosition(position: ReplayPosition, report: StepReport): Required<ReplayPosition> {
  const phase = getPhases(report).includes(position.phase) ? position.phase : "done";
  const defaultTrial = phase === "test" ? (listVisitedTrials(report)[0] as number) : report.decidingIndex;
  const isListed = position.trial !== undefined && position.trial < report.trials.length;
  return { step: position.step, phase, trial: isListed ? (position.trial as number) : defaultTrial };
}

export function getNextPosition(position: ReplayPosition, report: StepReport | undefined): ReplayPosition {
  const nextPosition: ReplayPosition = { step: position.step + 1, phase: "test" };
  if (!report) return nextPosition;
  const { step, phase, trial } = resolvePosition(position, report);
  const visitedTrials = listVisitedTrials(report);
  const nextTrial = visitedTrials.includes(trial)
    ? visitedTrials[visitedTrials.indexOf(trial) + 1]
    : report.decidingIndex;
  if (phase === "test" && nextTrial !== undefined) return { step, phase, trial: nextTrial };
  const nextPhase = getPhases(report)[getPhases(report).indexOf(phase) + 1];
  return nextPhase ? { step, phase: nextPhase } : nextPosition;
}

export function getPreviousPosition(
  position: ReplayPosition,
  report: StepReport | undefined,
): ReplayPosition {
  const previousPosition: ReplayPosition = { step: Math.max(0, position.step - 1), phase: "done" };
  if (!report) return previousPosition;
  const { step, phase, trial } = resolvePosition(position, report);
  const previousPhase = getPhases(report)[getPhases(report).indexOf(phase) - 1];
  if (previousPhase && previousPhase !== "test") return { step, phase: previousPhase };
  const visitedTrials = listVisitedTrials(report);
  const earlierTrials =
    phase === "test" ? visitedTrials.slice(0, Math.max(0, visitedTrials.indexOf(trial))) : visitedTrials;
  return earlierTrials.length > 0 ? { step, phase: "test", trial: earlierTrials.at(-1) } : previousPosition;
}

export function getCursor({ position: { step, phase }, report, foldedPairCount }: Scene): ReplayCursor {
  if (!report || phase === "done") return { completedStepCount: step };
  return phase === "test"
    ? { completedStepCount: step - 1 }
    : { completedStepCount: step - 1, foldedPairCount };
}

export function getHighlights({ position, report, pair }: Scene): Highlights {
  if (!report) return {};
  const { blue, parent, red, trials } = report;
  if (position.phase === "test") {
    const testedState = trials[position.trial ?? 0]?.red;
    return testedState ? { pair: [testedState.id, blue.id] } : { intensities: [[blue.id, 0.5]] };
  }
  if (!red) return { intensities: [[blue.id, 0.5]] };
  const redirectedEdge = [parent.id, red.id] as const;
  if (position.phase === "redirect") return { redirected: redirectedEdge, pair: [red.id, blue.id] };
  return pair ? { folding: [pair.into.id, pair.from.id] } : { redirected: redirectedEdge };
}
