// Browser history. Each work has one history entry, which contains the work's id but no sample data.

import { effect } from "@preact/signals";
import { core } from "../engine";
import {
  createWorkId,
  engineVersion,
  isEmbedded,
  openExample,
  recipe,
  type Source,
  showError,
  showMessage,
  source,
  workId,
} from "../state";
import { type AppState, restoreAppState } from "../state/appState";
import { openLink } from "../state/openSharedRun";
import { findState, recentWorks, refreshRecentWorks, startAutosave } from "./autosave";
import type { WorkSummary } from "./summary";

const DEFAULT_EXAMPLE_ID = "textbook";

/** Whether the next work replaces the current history entry, as after a page load or Back, or adds a new one. */
let shouldReplaceEntry = true;
/** Incremented to invalidate a navigation that is still loading its work. */
let lastNavigationId = 0;
const lockedWorkIds = new Set<string>();

/** Locks the work `id` for this tab and returns `id`. If another tab holds the lock, returns a new id for a copy. */
function lockWork(id: string): Promise<string> {
  if (lockedWorkIds.has(id) || !navigator.locks) return Promise.resolve(id);
  return new Promise((resolve: (id: string) => void): void => {
    const holdLock = (lock: Lock | null): Promise<void> | undefined => {
      resolve(lock ? id : createWorkId());
      if (lock) lockedWorkIds.add(id);
      // The lock is held until this promise settles, which is never, so it lasts as long as the tab.
      return lock ? new Promise((): void => {}) : undefined;
    };
    navigator.locks.request(`pfalab-${id}`, { ifAvailable: true }, holdLock).catch((): void => resolve(id));
  });
}

/** Loads the work `id`, and locks it for this tab. */
async function acquireState(id: string): Promise<AppState | undefined> {
  const state = await findState(id);
  return state && { ...state, id: await lockWork(id) };
}

export async function openRecentWork(id: string): Promise<void> {
  if (id === workId.peek()) return;
  const navigationId = ++lastNavigationId;
  const state = await acquireState(id);
  if (state && navigationId === lastNavigationId) await restoreAppState(state);
}

async function suggestLastWork(): Promise<void> {
  const initialWorkId = workId.peek();
  await refreshRecentWorks();
  const lastWork = recentWorks
    .peek()
    .find(({ group }: WorkSummary): boolean => group === "named" || group === "own");
  if (!lastWork || workId.peek() !== initialWorkId || lastWork.id === initialWorkId) return;
  showMessage({
    topic: "recent",
    tone: "info",
    text: `Your last work, “${lastWork.name ?? lastWork.sourceName}”, is stored in this browser.`,
    action: { label: "Open it", onClick: (): void => void openRecentWork(lastWork.id).catch(showError) },
  });
}

/** Opens the link in the address bar. If it is invalid, the current work or the default example stays open. */
async function openAddressBarLink(id: string | undefined): Promise<void> {
  try {
    await openLink(location.href, id);
  } catch (error) {
    if (workId.peek() === "") await openExample(DEFAULT_EXAMPLE_ID);
    else history.replaceState({ work: workId.peek() }, "");
    shouldReplaceEntry = false;
    showError(error);
  }
}

/** Opens the current history entry: its stored work, its link, or else the default example. */
async function openHistoryEntry(): Promise<void> {
  const [id, navigationId]: [unknown, number] = [history.state?.work, ++lastNavigationId];
  if (id === workId.peek()) return;
  const state = typeof id === "string" ? await acquireState(id) : undefined;
  if (navigationId !== lastNavigationId) return;
  shouldReplaceEntry = true;
  // Release 0.1.0 did not store the link with the work, so the link is opened again unless there is a model.
  const isComplete = state && (state.run?.engine || Object.keys(state.fields).length > 0);
  if (location.hash.length > 1 && !isComplete) return openAddressBarLink(state?.id);
  if (state) return restoreAppState(state);
  const lesson = new URLSearchParams(location.search).get("lesson");
  await openExample(DEFAULT_EXAMPLE_ID, { view: lesson ? { lesson } : {} });
  if (!isEmbedded && !lesson) await suggestLastWork();
}

function startHistoryRecording(): void {
  let linkedState: { source: Source; recipe: string } | undefined;
  effect((): void => {
    const [id, currentState] = [workId.value, { source: source.value, recipe: JSON.stringify(recipe.value) }];
    const urlWithoutLink = new URL(location.href.split("#")[0]);
    urlWithoutLink.searchParams.delete("lesson");
    if (id === "") return;
    if (shouldReplaceEntry) {
      shouldReplaceEntry = false;
      linkedState = currentState;
      history.replaceState({ work: id }, "");
    } else if (history.state?.work !== id) {
      history.pushState({ work: id }, "", urlWithoutLink);
    } else if (
      location.hash &&
      (currentState.source !== linkedState?.source || currentState.recipe !== linkedState.recipe)
    ) {
      // The link in the address bar no longer describes the current work.
      history.replaceState({ work: id }, "", urlWithoutLink);
    }
    void lockWork(id);
  });
}

/** Opens the initial entry and handles history navigation. An embedded page neither stores work nor adds entries. */
export async function startNavigation(): Promise<void> {
  engineVersion.value = await core.engineVersion();
  if (!isEmbedded) {
    startAutosave();
    startHistoryRecording();
  }
  addEventListener("popstate", (): void => void openHistoryEntry().catch(showError));
  return openHistoryEntry();
}
