// Present mode and embed mode, which both hide the sidebar to make the main figure larger.

import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { isEmbedded, isPresenting } from "../state";

export const isCompact: ReadonlySignal<boolean> = computed((): boolean => isEmbedded || isPresenting.value);

/** Whether the user has opened the sidebar in a compact mode. */
export const isSidebarOpen = signal(false);

/** Keeps the `presenting` class in sync with the state, and makes Escape leave Present mode. */
export function initializePresentMode(): void {
  effect((): void => {
    document.documentElement.classList.toggle("presenting", isPresenting.value);
  });
  addEventListener("keydown", (event: KeyboardEvent): void => {
    const isHandledElsewhere =
      event.defaultPrevented || document.querySelector(":popover-open, dialog[open]");
    if (event.key === "Escape" && !isHandledElsewhere) isPresenting.value = false;
  });
}
