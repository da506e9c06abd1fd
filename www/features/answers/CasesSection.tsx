// The cases that pass through the selected state or edge, and the details of the selected case.

import type { JSX, TargetedEvent } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Case, CaseList, CasePathsHandle, CaseQuery } from "#core";
import { Button, Notice, useQuery } from "../../components/controls";
import { truncateText } from "../../components/graph/labels";
import type { Remote } from "../../engine";
import { downloadFile } from "../../lib/download";
import { formatCount, formatIntegerPercent } from "../../lib/format";
import { capitalize, type Nouns } from "../../lib/nouns";
import { showError } from "../../state";
import type { GraphSelection } from "../../state/explore";
import { caseSearch, selectedCaseRow } from "./fields";
import { PathItem } from "./PathItem";

const PAGE_SIZE = 30;
const MAX_DETAIL_CHARACTERS = 2000;
const MAX_PREVIEW_CHARACTERS = 80;

function formatCaseName({ id, row }: Case): string {
  return id || `Row ${formatCount(row)}`;
}

export function CaseDetails({ selectedCase, nouns }: { selectedCase: Case; nouns: Nouns }): JSX.Element {
  const { id, string, count, states, columns } = selectedCase;
  const section = useRef<HTMLElement>(null);
  useEffect((): void => void section.current?.scrollIntoView({ block: "nearest" }), [selectedCase.row]);
  const columnEntries = Object.entries(columns);
  const title = `${id ? `${capitalize(nouns.string)} ` : ""}${formatCaseName(selectedCase)}`;
  return (
    <section ref={section} class="answer-section case-details" aria-label={`Selected ${nouns.string}`}>
      <div class="card-header">
        <h3>{title}</h3>
        <Button
          variant="quiet"
          small
          icon="close"
          label={`Deselect the ${nouns.string}`}
          onClick={(): void => {
            selectedCaseRow.value = undefined;
          }}
        />
      </div>
      <p>{truncateText(string, MAX_DETAIL_CHARACTERS)}</p>
      {count > 1 && <p class="hint">It occurs {formatCount(count)} times.</p>}
      {states.length === 0 && <p class="hint">This automaton has no path for it.</p>}
      {columnEntries.length > (id ? 1 : 0) && (
        <details>
          <summary>Columns</summary>
          <dl>
            {columnEntries.map(
              ([name, value]: [string, string]): JSX.Element => (
                <div key={name}>
                  <dt>{name}</dt>
                  <dd>{value}</dd>
                </div>
              ),
            )}
          </dl>
        </details>
      )}
    </section>
  );
}

interface Props {
  paths: Remote<CasePathsHandle>;
  selection: GraphSelection;
  nouns: Nouns;
  /** The details of the selected case, which are shown below the list. */
  details?: JSX.Element;
}

export function CasesSection({ paths, selection, nouns, details }: Props): JSX.Element {
  const [maxCount, setMaxCount] = useState(PAGE_SIZE);
  const search = caseSearch.value;
  const query: CaseQuery = {
    through:
      selection.type === "state"
        ? { state: selection.state }
        : { edge: [selection.source, selection.target] },
    search,
  };
  const {
    value: list,
    error,
    pending,
  } = useQuery(
    (): Promise<CaseList> => paths.listCases(query, maxCount),
    [paths, selection, search, maxCount],
  );
  const saveCases = (): void =>
    void paths
      .exportCases(query)
      .then((csv: Uint8Array): void => downloadFile(`${nouns.strings}.csv`, csv, "text/csv"), showError);
  const renderCase = (item: Case): JSX.Element => (
    <PathItem
      key={item.row}
      path={item.states}
      value={item.count > 1 ? `×${formatCount(item.count)}` : undefined}
      isPressed={item.row === selectedCaseRow.value}
      onClick={(): void => {
        selectedCaseRow.value = item.row === selectedCaseRow.value ? undefined : item.row;
      }}
    >
      {item.id ? (
        <>
          <strong>{item.id}</strong>
          {/* Cases usually begin alike, so their ends are shown. */}
          <span class="case-ending hint">
            <span>{item.string.slice(-MAX_PREVIEW_CHARACTERS)}</span>
          </span>
        </>
      ) : (
        <span>{truncateText(item.string, MAX_PREVIEW_CHARACTERS)}</span>
      )}
    </PathItem>
  );
  return (
    <section class="answer-section" aria-label={capitalize(nouns.strings)} aria-busy={pending}>
      {error && <Notice tone="error">{error}</Notice>}
      {list && (
        <>
          <div class="card-header">
            <p role="status">
              {formatCount(list.strings)} of {formatCount(list.total)} {nouns.strings} (
              {formatIntegerPercent(list.strings / list.total)}) pass through this {selection.type}
              {search.trim() && " and match the search"}.
            </p>
            <Button
              variant="quiet"
              small
              icon="download"
              label={`Save these ${nouns.strings} as CSV`}
              onClick={saveCases}
            />
          </div>
          <input
            type="search"
            aria-label={`Find a ${nouns.string}`}
            placeholder={`Find a ${nouns.string}`}
            maxLength={1000}
            value={search}
            onInput={(event: TargetedEvent<HTMLInputElement>): void => {
              caseSearch.value = event.currentTarget.value;
            }}
          />
          <ul class="answer-list case-list">
            {list.cases.map(renderCase)}
            {list.rows > list.cases.length && (
              <li>
                <button type="button" class="link" onClick={(): void => setMaxCount(2 * maxCount)}>
                  Show more
                </button>
              </li>
            )}
          </ul>
        </>
      )}
      {details}
    </section>
  );
}
