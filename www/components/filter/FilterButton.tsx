// The "Filter…" button of the sample panel, and its dialog. Changes take effect on Apply, because each starts a run.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { CaseFilter, ColumnSummary, ParseReport, ReadOptions, Recoding, SampleFields } from "#core";
import { core, offloadToWorker, releaseHandle } from "../../engine";
import { type Nouns, selectNouns } from "../../lib/nouns";
import { type Source, sample, source } from "../../state";
import { editSample, getSourceBlob } from "../../state/actions";
import { Button, Dialog, Notice, useQuery } from "../controls";
import { SamplePreview } from "../sample/SamplePreview";
import { ConditionList } from "./ConditionList";
import { buildFilter, type ConditionRow, listConditionRows } from "./conditions";
import { RecodingForm } from "./RecodingForm";
import "./filter.css";

const PREVIEW_DEBOUNCE_MILLISECONDS = 200;
const MAX_PREVIEW_ROWS = 2;
/** A larger file is parsed for the preview in a worker that can be terminated. */
const MAX_INLINE_BYTES = 4_000_000;

type Steps = Pick<Partial<ReadOptions>, "filter" | "recode" | "preprocessed">;

function replaceSteps({ options }: Source, steps: Steps): Partial<ReadOptions> {
  const { filter: _filter, recode: _recode, preprocessed: _preprocessed, ...otherOptions } = options;
  const setSteps = Object.entries(steps).filter(
    ([, value]: [string, unknown]): boolean => value !== undefined,
  );
  return { ...otherOptions, ...Object.fromEntries(setSteps) };
}

interface ParsedSource {
  report: ParseReport;
  fields: SampleFields;
}

async function parseWithOptions(
  input: Source,
  options: Partial<ReadOptions>,
  signal: AbortSignal,
): Promise<ParsedSource> {
  const blob = getSourceBlob(input);
  const engine = blob.size > MAX_INLINE_BYTES ? offloadToWorker(core, signal) : core;
  const handle = await engine.readSample(blob, options as ReadOptions);
  const [report, fields] = await Promise.all([handle.reading(), handle.listFields()]);
  releaseHandle(handle);
  return { report, fields };
}

/** Returns `recoding`, or `undefined` if it changes nothing. */
function omitIfEmpty(recoding: Partial<Recoding>): Recoding | undefined {
  const { hide = [], rename = {}, pool_rare, collapse_repeats } = recoding;
  const hasChanges =
    hide.length + Object.keys(rename).length > 0 || typeof pool_rare === "number" || collapse_repeats;
  return hasChanges ? (recoding as Recoding) : undefined;
}

interface FormProps {
  input: Source;
  fields: SampleFields;
  nouns: Nouns;
  onApply: (steps: Steps) => void;
}

function FilterForm({ input, fields, nouns, onApply }: FormProps): JSX.Element {
  const columnNames = fields.columns.map(({ name }: ColumnSummary): string => name);
  const [rows, setRows] = useState((): ConditionRow[] =>
    listConditionRows(input.options.filter ?? {}, columnNames),
  );
  const [recoding, setRecoding] = useState<Partial<Recoding>>(input.options.recode ?? {});
  const steps = { filter: buildFilter(rows), recode: omitIfEmpty(recoding) };
  const {
    value: preview,
    error,
    pending,
  } = useQuery(
    async (signal: AbortSignal): Promise<ParsedSource> => {
      await new Promise((resolve: (value: unknown) => void): number =>
        window.setTimeout(resolve, PREVIEW_DEBOUNCE_MILLISECONDS),
      );
      signal.throwIfAborted();
      return parseWithOptions(input, replaceSteps(input, steps), signal);
    },
    [JSON.stringify(steps)],
  );
  const clearForm = (): void => {
    setRows([]);
    setRecoding({});
  };
  return (
    <>
      <ConditionList rows={rows} fields={fields} nouns={nouns} onChange={setRows} />
      <RecodingForm recoding={recoding} symbols={fields.symbols} nouns={nouns} onChange={setRecoding} />
      <div class="filter-preview" aria-busy={pending}>
        {error ? <Notice tone="error">{error}</Notice> : <p role="status">{preview?.report.sentence}</p>}
        {preview && <SamplePreview rows={preview.report.preview.slice(0, MAX_PREVIEW_ROWS)} />}
      </div>
      <div class="row">
        <Button variant="primary" disabled={error !== undefined} onClick={(): void => onApply(steps)}>
          Apply
        </Button>
        <Button disabled={rows.length === 0 && !steps.recode} onClick={clearForm}>
          Clear
        </Button>
        <span class="hint">The model applies the same steps to second samples.</span>
      </div>
    </>
  );
}

