// Stepping forward and backward with the arrow keys and the Page keys, which presentation remotes send.

import { useEffect } from "preact/hooks";

const KEY_DIRECTIONS: Record<string, 1 | -1> = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };

/** Whether the focused element uses the key itself: a text area for the Page keys, and most controls for arrows. */
function isHandledByTarget({ key, target }: KeyboardEvent): boolean {
  const arrowKeySelector = "input:not([type=checkbox]), select, textarea, dialog, [popover], .diagram";
  return (
    target instanceof Element && !!target.closest(key.startsWith("Page") ? "textarea" : arrowKeySelector)
  );
}

/** Calls `onStep` for each step key. If it returns true, the default action of the key is prevented. */
export function useStepKeys(onStep: (direction: 1 | -1, isShiftPressed: boolean) => boolean): void {
  useEffect((): (() => void) => {
    const handleKeyDown = (event: KeyboardEvent): void => {
      const direction = KEY_DIRECTIONS[event.key];
      if (!direction || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
      if (!isHandledByTarget(event) && onStep(direction, event.shiftKey)) event.preventDefault();
    };
    addEventListener("keydown", handleKeyDown);
    return (): void => removeEventListener("keydown", handleKeyDown);
  });
}
