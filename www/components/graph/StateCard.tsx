import type { JSX } from "preact";
import type { StateRow, StateTable } from "#core";
import { formatCount, formatProbability, formatSignificant, pluralize } from "../../lib/format";
import { Button, useQuery } from "../controls";
import type { ActiveState } from "./Diagram";
import { formatSymbol } from "./labels";
import { type GraphSource, queryGraph } from "./query";

/** The row limit of a card that is shown on hover, which cannot be scrolled. */
const MAX_HOVER_ROWS = 6;

interface StateCardProps extends ActiveState {
  source: GraphSource;
  hasCounts: boolean;
  /** Set only when the card is pinned by a click or by keyboard focus. */
  onClose?: () => void;
  onGoTo: (state: number) => void;
}

export function formatVisits(visits: number, hasCounts: boolean): string {
  return hasCounts ? pluralize(visits, "visit") : `${formatSignificant(visits)} visits per string`;
}

/** Shows a state's transitions and the most probable prefixes that reach it. */
export function StateCard({
  source,
  state,
  cardSide,
  hasCounts,
  onClose,
  onGoTo,
}: StateCardProps): JSX.Element | null {
  const table = useQuery(
    (): Promise<StateTable> => queryGraph(source, "table", state),
    [source, state],
  ).value;
  if (table?.id !== state) return null;
  const rows = onClose ? table.rows : table.rows.slice(0, MAX_HOVER_ROWS);
  const renderNumberCells = (weight: number): JSX.Element => (
    <>
      {hasCounts && <td class="number">{formatCount(weight)}</td>}
      <td class="number">{formatProbability(weight / table.visits, 3)}</td>
    </>
  );
  return (
    <aside class={`state-card ${cardSide} ${onClose ? "pinned" : ""}`} aria-label={`State ${table.label}`}>
      <div class="card-header">
        <p>
          <strong class="math">{table.label}</strong>{" "}
          <span class="hint">{formatVisits(table.visits, hasCounts)}</span>
        </p>
        {onClose && (
          <Button variant="quiet" small icon="close" label="Close the state's table" onClick={onClose} />
        )}
      </div>
      <p class="hint">Most often reached by</p>
      <ul class="prefixes">
        {table.top_prefixes.slice(0, onClose ? undefined : 3).map(
          (prefix: string): JSX.Element => (
            <li key={prefix}>{prefix}</li>
          ),
        )}
      </ul>
      <table class="table">
        <thead>
          <tr>
            <th>Next</th>
            <th>To</th>
            {hasCounts && <th class="number">Count</th>}
            <th class="number">Probability</th>
          </tr>
        </thead>
        <tbody>
          <tr>
            <td colSpan={2}>
              <em>stop</em>
            </td>
            {renderNumberCells(table.stop)}
          </tr>
          {rows.map(
            (row: StateRow): JSX.Element => (
              <tr key={`${row.target} ${row.symbol}`}>
                <td>{formatSymbol(row.symbol)}</td>
                <td>
                  <button type="button" class="state-link" onClick={(): void => onGoTo(row.target)}>
                    {row.target_label}
                  </button>
                </td>
                {renderNumberCells(row.weight)}
              </tr>
            ),
          )}
        </tbody>
      </table>
      {table.arc_count > rows.length && (
        <p class="hint">and {pluralize(table.arc_count - rows.length, "less frequent arc")}</p>
      )}
    </aside>
  );
}
