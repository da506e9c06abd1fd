// The input for a second sample, which is pasted, selected or dropped, and is read like the first.

import type { Signal } from "@preact/signals";
import type { ComponentChildren, JSX, TargetedEvent } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Diagnostic, ModelHandle, ReadOptions, SampleHandle } from "#core";
import { core, offloadToWorker, type Remote } from "../../engine";
import { type LoadedSample, type Source, showError } from "../../state";
import { getSourceBlob } from "../../state/actions";
import { createTextContent, encodeText, MAX_EDITABLE_BYTES, readFileContent } from "../../state/content";
import { forkWork } from "../../state/fork";
import { secondSampleDrafts, secondSampleTarget } from "../../state/secondSample";
import { Button, Card, Checkbox, FileButton, Notice, type Query, useQuery } from "../controls";
import { CandidateReadings } from "./CandidateReadings";
import { DiagnosticNotice } from "./DiagnosticNotice";
import { ReadOptionsDialog } from "./ReadOptionsDialog";
import { SamplePreview } from "./SamplePreview";
import "./secondSample.css";

type AlphabetSource = Remote<ModelHandle> | Remote<SampleHandle>;

async function readSecondSample(
  alphabetSource: AlphabetSource,
  source: Source,
  signal: AbortSignal,
): Promise<LoadedSample> {
  const handle = await offloadToWorker(alphabetSource, signal).readSecondSample(
    typeof source.content === "string" ? encodeText(source.content) : getSourceBlob(source),
    source.options as ReadOptions,
  );
  return { handle, reading: await handle.reading(), source };
}

/** Reads `source` with the read options and the splitting of `alphabetSource`, unless it has its own. */
export function useSecondSample(
  alphabetSource: AlphabetSource | undefined,
  source: Source | undefined,
): Query<LoadedSample> {
  return useQuery(
    (signal: AbortSignal): Promise<LoadedSample> | undefined =>
      alphabetSource && source && readSecondSample(alphabetSource, source, signal),
    [alphabetSource, source],
  );
}

interface Props {
  title: string;
  source: Signal<Source | undefined>;
  /** The result of `useSecondSample` for `source`. */
  loaded: Query<LoadedSample>;
  /** Called when the sample is replaced or removed, to reset the state that refers to its rows. */
  onReplace?: () => void;
  /** Instructions and suggestions, which are shown until a sample is provided. */
  children: ComponentChildren;
}

export function SecondSample({ title, source, loaded, onReplace, children }: Props): JSX.Element {
  const [isDialogOpen, setIsDialogOpen] = useState(false);
  const draftText = secondSampleDrafts.value[title] ?? "";
  const setDraftText = (text: string): void => {
    secondSampleDrafts.value = { ...secondSampleDrafts.peek(), [title]: text };
  };
  const [currentSource, report] = [source.value, loaded.value?.reading];
  const setSource = (newSource: Source | undefined): void => {
    source.value = newSource;
  };
  // A sample that is in use is kept in the previous work, so that Back restores it.
  const replaceSource = (newSource: Source | undefined): void => {
    if (source.peek() && (newSource || source.peek()?.content instanceof Blob)) forkWork();
    onReplace?.();
    setSource(newSource);
  };
  useEffect((): (() => void) => {
    secondSampleTarget.value = replaceSource;
    return (): void => {
      if (secondSampleTarget.peek() === replaceSource) secondSampleTarget.value = undefined;
    };
  }, [source]);
  const setReadOptions = (options: Partial<ReadOptions>): void =>
    setSource(currentSource && { ...currentSource, options });
  const submitText = (text: string): void =>
    setSource(
      text.trim() ? { name: "Your strings", content: createTextContent(text), options: {} } : undefined,
    );
  const openFile = (file: File): void => {
    core
      .checkFileSize(file.size)
      .then((): Promise<string | Blob> => readFileContent(file))
      .then(
        (content: string | Blob): void => replaceSource({ name: file.name, content, options: {} }),
        showError,
      );
  };
  const handleDrop = (event: DragEvent): void => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    openFile(file);
  };
  // Text that is too long for the editor is used directly.
  const handlePaste = (event: ClipboardEvent): void => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (text.length <= MAX_EDITABLE_BYTES) return;
    event.preventDefault();
    submitText(text);
  };
  const reopenEditor = (): void => {
    setDraftText(typeof currentSource?.content === "string" ? currentSource.content : "");
    replaceSource(undefined);
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the file button is the accessible alternative to dropping
    <div
      class="second-sample stack"
      onDragOver={(event: DragEvent): void => event.preventDefault()}
      onDrop={handleDrop}
    >
      {currentSource ? (
        <div class="row">
          <strong>{currentSource.name}</strong>
          <span class="hint" role="status">
            {loaded.pending ? "Reading…" : report?.sentence}
          </span>
          <Button small variant="quiet" onClick={(): void => setIsDialogOpen(true)}>
            How it is read
          </Button>
          {(report?.options.filter ||
            currentSource.options.filter ||
            loaded.errorCode === "no-strings-left") && (
            <Checkbox
              label="Apply the first sample’s filter"
              checked={!currentSource.options.filter}
              onChange={(isApplied: boolean): void =>
                setReadOptions({ ...currentSource.options, filter: isApplied ? undefined : {} })
              }
            />
          )}
          <Button small onClick={reopenEditor}>
            Change the strings
          </Button>
        </div>
      ) : (
        <Card title={title}>
          {children}
          <textarea
            aria-label={title}
            rows={7}
            placeholder="Paste strings here, or drop a file"
            spellcheck={false}
            value={draftText}
            onInput={(event: TargetedEvent<HTMLTextAreaElement>): void =>
              setDraftText(event.currentTarget.value)
            }
            onPaste={handlePaste}
          />
          <div class="row">
            <Button variant="primary" onClick={(): void => submitText(draftText)}>
              Use these strings
            </Button>
            <FileButton onFile={openFile}>Open a second sample</FileButton>
          </div>
        </Card>
      )}
      {currentSource && loaded.error && <Notice tone="error">{loaded.error}</Notice>}
      {currentSource && (
        <CandidateReadings
          choices={loaded.errorChoices}
          options={currentSource.options}
          onChange={setReadOptions}
        />
      )}
      {currentSource &&
        report?.notices.map(
          (diagnostic: Diagnostic): JSX.Element => (
            <DiagnosticNotice
              key={diagnostic.text}
              diagnostic={diagnostic}
              options={currentSource.options}
              onChange={setReadOptions}
            />
          ),
        )}
      {currentSource && isDialogOpen && (
        <ReadOptionsDialog
          title="How the second sample is read"
          choices={loaded.errorChoices}
          source={currentSource}
          report={report}
          error={loaded.error}
          onChange={setReadOptions}
          onClose={(): void => setIsDialogOpen(false)}
        >
          <p role="status">{report?.sentence}</p>
          {report && <SamplePreview rows={report.preview} />}
        </ReadOptionsDialog>
      )}
    </div>
  );
}
