import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Diagnostic, ReadOptions } from "#core";
import { FileButton, Notice } from "../../components/controls";
import { FilterButton } from "../../components/filter/FilterButton";
import { CandidateReadings } from "../../components/sample/CandidateReadings";
import { DiagnosticNotice } from "../../components/sample/DiagnosticNotice";
import { ReadOptionsDialog } from "../../components/sample/ReadOptionsDialog";
import { SamplePreview } from "../../components/sample/SamplePreview";
import { isEngineFailure } from "../../engine";
import { isReading, pendingFile, sample, sampleError, sampleErrorCode, showError, source } from "../../state";
import { editSample } from "../../state/actions";
import { sampleErrorChoices } from "../../state/store";
import { openFiles } from "./input";
import { PendingFileNotice } from "./PendingFileNotice";
import { SampleEditor } from "./SampleEditor";
import "./sample.css";

const MAX_PANEL_PREVIEW_ROWS = 3;

function setOptions(options: Partial<ReadOptions>): void {
  editSample({ options });
}

/** Shows the result of parsing the sample: an error, or a summary with a preview and diagnostics. */
function ParseSummary({ maxPreviewRows }: { maxPreviewRows?: number }): JSX.Element | null {
  const report = sample.value?.reading;
  if (sampleError.value) {
    return (
      <>
        <Notice tone="error">
          <p class="read-error">{sampleError.value}</p>
          {isEngineFailure(sampleErrorCode.value) && (
            <button type="button" class="link" onClick={(): void => editSample({})}>
              Try again
            </button>
          )}
        </Notice>
        <CandidateReadings
          choices={sampleErrorChoices.value}
          options={source.value.options}
          maxPreviewRows={maxPreviewRows}
          onChange={setOptions}
        />
      </>
    );
  }
  if (!report) return isReading.value ? <p class="hint">Reading…</p> : null;
  return (
    <>
      <p class="parse-summary" role="status" aria-busy={isReading.value}>
        {report.sentence}
      </p>
      <SamplePreview rows={report.preview.slice(0, maxPreviewRows)} />
      {report.notices.map(
        (diagnostic: Diagnostic): JSX.Element => (
          <DiagnosticNotice
            key={diagnostic.text}
            diagnostic={diagnostic}
            options={source.value.options}
            onChange={setOptions}
          />
        ),
      )}
    </>
  );
}

/** The sidebar panel for the training sample. `actions` are shown beside the button that opens a file. */
export function SamplePanel({ actions }: { actions?: ComponentChildren }): JSX.Element {
  const [isDialogOpen, setIsDialogOpen] = useState(false);
  const { name, content } = source.value;
  return (
    <section class="panel" aria-label="Data">
      <div class="panel-header">
        <h2>Sample</h2>
        {typeof content === "string" && (
          <span class="hint" title={name}>
            {name}
          </span>
        )}
      </div>
      <SampleEditor />
      <div class="row sample-actions">
        <FileButton small onFile={(file: File): void => void openFiles([file]).catch(showError)}>
          Open a file
        </FileButton>
        {actions}
      </div>
      {pendingFile.value && <PendingFileNotice file={pendingFile.value} />}
      <ParseSummary maxPreviewRows={MAX_PANEL_PREVIEW_ROWS} />
      {(sample.value || sampleError.value) && (
        <div class="row">
          <button type="button" class="link" onClick={(): void => setIsDialogOpen(true)}>
            Change how it is read…
          </button>
          <FilterButton />
        </div>
      )}
      {isDialogOpen && (
        <ReadOptionsDialog
          title="How the sample is read"
          source={source.value}
          report={sample.value?.reading}
          error={sampleError.value}
          choices={sampleErrorChoices.value}
          onChange={setOptions}
          onClose={(): void => setIsDialogOpen(false)}
        >
          <ParseSummary />
        </ReadOptionsDialog>
      )}
    </section>
  );
}
