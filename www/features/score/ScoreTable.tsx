// A virtualized table of scores, which renders only the visible rows. The table is sticky and a spacer provides
// the scroll height, so the previous rows stay visible until the worker returns the next page.

import type { JSX, TargetedEvent } from "preact";
import { useRef, useState } from "preact/hooks";
import type { ScorePage, ScoreTableQuery, ScoreTableRow, SortKey } from "#core";
import { Button, Card, Checkbox, Notice, useQuery } from "../../components/controls";
import { downloadFile } from "../../lib/download";
import { formatCount, formatFixed, formatLog2Probability, pluralize } from "../../lib/format";
import { useElementSize } from "../../lib/useElementSize";
import { showError } from "../../state";
import { RowDetails } from "./RowDetails";
import { ScoredString, SurprisalLegend } from "./ScoredString";
import { pinnedRowIndex, tableQuery } from "./scoreState";
import type { ScoresProps } from "./scoresProps";

const MAX_VISIBLE_ROWS = 10;
/** Must equal the height of a table cell in score.css. */
const ROW_HEIGHT_REM = 1.875;
/** Browsers limit the height of an element. Beyond this height, the scroll distance per row is reduced. */
const MAX_SPACER_HEIGHT_REM = 300_000;
const MAX_SEARCH_LENGTH = 1000;
const CHARACTER_WIDTH_PIXELS = 7.4;
/** The characters of the string column that are reserved for padding, ellipses and the count. */
const RESERVED_CHARACTER_COUNT = 8;
const MIN_STRING_CHARACTERS = 12;

interface NumericColumn {
  key: SortKey;
  label: string;
  formatCell: (row: ScoreTableRow) => string;
}

const NUMERIC_COLUMNS: NumericColumn[] = [
  { key: "length", label: "Length", formatCell: (row: ScoreTableRow): string => formatCount(row.length) },
  {
    key: "probability",
    label: "Probability",
    formatCell: (row: ScoreTableRow): string => formatLog2Probability(row.score.log2_probability),
  },
  {
    key: "bits",
    label: "Bits/symbol",
    formatCell: (row: ScoreTableRow): string => formatFixed(row.score.bits_per_symbol),
  },
  {
    key: "anomaly",
    label: "Anomaly",
    formatCell: (row: ScoreTableRow): string => formatFixed(row.score.anomaly_score, 1),
  },
];

interface TableRowProps {
  row: ScoreTableRow;
  /** The index of the row in the sorted and filtered table. */
  index: number;
  hasLabel: boolean;
  isSelected: boolean;
  onSelect: () => void;
}

function TableRow({ row, index, hasLabel, isSelected, onSelect }: TableRowProps): JSX.Element {
  return (
    <tr
      aria-rowindex={index + 2}
      class={`${row.score.anomaly ? "flagged" : ""} ${isSelected ? "selected" : ""}`}
      onClick={onSelect}
    >
      <th scope="row" class="score-row">
        <button type="button" aria-pressed={isSelected} title={row.id}>
          {row.id ?? formatCount(row.row_index + 1)}
        </button>
      </th>
      <td class="score-string">
        {row.count !== 1 && <span class="badge">×{formatCount(row.count)}</span>} <ScoredString row={row} />
      </td>
      {hasLabel && <td class="score-label">{row.label}</td>}
      {NUMERIC_COLUMNS.map(
        ({ key, formatCell }: NumericColumn): JSX.Element => (
          <td key={key} class={`number score-${key}`}>
            {key === "anomaly" && row.score.anomaly && (
              <span role="img" aria-label="Flagged">
                ⚑{" "}
              </span>
            )}
            {formatCell(row)}
          </td>
        ),
      )}
    </tr>
  );
}

