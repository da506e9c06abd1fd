// Confidence intervals for the probabilities of the automaton on screen.

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { ArcEstimate, ArcTable } from "#core";
import { Checkbox, useQuery } from "../../components/controls";
import { saveCsv } from "../../components/plot/csv";
import { getErrorCode } from "../../engine";
import { formatIntegerPercent } from "../../lib/format";
import { setView, showError, view } from "../../state";
import { type ArcInterval, arcIntervals, selectionIntervals } from "../../state/explore";
import type { AnswerContext } from "./context";

const LEVEL = 0.95;

/** Uses the automaton's own counts, or else counts the sample's paths. Without either, there are no intervals. */
async function listArcs({ model, paths }: AnswerContext): Promise<ArcTable | undefined> {
  try {
    return await model.listArcs(LEVEL);
  } catch (error) {
    if (getErrorCode(error) !== "missing-counts") throw error;
    return paths?.listArcs(LEVEL);
  }
}

/** Returns the intervals of all arcs if `isNeeded`, and adds them to the figure if the user has asked for that. */
export function useIntervals(
  context: AnswerContext,
  isNeeded: boolean,
  isCurrent: boolean,
): ArcTable | undefined {
  const isInFigure = view.value.intervals === "on";
  const isEnabled = isNeeded || isInFigure;
  const { value, pending } = useQuery(
    (): Promise<ArcTable | undefined> | undefined => (isEnabled ? listArcs(context) : undefined),
    [context.model, context.paths, isEnabled],
  );
  const table = pending || !isCurrent ? undefined : value;
  useEffect((): (() => void) => {
    const hasTarget = (arc: ArcEstimate): arc is ArcEstimate & ArcInterval => arc.target !== undefined;
    arcIntervals.value = isInFigure ? table?.arcs.filter(hasTarget) : undefined;
    selectionIntervals.value = table;
    return (): void => {
      selectionIntervals.value = undefined;
      arcIntervals.value = undefined;
    };
  }, [table, isInFigure]);
  return table;
}

function saveArcs({ arcs }: ArcTable, { getStateName }: AnswerContext): Promise<void> {
  const formatRow = ({
    source,
    symbol,
    target,
    count,
    visits,
    probability,
    low,
    high,
  }: ArcEstimate): (string | number)[] => [
    getStateName(source),
    symbol,
    target === undefined ? "" : getStateName(target),
    count,
    visits,
    probability,
    low,
    high,
  ];
  return saveCsv("arcs", [
    ["source", "symbol", "target", "count", "visits", "probability", "low", "high"],
    ...arcs.map(formatRow),
  ]);
}

export function IntervalOptions({
  context,
  table,
}: {
  context: AnswerContext;
  table: ArcTable;
}): JSX.Element {
  return (
    <details class="interval-options">
      <summary>About the {formatIntegerPercent(table.level)} intervals</summary>
      <div class="answer-section">
        <p class="hint">{table.assumptions}</p>
        <Checkbox
          label="Show intervals in the picture"
          checked={view.value.intervals === "on"}
          onChange={(isOn: boolean): void => setView("intervals", isOn ? "on" : undefined)}
        />
        <button
          type="button"
          class="link"
          onClick={(): void => void saveArcs(table, context).catch(showError)}
        >
          Save all arcs as CSV
        </button>
      </div>
    </details>
  );
}
