// Shows an automaton as a heatmap of probabilities, or as a table of arcs.

import type { JSX } from "preact";
import type {
  Figure,
  FigureState,
  GraphView,
  MatrixRow,
  StateRow,
  StateTable,
  TransitionMatrix,
  VisibleArc,
  VisibleEdge,
  VisibleState,
} from "#core";
import { formatCount, formatIntegerPercent, formatProbability, pluralize } from "../../lib/format";
import { useQuery } from "../controls";
import { formatSymbol, truncateText } from "./labels";
import { type GraphSource, queryGraph } from "./query";

const MAX_MATRIX_STATES = 32;

function ScrollRegion({ label, children }: { label: string; children: JSX.Element }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="graph-scroll-region" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

function HeatmapCell({ probability, title }: { probability: number; title: string }): JSX.Element {
  if (probability === 0) return <td />;
  const text = formatProbability(probability);
  return (
    <td
      title={`${title}: ${text}`}
      style={{ "--cell-intensity": `${Math.round(6 + 94 * Math.sqrt(probability))}%` }}
    >
      <span class="visually-hidden">{text}</span>
    </td>
  );
}

export function MatrixView({
  source,
  onGoTo,
}: {
  source: GraphSource;
  onGoTo: (state: number) => void;
}): JSX.Element | null {
  const matrix = useQuery(
    (): Promise<TransitionMatrix> => queryGraph(source, "matrix", MAX_MATRIX_STATES),
    [source],
  ).value;
  if (!matrix) return null;
  const { rows, symbols } = matrix;
  const renderHeading = (text: string): JSX.Element => (
    <th key={text} scope="col" title={text} class={text.length > 2 ? "vertical-heading" : undefined}>
      <span>{truncateText(formatSymbol(text), 16)}</span>
    </th>
  );
  return (
    <ScrollRegion label="Matrix">
      <table class="matrix">
        <caption class="hint">
          {rows.length < matrix.total_state_count ? `The ${rows.length} most visited of ` : "All "}
          {pluralize(matrix.total_state_count, "state")}
          {symbols.length < matrix.total_symbol_count &&
            `, over ${symbols.length} of ${pluralize(matrix.total_symbol_count, "symbol")}`}
          . A stronger colour means a higher probability.
        </caption>
        <thead>
          <tr>
            <td colSpan={2} />
            <th scope="colgroup" colSpan={symbols.length + 1}>
              Emits
            </th>
            <td class="spacer" />
            <th scope="colgroup" colSpan={rows.length}>
              Goes to
            </th>
          </tr>
          <tr>
            <th scope="col">State</th>
            <th scope="col">Visits</th>
            {["stop", ...symbols].map(renderHeading)}
            <td class="spacer" />
            {rows.map((row: MatrixRow): JSX.Element => renderHeading(row.label))}
          </tr>
        </thead>
        <tbody>
          {rows.map(
            (row: MatrixRow): JSX.Element => (
              <tr key={row.id}>
                <th scope="row">
                  <button type="button" class="state-link" onClick={(): void => onGoTo(row.id)}>
                    {row.label}
                  </button>
                </th>
                <td class="spacer">{formatIntegerPercent(row.visit_fraction)}</td>
                <HeatmapCell probability={row.stop} title={`${row.label} stops`} />
                {row.emission_probabilities.map(
                  (probability: number, column: number): JSX.Element => (
                    <HeatmapCell
                      key={`symbol-${column}`}
                      probability={probability}
                      title={`${row.label} emits ${symbols[column]}`}
                    />
                  ),
                )}
                <td class="spacer" />
                {row.transition_probabilities.map(
                  (probability: number, column: number): JSX.Element => (
                    <HeatmapCell
                      key={column}
                      probability={probability}
                      title={`${row.label} goes to ${rows[column]?.label}`}
                    />
                  ),
                )}
              </tr>
            ),
          )}
        </tbody>
      </table>
    </ScrollRegion>
  );
}

/** A stop has no `target`. */
interface ArcRow {
  source: string;
  symbol: string;
  target?: string;
  weight: number;
  probability: number;
}

function ArcRows({ rows, hasCounts }: { rows: ArcRow[]; hasCounts: boolean }): JSX.Element {
  const renderRow = ({ source, symbol, target, weight, probability }: ArcRow, index: number): JSX.Element => (
    <tr key={index}>
      <td class="math">{source}</td>
      <td>{target ? formatSymbol(symbol) : <em>{symbol}</em>}</td>
      <td class="math">{target}</td>
      {hasCounts && <td class="number">{formatCount(weight)}</td>}
      <td class="number">{formatProbability(probability, 3)}</td>
    </tr>
  );
  return (
    <ScrollRegion label="Table of the drawn arcs">
      <table class="table">
        <thead>
          <tr>
            <th>From</th>
            <th>Symbol</th>
            <th>To</th>
            {hasCounts && <th class="number">Count</th>}
            <th class="number">Probability</th>
          </tr>
        </thead>
        <tbody>{rows.map(renderRow)}</tbody>
      </table>
    </ScrollRegion>
  );
}

function createStopRow(source: string, { stop, visits }: { stop: number; visits: number }): ArcRow {
  return { source, symbol: "stop", weight: stop, probability: stop / visits };
}

/** Lists the arcs of the visible graph, as a text alternative to the diagram. */
export function ArcTable({ graphView }: { graphView: GraphView }): JSX.Element {
  const labels = new Map(
    graphView.states.map(({ id, label }: VisibleState): [number, string] => [id, label]),
  );
  const listRows = (state: VisibleState): ArcRow[] => {
    const source = state.role === "plain" ? state.label : `${state.label} (${state.role})`;
    const listArcs = (edge: VisibleEdge): ArcRow[] =>
      edge.arcs.map((arc: VisibleArc): ArcRow => ({ ...arc, source, target: labels.get(edge.target) }));
    const edges = graphView.edges.filter((edge: VisibleEdge): boolean => edge.source === state.id);
    return [createStopRow(source, state), ...edges.flatMap(listArcs)];
  };
  return <ArcRows rows={graphView.states.flatMap(listRows)} hasCounts={graphView.has_counts} />;
}

/** Lists the arcs out of the states of `figure`, including those that it hides. */
export function FigureArcTable({ source, figure }: { source: GraphSource; figure: Figure }): JSX.Element {
  const queryTable = ({ id }: FigureState): Promise<StateTable> => queryGraph(source, "table", id);
  const tables =
    useQuery((): Promise<StateTable[]> => Promise.all(figure.states.map(queryTable)), [source, figure])
      .value ?? [];
  const listRows = (table: StateTable): ArcRow[] => [
    createStopRow(table.label, table),
    ...table.rows.map((row: StateRow): ArcRow => ({ ...row, source: table.label, target: row.target_label })),
  ];
  return <ArcRows rows={tables.flatMap(listRows)} hasCounts={figure.has_counts} />;
}