export function ScoreTable({
  scores,
  options,
  sampleRowCount,
}: ScoresProps & { sampleRowCount: number }): JSX.Element {
  const query = tableQuery.value;
  const [firstIndex, setFirstIndex] = useState(0);
  const scrollerRef = useRef<HTMLElement>(null);
  const stringHeaderRef = useRef<HTMLTableCellElement>(null);
  const columnCharacterCount = Math.floor(
    (useElementSize(stringHeaderRef)?.width ?? 0) / CHARACTER_WIDTH_PIXELS,
  );
  const maxWidth = Math.max(columnCharacterCount - RESERVED_CHARACTER_COUNT, MIN_STRING_CHARACTERS);
  const {
    value: page,
    error,
    pending,
  } = useQuery(
    (): Promise<ScorePage> => scores.getPage(options, query, firstIndex, MAX_VISIBLE_ROWS, maxWidth),
    [scores, options, query, firstIndex, maxWidth],
  );
  const [rowCount, rows] = [page?.row_count ?? 0, page?.rows ?? []];
  const hiddenRowCount = Math.max(0, rowCount - MAX_VISIBLE_ROWS);
  // The first row is selected until the user clicks a row or scrolls.
  const isPinned = pinnedRowIndex.value !== undefined && pinnedRowIndex.value < sampleRowCount;
  const selectedRowIndex = isPinned ? pinnedRowIndex.value : rows[0]?.row_index;
  const pinRow = (rowIndex: number | undefined): void => {
    pinnedRowIndex.value = rowIndex;
  };
  const hasLabel = rows[0]?.label !== undefined;
  const updateQuery = (changes: Partial<ScoreTableQuery>): void => {
    tableQuery.value = { ...query, ...changes };
    setFirstIndex(0);
    pinRow(undefined);
    scrollerRef.current?.scrollTo({ top: 0 });
  };
  const handleScroll = ({ currentTarget: scroller }: TargetedEvent<HTMLElement>): void => {
    const scrollRange = Math.max(1, scroller.scrollHeight - scroller.clientHeight);
    // `updateQuery` also scrolls, to the top, and must not pin a row of the previous query.
    if (scroller.scrollTop > 0) pinRow(selectedRowIndex);
    setFirstIndex(Math.max(0, Math.round((hiddenRowCount * scroller.scrollTop) / scrollRange)));
  };
  // Without a filter, the file has the order of the sample, like the output of the command.
  const isFiltered = query.flagged_only || query.search.trim() !== "";
  const saveCsv = (): void =>
    void scores
      .exportCsv(options, isFiltered ? query : undefined)
      .then((csv: Uint8Array): void => downloadFile("scores.csv", csv, "text/csv"), showError);
  const renderHeader = (key: SortKey, label: string): JSX.Element => {
    const isSortKey = query.key === key;
    const sortByColumn = (): void =>
      updateQuery({ key, descending: isSortKey ? !query.descending : key !== "row" });
    return (
      <th
        key={key}
        scope="col"
        class={`score-${key} ${key === "row" ? "" : "number"}`}
        aria-sort={isSortKey ? (query.descending ? "descending" : "ascending") : undefined}
      >
        <button type="button" onClick={sortByColumn}>
          {label}
        </button>
      </th>
    );
  };
  return (
    <div class="figure-layout score-layout">
      <Card class="score-table-card">
        <div class="card-header">
          <div class="row">
            <input
              type="search"
              aria-label="Find a case, row or symbols"
              placeholder="Find a case, row or symbols"
              maxLength={MAX_SEARCH_LENGTH}
              value={query.search}
              onInput={(event: TargetedEvent<HTMLInputElement>): void =>
                updateQuery({ search: event.currentTarget.value })
              }
            />
            <Checkbox
              label="Flagged only"
              checked={query.flagged_only}
              onChange={(isChecked: boolean): void => updateQuery({ flagged_only: isChecked })}
            />
            <span class="hint" role="status">
              {page && pluralize(rowCount, "row")}
            </span>
          </div>
          <Button small icon="download" disabled={rowCount === 0} onClick={saveCsv}>
            {isFiltered ? "CSV of these rows" : "CSV"}
          </Button>
        </div>
        {error && <Notice tone="error">{error}</Notice>}
        <section
          ref={scrollerRef}
          class="score-scroller"
          style={{ height: `${(Math.min(rowCount, MAX_VISIBLE_ROWS) + 1) * ROW_HEIGHT_REM}rem` }}
          aria-label="Scores"
          aria-busy={pending}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable element must be focusable
          tabIndex={0}
          onScroll={handleScroll}
        >
          <table class="table score-table" aria-rowcount={rowCount + 1}>
            <thead>
              <tr aria-rowindex={1}>
                {renderHeader("row", rows[0]?.id === undefined ? "Row" : "Case")}
                <th ref={stringHeaderRef} scope="col">
                  String
                </th>
                {hasLabel && (
                  <th scope="col" class="score-label">
                    Label
                  </th>
                )}
                {NUMERIC_COLUMNS.map(
                  ({ key, label }: NumericColumn): JSX.Element => renderHeader(key, label),
                )}
              </tr>
            </thead>
            <tbody>
              {rows.map(
                (row: ScoreTableRow, index: number): JSX.Element => (
                  <TableRow
                    key={index}
                    row={row}
                    index={(page?.first_index ?? 0) + index}
                    hasLabel={hasLabel}
                    isSelected={row.row_index === selectedRowIndex}
                    onSelect={(): void => pinRow(row.row_index)}
                  />
                ),
              )}
            </tbody>
          </table>
          <div style={{ height: `${Math.min(hiddenRowCount * ROW_HEIGHT_REM, MAX_SPACER_HEIGHT_REM)}rem` }} />
        </section>
        <SurprisalLegend />
      </Card>
      {selectedRowIndex !== undefined && (
        <RowDetails scores={scores} options={options} rowIndex={selectedRowIndex} />
      )}
    </div>
  );
}
