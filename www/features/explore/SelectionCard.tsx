// Shows the name of the selected state or edge, and its table of transition and stop probabilities.

import type { JSX, TargetedEvent } from "preact";
import type { ArcEstimate, FigureState, StateEdit, StateRow, StateTable } from "#core";
import { Button, useQuery } from "../../components/controls";
import { useFigureSource } from "../../components/graph/figure/FigurePanel";
import type { DrawnFigure } from "../../components/graph/figure/useFigure";
import { formatSymbol } from "../../components/graph/labels";
import { queryGraph } from "../../components/graph/query";
import { formatVisits } from "../../components/graph/StateCard";
import { formatCount, formatFixed, formatProbability } from "../../lib/format";
import { exploreSelection, type GraphSelection, selectionIntervals } from "../../state/explore";
import { MAX_NAME_LENGTH } from "./exploreState";

/** Further rows are behind a disclosure, so that the sections below the table stay in sight. */
const MAX_OPEN_ROWS = 6;

function selectElement(selection: GraphSelection | undefined): void {
  exploreSelection.value = selection;
}

function NameField({
  state,
  onEdit,
}: {
  state: FigureState;
  onEdit: (edit: StateEdit) => void;
}): JSX.Element {
  const { default_name, is_pinned: isPinned } = state;
  const handleChange = ({ currentTarget }: TargetedEvent<HTMLInputElement>): void => {
    const name = currentTarget.value.trim();
    onEdit({ default_name, name: name === "" || name === default_name ? undefined : name });
  };
  return (
    <div class="state-name-field">
      <input
        key={`${state.id} ${state.name}`}
        type="text"
        aria-label="Name of the state"
        title="Type a name to rename the state"
        defaultValue={state.name}
        placeholder={default_name}
        maxLength={MAX_NAME_LENGTH}
        onChange={handleChange}
      />
      <Button
        small
        title="A pinned state keeps its position. Dragging a state pins it."
        onClick={(): void => onEdit({ default_name, position: isPinned ? undefined : state.bounds.centre })}
      >
        {isPinned ? "Unpin" : "Pin"}
      </Button>
    </div>
  );
}

interface NextEventTableProps {
  table: StateTable;
  /** An undefined row is the stop. */
  rows: (StateRow | undefined)[];
  hasCounts: boolean;
}

function NextEventTable({ table, rows, hasCounts }: NextEventTableProps): JSX.Element {
  const intervals = selectionIntervals.value;
  const stateArcs = intervals?.arcs.filter(({ source }: ArcEstimate): boolean => source === table.id);
  const formatInterval = (row: StateRow | undefined): string | undefined => {
    const arc = stateArcs?.find(
      ({ symbol, target }: ArcEstimate): boolean => target === row?.target && (!row || symbol === row.symbol),
    );
    // Rounding outwards keeps the printed interval from being narrower than the true one.
    return (
      arc && `${formatFixed(Math.floor(100 * arc.low) / 100)}–${formatFixed(Math.ceil(100 * arc.high) / 100)}`
    );
  };
  const renderRow = (row: StateRow | undefined): JSX.Element => (
    <tr key={`${row?.target} ${row?.symbol}`}>
      <td>
        {row ? (
          <button
            type="button"
            class="next-event"
            title={`Select the edge to ${row.target_label}`}
            onClick={(): void => selectElement({ type: "edge", source: table.id, target: row.target })}
          >
            {formatSymbol(row.symbol)}
          </button>
        ) : (
          <em>end</em>
        )}
      </td>
      {hasCounts && <td class="number">{formatCount(row?.weight ?? table.stop)}</td>}
      <td class="number">
        {formatProbability(row?.probability ?? table.stop / table.visits)}
        {intervals && <span class="share-interval">{formatInterval(row)}</span>}
      </td>
    </tr>
  );
  return (
    <table class="table">
      <thead>
        <tr>
          <th>Next</th>
          {hasCounts && <th class="number">Count</th>}
          <th class="number">Share</th>
        </tr>
      </thead>
      <tbody>{rows.map(renderRow)}</tbody>
    </table>
  );
}

interface SelectionCardProps {
  drawnFigure: DrawnFigure;
  selection: GraphSelection;
  onEdit: (edit: StateEdit) => void;
}

export function SelectionCard({ drawnFigure, selection, onEdit }: SelectionCardProps): JSX.Element | null {
  const source = useFigureSource(drawnFigure);
  const [id, target] =
    selection.type === "state" ? [selection.state, undefined] : [selection.source, selection.target];
  const table = useQuery(
    (): Promise<StateTable> | undefined => source && queryGraph(source, "table", id),
    [source, id],
  ).value;
  if (table?.id !== id) return null;
  const { has_counts: hasCounts, states } = drawnFigure.figure;
  const state = states.find((candidate: FigureState): boolean => candidate.id === id);
  const arcRows = table.rows.filter(
    (row: StateRow): boolean => target === undefined || row.target === target,
  );
  const getWeight = (row: StateRow | undefined): number => row?.weight ?? table.stop;
  const rows = (target === undefined && table.stop > 0 ? [...arcRows, undefined] : arcRows)
    .map((row: StateRow | undefined): [StateRow | undefined] => [row])
    .sort(
      ([left]: [StateRow | undefined], [right]: [StateRow | undefined]): number =>
        getWeight(right) - getWeight(left),
    )
    .flat();
  const renderStateLink = (linkedState: number, name: string): JSX.Element => (
    <button
      type="button"
      class="next-event"
      onClick={(): void => selectElement({ type: "state", state: linkedState })}
    >
      {name}
    </button>
  );
  return (
    <section class="selection-card" aria-label={target === undefined ? `State ${table.label}` : "Edge"}>
      <div class="card-header">
        <h2>{target === undefined ? "State" : "Edge"}</h2>
        <Button
          variant="quiet"
          small
          icon="close"
          label="Clear the selection"
          onClick={(): void => selectElement(undefined)}
        />
      </div>
      {target === undefined && state && <NameField state={state} onEdit={onEdit} />}
      {target === undefined ? (
        <p class="hint">
          It has {formatVisits(table.visits, hasCounts)}
          {table.top_prefixes[0] === "λ"
            ? ", and is the start."
            : `, most often after ${table.top_prefixes[0]}.`}
        </p>
      ) : (
        <p>
          From {renderStateLink(id, table.label)} to{" "}
          {renderStateLink(target, arcRows[0]?.target_label ?? `q${target}`)}.
        </p>
      )}
      <NextEventTable table={table} rows={rows.slice(0, MAX_OPEN_ROWS)} hasCounts={hasCounts} />
      {rows.length > MAX_OPEN_ROWS && (
        <details>
          <summary>{rows.length - MAX_OPEN_ROWS} more</summary>
          <NextEventTable table={table} rows={rows.slice(MAX_OPEN_ROWS)} hasCounts={hasCounts} />
        </details>
      )}
    </section>
  );
}