function describeSteps(filter: Partial<CaseFilter>, recoding: Partial<Recoding>): string[] {
  const quoteNames = (names: string[] = []): string =>
    names.map((name: string): string => `“${name}”`).join(", ");
  const renamings = Object.entries(recoding.rename ?? {}).map(
    ([name, newName]: [string, string]): string => `“${name}” as “${newName}”`,
  );
  const steps: [string, string | number | null | undefined][] = [
    ["Must contain", quoteNames(filter.with_symbols)],
    ["Must not contain", quoteNames(filter.without_symbols)],
    ["Smallest length", filter.min_length],
    ["Largest length", filter.max_length],
    ["Hidden", quoteNames(recoding.hide)],
    ["Renamed", renamings.join(", ")],
    ["Pooled below a count of", recoding.pool_rare],
    ["Repeats", recoding.collapse_repeats ? "collapsed" : undefined],
  ];
  return steps.flatMap(([label, value]: (typeof steps)[0]): string[] =>
    value ? [`${label}: ${value}`] : [],
  );
}

/** The steps of a link, whose strings are already their result. */
function AppliedSteps({ input, onApply }: Pick<FormProps, "input" | "onApply">): JSX.Element {
  const steps = describeSteps(input.options.filter ?? {}, input.options.recode ?? {});
  return (
    <>
      <p>
        This sample was shared after these steps, so they cannot be undone here. They still apply to second
        samples.
      </p>
      <ul class="applied-steps">
        {steps.map(
          (text: string): JSX.Element => (
            <li key={text}>{text}</li>
          ),
        )}
      </ul>
      <div class="row">
        <Button onClick={(): void => onApply({})}>Forget these steps, to set others</Button>
      </div>
    </>
  );
}

function FilterDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const input = source.value;
  const { value: unfiltered, error } = useQuery(
    (signal: AbortSignal): Promise<ParsedSource> => parseWithOptions(input, replaceSteps(input, {}), signal),
    [input],
  );
  const changeSteps = (steps: Steps): void => editSample({ options: replaceSteps(input, steps) });
  const applyAndClose = (steps: Steps): void => {
    if (JSON.stringify(replaceSteps(input, steps)) !== JSON.stringify(input.options)) changeSteps(steps);
    onClose();
  };
  return (
    <Dialog title="Filter and recode" onClose={onClose}>
      {error && <Notice tone="error">{error}</Notice>}
      {!error && !unfiltered && <p class="hint">Reading…</p>}
      {input.options.preprocessed ? (
        <AppliedSteps input={input} onApply={changeSteps} />
      ) : (
        unfiltered && (
          <FilterForm
            input={input}
            fields={unfiltered.fields}
            nouns={selectNouns(unfiltered.report)}
            onApply={applyAndClose}
          />
        )
      )}
    </Dialog>
  );
}

/** It is shown if the sample can be read, or if its steps may be the reason why it cannot. */
export function FilterButton(): JSX.Element | null {
  const [isOpen, setIsOpen] = useState(false);
  const { filter, recode } = source.value.options;
  if (!sample.value && !filter && !recode) return null;
  return (
    <>
      <button type="button" class="link" onClick={(): void => setIsOpen(true)}>
        Filter…
      </button>
      {isOpen && <FilterDialog onClose={(): void => setIsOpen(false)} />}
    </>
  );
}
