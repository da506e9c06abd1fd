// Saves every change to `AppState`: in memory for Back, and in IndexedDB for a reload.

import { effect, signal, untracked } from "@preact/signals";
import type { ModelHandle } from "#core";
import { getErrorMessage, type Remote } from "../engine";
import { sample, sampleError, showMessage } from "../state";
import { type AppState, getAppState } from "../state/appState";
import { splitAttachments } from "../state/attachments";
import { type Field, listResultFields } from "../state/fields";
import { isExpensiveRun } from "../state/fork";
import { discardCheckpoint } from "../state/learning";
import { dismissMessage } from "../state/messages";
import { clearDatabases, listWorks, loadState, pruneWorks, saveModel, saveState } from "./database";
import { summarizeWork, type WorkSummary } from "./summary";

const MAX_CACHED_WORK_COUNT = 20;
/** The model of a fast run is serialised only if it lasts this long, because a slider replaces it continuously. */
const FAST_MODEL_DELAY_MILLISECONDS = 300;
const PRUNE_DELAY_MILLISECONDS = 3000;

export const recentWorks = signal<WorkSummary[]>([]);

/** The states of this page load, least recently changed first. Back uses them even if storage is unavailable. */
const cachedStates = new Map<string, AppState>();
const unsavedWorks = new Map<string, { state: AppState; summary: WorkSummary }>();
const savingModels = new WeakSet<Remote<ModelHandle>>();
let pendingFlush: Promise<void> | undefined;
let isPruneScheduled = false;
/** The storage problem that was last reported, so that a dismissed warning does not reappear on every save. */
let reportedProblem: keyof typeof STORAGE_WARNINGS | undefined;

const STORAGE_WARNINGS = {
  full: "This browser's storage is full, so this work will be lost on a reload. Clear the stored work under Recent, or use Share to save a run file.",
  blocked:
    "This browser's storage is blocked, so this work will be lost on a reload. All other features work, and you can use Share to save a run file.",
};

function isQuotaError(error: unknown): boolean {
  return error instanceof DOMException && error.name === "QuotaExceededError";
}

function showStorageWarning(error: unknown): void {
  const problem = isQuotaError(error) ? "full" : "blocked";
  if (problem !== reportedProblem) {
    showMessage({ topic: "storage", tone: "warning", text: STORAGE_WARNINGS[problem] });
  }
  reportedProblem = problem;
}

function dismissStorageWarning(): void {
  reportedProblem = undefined;
  dismissMessage("storage");
}

function isModelInUse(model: Remote<ModelHandle>): boolean {
  return [...cachedStates.values()].some((state: AppState): boolean =>
    splitAttachments(state).attachments.some(
      ({ attachment }: { attachment: unknown }): boolean => attachment === model,
    ),
  );
}

async function storeModel(model: Remote<ModelHandle>, { run }: AppState): Promise<void> {
  if (savingModels.has(model)) return;
  savingModels.add(model);
  try {
    if (run?.result?.model === model && !isExpensiveRun(run)) {
      await new Promise((resolve: TimerHandler): number =>
        window.setTimeout(resolve, FAST_MODEL_DELAY_MILLISECONDS),
      );
    }
    const modelFile = isModelInUse(model) && (await model.file());
    // The stored work may have been cleared in the meantime.
    if (!modelFile || !isModelInUse(model)) return;
    await saveModel(model, modelFile);
    dismissStorageWarning();
    discardCheckpoint(model);
  } catch (error) {
    if (error instanceof DOMException) showStorageWarning(error);
    else
      showMessage({
        topic: "storage",
        tone: "warning",
        text: `A model could not be stored: ${getErrorMessage(error)}`,
      });
  } finally {
    savingModels.delete(model);
  }
}

async function storeWork(state: AppState, summary: WorkSummary): Promise<void> {
  const unsavedModels = await saveState(state, summary).catch(
    (error: unknown): Promise<Set<Remote<ModelHandle>>> => {
      if (!isQuotaError(error) || !state.run?.checkpoint) throw error;
      return saveState({ ...state, run: { ...state.run, checkpoint: undefined } }, summary);
    },
  );
  if (unsavedModels.size === 0) dismissStorageWarning();
  for (const model of unsavedModels) void storeModel(model, state);
}

/** A prune runs between flushes, so that it cannot delete an attachment that a save in progress relies on. */
async function flushUnsavedWorks(shouldPrune = false): Promise<void> {
  await (shouldPrune ? pruneWorks().catch((): void => {}) : Promise.resolve());
  for (const [id, { state, summary }] of unsavedWorks) {
    unsavedWorks.delete(id);
    await storeWork(state, summary).catch(showStorageWarning);
  }
  pendingFlush = undefined;
}

async function pruneStorage(): Promise<void> {
  while (pendingFlush) await pendingFlush;
  isPruneScheduled = false;
  pendingFlush = flushUnsavedWorks(true);
  await pendingFlush;
}

export async function refreshRecentWorks(): Promise<void> {
  await pendingFlush;
  // If storage is unavailable, the list is empty. Saving reports that problem to the user.
  recentWorks.value = await listWorks().catch((): WorkSummary[] => []);
}

/** Returns the state of the work `id` from the cache, or else from storage. If loading fails, it shows a message. */
export async function findState(id: string): Promise<AppState | undefined> {
  try {
    return cachedStates.get(id) ?? (await loadState(id));
  } catch (error) {
    if (error instanceof DOMException) {
      showStorageWarning(error);
    } else {
      const text = `The stored work could not be opened: ${getErrorMessage(error)}.`;
      showMessage({ topic: "unreadable-work", tone: "error", text });
    }
    return undefined;
  }
}

/** Deletes all stored work. The current work is saved again when it next changes. */
export async function clearStoredWork(): Promise<void> {
  unsavedWorks.clear();
  await pendingFlush;
  cachedStates.clear();
  await clearDatabases();
  await refreshRecentWorks();
}

/** Saves without a delay, so that a reload just after a keystroke loses nothing. Concurrent changes are coalesced. */
export function startAutosave(): void {
  effect((): void => {
    const state = getAppState();
    const sampleFacts = {
      stringCount: sample.value?.reading.strings,
      hasSampleError: sampleError.value !== undefined,
    };
    if (state.id === "") return;
    untracked((): void => {
      const resultLabels = listResultFields("work").map(
        ({ resultLabel }: Field): string => resultLabel ?? "",
      );
      cachedStates.delete(state.id);
      cachedStates.set(state.id, state);
      for (const id of [...cachedStates.keys()].slice(0, -MAX_CACHED_WORK_COUNT)) cachedStates.delete(id);
      const facts = { ...sampleFacts, resultLabels: [...new Set(resultLabels)] };
      unsavedWorks.set(state.id, { state, summary: summarizeWork(state, facts, Date.now()) });
      pendingFlush ??= flushUnsavedWorks();
      if (!isPruneScheduled) window.setTimeout(pruneStorage, PRUNE_DELAY_MILLISECONDS);
      isPruneScheduled = true;
    });
  });
}
