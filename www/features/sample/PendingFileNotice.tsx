import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ReadOptions } from "#core";
import { Notice } from "../../components/controls";
import { ReadOptionsDialog } from "../../components/sample/ReadOptionsDialog";
import { isEngineFailure } from "../../engine";
import { dismissPendingFile, openSampleFile, type PendingFile } from "../../state";

/** Shows a file that is being parsed, or the reason why it was rejected. An ambiguous file opens its dialog at once. */
export function PendingFileNotice({ file }: { file: PendingFile }): JSX.Element {
  const { source, error, errorCode, errorChoices } = file;
  const hasCandidates = Boolean(errorChoices?.candidates.length);
  // The state belongs to one file, so that the next one starts from the default again.
  const [dialogState, setDialogState] = useState<{ content: string | Blob; isOpen: boolean }>();
  const setIsDialogOpen = (isOpen: boolean): void => setDialogState({ content: source.content, isOpen });
  const isDialogOpen = dialogState?.content === source.content ? dialogState.isOpen : hasCandidates;
  if (!error) return <p class="hint">Reading…</p>;
  const retryWithOptions = (options: Partial<ReadOptions>): void => {
    setIsDialogOpen(true);
    void openSampleFile({ ...source, options });
  };
  if (isDialogOpen) {
    return (
      <ReadOptionsDialog
        title={`How should ${source.name} be read?`}
        source={source}
        error={error}
        choices={errorChoices}
        onChange={retryWithOptions}
        onClose={(): void => setIsDialogOpen(false)}
      />
    );
  }
  return (
    <Notice tone="error" onDismiss={dismissPendingFile}>
      {source.name} was not opened: {error}{" "}
      {isEngineFailure(errorCode) ? (
        <button type="button" class="link" onClick={(): void => void openSampleFile(source)}>
          Try again
        </button>
      ) : (
        <button type="button" class="link" onClick={(): void => setIsDialogOpen(true)}>
          {hasCandidates ? "Choose a reading…" : "Read it another way…"}
        </button>
      )}
    </Notice>
  );
}
