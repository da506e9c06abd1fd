import type { JSX, TargetedClipboardEvent, TargetedEvent, TargetedInputEvent } from "preact";
import { useRef } from "preact/hooks";
import { Button, Icon } from "../../components/controls";
import { formatBytes } from "../../lib/format";
import { openSample, source, workId } from "../../state";
import { handlePaste, setSampleText } from "./input";

function FileCard({ name, file }: { name: string; file: Blob }): JSX.Element {
  const clearSample = async (): Promise<void> => {
    await openSample({ name: "Your sample", content: "" });
    requestAnimationFrame((): void => document.querySelector<HTMLElement>(".sample-text")?.focus());
  };
  return (
    <div class="sample-file">
      <Icon name="file" />
      <span>
        <strong>{name}</strong>
        <span class="hint">{formatBytes(file.size)}</span>
      </span>
      <Button variant="quiet" small icon="close" label="Start a new sample" onClick={clearSample} />
    </div>
  );
}

/** Shows the sample in a text area, or as a file card if it is binary or too large to edit. */
export function SampleEditor(): JSX.Element {
  const { name, content } = source.value;
  const isAllSelected = useRef(false);
  if (content instanceof Blob) return <FileCard name={name} file={content} />;
  const recordSelection = ({ currentTarget: editor }: TargetedEvent<HTMLTextAreaElement>): void => {
    isAllSelected.current = editor.selectionEnd - editor.selectionStart >= editor.value.trim().length;
  };
  const handleInput = ({ currentTarget: { value } }: TargetedInputEvent<HTMLTextAreaElement>): void => {
    setSampleText(value, isAllSelected.current || value === "");
    isAllSelected.current = false;
  };
  return (
    <textarea
      class="sample-text mono"
      aria-label="Sample"
      placeholder={"Paste strings, one per line,\nor drop a file anywhere."}
      wrap="off"
      // Disabled until the initial work has loaded, because that would replace any typed text.
      disabled={workId.value === ""}
      spellcheck={false}
      autocapitalize="off"
      value={content}
      onBeforeInput={recordSelection}
      onInput={handleInput}
      onPaste={(event: TargetedClipboardEvent<HTMLTextAreaElement>): void =>
        handlePaste(event, event.currentTarget)
      }
    />
  );
}
