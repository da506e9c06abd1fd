// Compares the chosen groups on the automaton on screen, and colours its edges by their differences.

import { useEffect, useMemo } from "preact/hooks";
import type { ColumnSummary, EdgeDifference, GroupComparison, GroupDefinition, SampleFields } from "#core";
import { type Query, useQuery } from "../../components/controls";
import { view } from "../../state";
import { type EdgeColouring, edgeColouring } from "../../state/explore";
import type { AnswerContext } from "./context";
import { type GroupChoice, groupChoice, panel } from "./fields";

/** A smaller difference is coloured only if it is significant, because even the weakest colour is conspicuous. */
const MIN_UNCERTAIN_DIFFERENCE = 0.03;

export interface Groups {
  /** The columns that can define groups. It is undefined while they are being listed. */
  columns?: ColumnSummary[];
  definition?: GroupDefinition;
  comparison: Query<GroupComparison>;
}

function createDefinition({ column, isNumeric, value, otherValue }: GroupChoice): GroupDefinition {
  return {
    by: `${column}${isNumeric ? ">=" : "="}${value}`,
    against: otherValue && `${column}=${otherValue}`,
  };
}

function buildColouring({ names, edges }: GroupComparison, includesAll: boolean): EdgeColouring {
  const colouredEdges = edges.filter(
    ({ target, is_significant, p_value, difference = 0 }: EdgeDifference): boolean =>
      target !== undefined &&
      (is_significant ||
        (includesAll && p_value !== undefined && Math.abs(difference) >= MIN_UNCERTAIN_DIFFERENCE)),
  );
  const colourEdge = ({ source, target, colour }: EdgeDifference): EdgeColouring["edges"][0] => ({
    source,
    target: target as number,
    value: colour,
  });
  return {
    edges: colouredEdges.map(colourEdge),
    positive_label: `More probable if ${names[0]}`,
    negative_label: `More probable if ${names[1]}`,
  };
}

export function useGroups({ sample, paths }: AnswerContext, isCurrent: boolean): Groups {
  const [isActive, choice, includesAll] = [
    panel.value === "groups",
    groupChoice.value,
    view.value.colours === "all",
  ];
  const { value: fields } = useQuery(
    (): Promise<SampleFields> | undefined => (isActive ? sample?.handle.listFields() : undefined),
    [sample, isActive],
  );
  const columns = fields?.columns.filter(({ is_id }: ColumnSummary): boolean => !is_id);
  const hasColumn = columns?.some(({ name }: ColumnSummary): boolean => name === choice?.column);
  const definition = useMemo(
    (): GroupDefinition | undefined => (choice && hasColumn ? createDefinition(choice) : undefined),
    [choice, hasColumn],
  );
  const comparison = useQuery(
    (): Promise<GroupComparison> | undefined => definition && paths?.compareGroups(definition),
    [paths, definition],
  );
  // A pending query still has the previous result, whose state ids may belong to another automaton.
  const currentComparison = comparison.pending || !isCurrent ? undefined : comparison.value;
  useEffect((): (() => void) => {
    edgeColouring.value = currentComparison && buildColouring(currentComparison, includesAll);
    return (): void => {
      edgeColouring.value = undefined;
    };
  }, [currentComparison, includesAll]);
  return { columns, definition, comparison };
}
