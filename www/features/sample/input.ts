// Handles the user's data, whether it is typed, pasted, dropped or selected in a file dialog.

import { core, getErrorMessage } from "../../engine";
import { openSample, openSampleFile, showError, showMessage, showModel, source, workId } from "../../state";
import { editSample } from "../../state/actions";
import {
  createTextContent,
  decompressedBlobs,
  MAX_EDITABLE_BYTES,
  readFileContent,
} from "../../state/content";
import { dismissMessage } from "../../state/messages";
import { openLink, openRunFile } from "../../state/openSharedRun";
import { secondSampleTarget } from "../../state/secondSample";

/** Files are opened only after this resolves, because the initial work would otherwise replace them. */
const initialWorkLoaded = new Promise<void>((resolve: () => void): void => {
  workId.subscribe((id: string): void => (id === "" ? undefined : resolve()));
});

async function openModel(name: string, file: Blob): Promise<void> {
  const model = await core.readModel(file);
  showModel(name, model);
  const notices = await model.notices();
  if (notices.length > 0) showMessage({ topic: "action", tone: "warning", text: notices.join(" ") });
}

/** Opens `file` as a sample, a model, a run file or a link, according to its content. */
async function openFile(file: File, isMainSample: boolean): Promise<void> {
  await core.checkFileSize(file.size);
  const content = await readFileContent(file);
  const blob = content instanceof Blob ? content : new Blob([content]);
  const { kind, decompressed } = await core.classifyFile(blob);
  const plainBlob = decompressed ? new Blob([decompressed]) : blob;
  if (decompressed) decompressedBlobs.set(blob, plainBlob);
  if (kind === "run") await openRunFile(file.name, plainBlob);
  else if (kind === "model") await openModel(file.name, plainBlob);
  else if (kind === "link") await openLink((await plainBlob.text()).trim());
  else if (secondSampleTarget.peek() && !isMainSample)
    secondSampleTarget.peek()?.({ name: file.name, content, options: {} });
  else await openSampleFile({ name: file.name, content, options: {} });
}

/** Whether `event` is aimed at the main sample, even if a view that takes a second sample is on screen. */
export function isMainSampleEvent({ target }: Event): boolean {
  return target instanceof Element && target.closest(".sidebar") !== null;
}

/** Opens the first file, and shows a warning if there are more. */
export async function openFiles([file, ...otherFiles]: File[], isMainSample = true): Promise<void> {
  await initialWorkLoaded;
  dismissMessage("action");
  await openFile(file, isMainSample).catch((error: unknown): never => {
    throw new Error(`${file.name} could not be opened: ${getErrorMessage(error)}`);
  });
  if (otherFiles.length > 0)
    showMessage({
      topic: "action",
      tone: "warning",
      text: `Only one file can be opened at a time. ${file.name} was opened.`,
    });
}

/** Sets the sample's text. If it replaces all of the old text, it starts new work, so that Back restores the old. */
export function setSampleText(text: string, replacesAll: boolean): void {
  const previousSource = source.peek();
  const content = createTextContent(text);
  if (replacesAll && previousSource.content !== "") void openSample({ name: "Your sample", content });
  else
    editSample({
      content,
      name: previousSource.example ? `${previousSource.name}, edited` : previousSource.name,
    });
}

/** Handles a paste that the editor must not receive: a link, oversized text, or a paste outside the editor. */
export function handlePaste(event: ClipboardEvent, editor?: HTMLTextAreaElement): void {
  const pastedText = event.clipboardData?.getData("text/plain") ?? "";
  const isLink = /^\s*(https?|file):\/\/[^\s#]+#run=\d+\.\d+\./.test(pastedText);
  const fitsEditor = editor && pastedText.length + editor.value.length <= MAX_EDITABLE_BYTES;
  if (pastedText === "" || workId.peek() === "" || (fitsEditor && !isLink)) return;
  event.preventDefault();
  if (isLink) {
    openLink(pastedText.trim()).catch(showError);
    return;
  }
  if (!editor) {
    const pastedSource = { name: "Your sample", content: createTextContent(pastedText), options: {} };
    const setSecondSample = isMainSampleEvent(event) ? undefined : secondSampleTarget.peek();
    if (setSecondSample) setSecondSample({ ...pastedSource, name: "Your strings" });
    else void openSampleFile(pastedSource);
    return;
  }
  const textBefore = editor.value.slice(0, editor.selectionStart);
  const textAfter = editor.value.slice(editor.selectionEnd);
  setSampleText(textBefore + pastedText + textAfter, textBefore + textAfter === "");
}
