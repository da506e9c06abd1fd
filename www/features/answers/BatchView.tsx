// The most probable next symbols after each row of a second sample.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { BatchPreviewRow, ModelHandle, NextEvent, SampleHandle } from "#core";
import { Button, Card, Notice, Select, type SelectOption, useQuery } from "../../components/controls";
import { SecondSample, useSecondSample } from "../../components/sample/SecondSample";
import { offloadToWorker, type Remote } from "../../engine";
import { downloadFile } from "../../lib/download";
import { formatCount, formatPercent } from "../../lib/format";
import { model, type Source, setView, showError, view } from "../../state";
import { batchSource } from "./fields";
import { formatEvent } from "./PathItem";
import "./answers.css";

const MAX_PREVIEW_ROWS = 100;
const MAX_PREFIX_CHARACTERS = 120;
const TOP_K_OPTIONS = ["1", "3", "5", "10"].map(
  (value: string): SelectOption<string> => ({ value, label: `Top ${value}` }),
);
const DEFAULT_TOP = "3";

function formatPrediction({ kind, name, probability }: NextEvent): string {
  return `${kind === "unknown" ? "any other" : formatEvent(name)}\u00a0${formatPercent(probability)}`;
}

function PredictionRow({ row, number }: { row: BatchPreviewRow; number: number }): JSX.Element {
  const characters = [...row.prefix];
  return (
    <tr>
      <td>{row.id ?? formatCount(number)}</td>
      <td>
        {characters.length > MAX_PREFIX_CHARACTERS && "…"}
        {characters.slice(-MAX_PREFIX_CHARACTERS).join("")}
      </td>
      <td>{row.next.map(formatPrediction).join(", ") || <i>The prefix has probability 0.</i>}</td>
    </tr>
  );
}

function Predictions(props: { model: Remote<ModelHandle>; prefixes: Remote<SampleHandle> }): JSX.Element {
  const top =
    TOP_K_OPTIONS.find(({ value }: SelectOption<string>): boolean => value === view.value.top)?.value ??
    DEFAULT_TOP;
  const {
    value: rows,
    error,
    pending,
  } = useQuery(
    (): Promise<BatchPreviewRow[]> => props.model.previewBatch(props.prefixes, Number(top), MAX_PREVIEW_ROWS),
    [props.model, props.prefixes, top],
  );
  const savePredictions = (): void =>
    void offloadToWorker(props.model)
      .exportBatch(props.prefixes, Number(top))
      .then((csv: Uint8Array): void => downloadFile("predictions.csv", csv, "text/csv"), showError);
  const actions = (
    <>
      <Select
        label="Symbols per prefix"
        value={top}
        options={TOP_K_OPTIONS}
        onChange={(value: string): void => setView("top", value)}
      />
      <Button icon="download" onClick={savePredictions}>
        Save as CSV
      </Button>
    </>
  );
  return (
    <Card title="Next symbols" actions={actions}>
      {error && <Notice tone="error">{error}</Notice>}
      <table class="table batch-table" aria-busy={pending}>
        <thead>
          <tr>
            <th>{rows?.[0]?.id === undefined ? "Row" : "Id"}</th>
            <th>Prefix</th>
            <th>Most probable next</th>
          </tr>
        </thead>
        <tbody>
          {rows?.map(
            (row: BatchPreviewRow, index: number): JSX.Element => (
              <PredictionRow key={index} row={row} number={index + 1} />
            ),
          )}
        </tbody>
      </table>
      {rows?.length === MAX_PREVIEW_ROWS && (
        <p class="hint">
          The table shows the first {MAX_PREVIEW_ROWS} rows. The CSV file contains all of them.
        </p>
      )}
    </Card>
  );
}

export function BatchView(): JSX.Element {
  const [currentModel, source] = [model.value as Remote<ModelHandle>, batchSource.value];
  // The rows are unfinished strings, so the filter that the model stores for complete strings does not apply.
  const unfilteredSource = useMemo(
    (): Source | undefined => source && ({ ...source, options: { filter: {}, ...source.options } } as Source),
    [source],
  );
  const loaded = useSecondSample(currentModel, unfilteredSource);
  return (
    <>
      <SecondSample title="Prefixes to continue" source={batchSource} loaded={loaded}>
        <p class="hint">
          Give unfinished strings, such as the open cases of a log, to see what is likely to come next in
          each.
        </p>
      </SecondSample>
      {source && loaded.value && <Predictions model={currentModel} prefixes={loaded.value.handle} />}
    </>
  );
}
