// The comparison of two groups: the two-sample test, and the edges that differ.

import type { JSX } from "preact";
import type { EdgeDifference, GroupComparison, GroupDefinition, TwoSampleTest } from "#core";
import { Checkbox, Notice, useQuery } from "../../components/controls";
import { saveCsv } from "../../components/plot/csv";
import { formatCount, formatIntegerPercent, formatSignificant, pluralize } from "../../lib/format";
import { type LoadedSample, setView, showError, view } from "../../state";
import type { GraphSelection } from "../../state/explore";
import { type AnswerContext, offloadIfLarge } from "./context";
import { GroupForm } from "./GroupForm";
import { formatEvent, PathItem, selectElement } from "./PathItem";
import type { Groups } from "./useGroups";

const MAX_LISTED_EDGES = 12;
const SEED = 1;

function formatPValue(pValue: number): string {
  return pValue < 0.001 ? "p < 0.001" : `p = ${Number(formatSignificant(pValue, 2))}`;
}

function EdgeItem({ edge, context }: { edge: EdgeDifference; context: AnswerContext }): JSX.Element {
  const { source, target, symbols, counts, visits, adjusted_p_value } = edge;
  const formatFraction = (group: number): string =>
    visits[group] > 0 ? formatIntegerPercent(counts[group] / visits[group]) : "never here";
  return (
    <PathItem
      path={target === undefined ? [source] : [source, target]}
      onClick={(): void => selectElement(source, target)}
    >
      {symbols.map(formatEvent).join(" or ")} <span class="hint">from {context.getStateName(source)}</span>
      <span class="item-detail">
        <strong class="first-group">{formatFraction(0)}</strong> against{" "}
        <strong class="second-group">{formatFraction(1)}</strong>,{" "}
        {adjusted_p_value === undefined ? "not tested" : formatPValue(adjusted_p_value)}
      </span>
    </PathItem>
  );
}

function EdgeList({ edges, context }: { edges: EdgeDifference[]; context: AnswerContext }): JSX.Element {
  const renderEdge = (edge: EdgeDifference): JSX.Element => (
    <EdgeItem key={`${edge.source} ${edge.target}`} edge={edge} context={context} />
  );
  return <ul class="answer-list">{edges.slice(0, MAX_LISTED_EDGES).map(renderEdge)}</ul>;
}

function GroupNames({
  comparison,
  context,
}: {
  comparison: GroupComparison;
  context: AnswerContext;
}): JSX.Element {
  const { names, sizes, excluded } = comparison;
  return (
    <p>
      <strong class="first-group">{names[0]}</strong> ({pluralize(sizes[0], context.nouns.string)}) against{" "}
      <strong class="second-group">{names[1]}</strong> ({formatCount(sizes[1])}).
      {excluded > 0 && ` Neither group includes the other ${formatCount(excluded)}.`}
    </p>
  );
}

function OverallTest({
  sample,
  definition,
}: {
  sample: LoadedSample;
  definition: GroupDefinition;
}): JSX.Element {
  const {
    value: test,
    error,
    pending,
  } = useQuery(
    (signal: AbortSignal): Promise<TwoSampleTest> =>
      offloadIfLarge(sample.handle, sample, signal).testGroups(definition, undefined, SEED),
    [sample, definition],
  );
  if (error) return <Notice tone="error">{error}</Notice>;
  if (pending || !test) return <p class="hint">Testing whether the groups differ…</p>;
  return (
    <p role="status">
      {test.verdict}{" "}
      <span class="hint">
        Two-sample test, {formatPValue(test.p_value)}. {test.notices.join(" ")}
      </span>
    </p>
  );
}

function saveComparison({ names, edges }: GroupComparison, { getStateName }: AnswerContext): Promise<void> {
  const groupHeadings = names.flatMap((name: string): string[] => [`count: ${name}`, `visits: ${name}`]);
  const formatRow = (edge: EdgeDifference): (string | number)[] => [
    getStateName(edge.source),
    edge.symbols.join(", "),
    edge.target === undefined ? "" : getStateName(edge.target),
    ...[0, 1].flatMap((group: number): number[] => [edge.counts[group], edge.visits[group]]),
    edge.difference ?? "",
    edge.p_value ?? "",
    edge.adjusted_p_value ?? "",
  ];
  return saveCsv("groups", [
    ["source", "symbols", "target", ...groupHeadings, "difference", "p_value", "adjusted_p_value"],
    ...edges.map(formatRow),
  ]);
}

function Differences({
  comparison,
  context,
}: {
  comparison: GroupComparison;
  context: AnswerContext;
}): JSX.Element {
  const significantEdges = comparison.edges.filter(
    ({ is_significant }: EdgeDifference): boolean => is_significant,
  );
  return (
    <>
      <h3>Steps that differ</h3>
      <EdgeList edges={significantEdges} context={context} />
      <p class="hint">
        {significantEdges.length === 0 ? "None" : formatCount(significantEdges.length)} of the{" "}
        {formatCount(comparison.tests)} tested steps {significantEdges.length > 1 ? "differ" : "differs"} by
        more than chance. The p-values allow for the number of tests (Holm’s method).
      </p>
      <Checkbox
        label="Also colour uncertain differences"
        checked={view.value.colours === "all"}
        onChange={(includesAll: boolean): void => setView("colours", includesAll ? "all" : undefined)}
      />
      <button
        type="button"
        class="link"
        onClick={(): void => void saveComparison(comparison, context).catch(showError)}
      >
        Save all steps as CSV
      </button>
    </>
  );
}

export function GroupsSection({ context, groups }: { context: AnswerContext; groups: Groups }): JSX.Element {
  const { columns, definition, comparison } = groups;
  const { sample, nouns } = context;
  return (
    <section class="answer-section" aria-label="Groups" aria-busy={comparison.pending}>
      {(!sample || columns?.length === 0) && (
        <p class="hint">
          To compare groups, learn from a file that has a column with one value per {nouns.string}, such as an
          age or a category.
        </p>
      )}
      {columns && columns.length > 0 && <GroupForm columns={columns} />}
      {columns && columns.length > 0 && !definition && (
        <p class="hint">
          The edges will be coloured by how their probabilities differ between two groups of {nouns.strings}.
        </p>
      )}
      {comparison.error && <Notice tone="error">{comparison.error}</Notice>}
      {sample && definition && comparison.value && (
        <>
          <GroupNames comparison={comparison.value} context={context} />
          <OverallTest sample={sample} definition={definition} />
          <Differences comparison={comparison.value} context={context} />
        </>
      )}
    </section>
  );
}

interface SelectionProps {
  context: AnswerContext;
  comparison: GroupComparison;
  selection: GraphSelection;
}

/** The probabilities in both groups of the selected edge, or of the steps from the selected state. */
export function SelectionDifferences({ context, comparison, selection }: SelectionProps): JSX.Element {
  const isSelected = ({ source, target }: EdgeDifference): boolean =>
    selection.type === "state"
      ? source === selection.state
      : source === selection.source && target === selection.target;
  return (
    <section class="answer-section" aria-label="Groups">
      <GroupNames comparison={comparison} context={context} />
      <EdgeList edges={comparison.edges.filter(isSelected)} context={context} />
    </section>
  );
}
