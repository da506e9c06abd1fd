import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { showError } from "../../state";
import { secondSampleTarget } from "../../state/secondSample";
import { handlePaste, isMainSampleEvent, openFiles } from "./input";

/**
 * Handles files that are dropped, and text that is pasted, anywhere on the page. A view that handles such an event
 * itself calls `preventDefault`.
 */
export function DropZone(): JSX.Element | null {
  const [isHovering, setIsHovering] = useState(false);
  useEffect((): (() => void) => {
    const controller = new AbortController();
    const options = { signal: controller.signal };
    const handleDragOver = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      setIsHovering(!event.defaultPrevented);
      event.preventDefault();
    };
    const handleDrop = (event: DragEvent): void => {
      const files = [...(event.dataTransfer?.files ?? [])];
      if (files.length === 0 || event.defaultPrevented) return;
      event.preventDefault();
      openFiles(files, isMainSampleEvent(event)).catch(showError);
    };
    const handleDragLeave = (event: DragEvent): void => {
      if (event.type === "drop" || !event.relatedTarget) setIsHovering(false);
    };
    const handleWindowPaste = (event: ClipboardEvent): void => {
      const isEditableTarget =
        event.target instanceof Element && event.target.closest("input, textarea, dialog");
      if (!isEditableTarget && !event.defaultPrevented) handlePaste(event);
    };
    addEventListener("dragover", handleDragOver, options);
    addEventListener("drop", handleDrop, options);
    addEventListener("drop", handleDragLeave, { ...options, capture: true });
    addEventListener("dragleave", handleDragLeave, options);
    addEventListener("paste", handleWindowPaste, options);
    return (): void => controller.abort();
  }, []);
  const sampleKind = secondSampleTarget.value ? "a second sample" : "a sample";
  return isHovering ? <div class="drop-overlay">Drop {sampleKind}, a model or a run file</div> : null;
}
