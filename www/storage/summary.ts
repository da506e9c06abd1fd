// What Recent displays about a stored work, and which works are evicted.

import type { Recipe } from "#core";
import type { RunStatus } from "../engine";
import type { AppState } from "../state/appState";
import { isExpensiveRun } from "../state/fork";

/** The limit applies to each retention group separately, so that no group evicts the works of another. */
export const MAX_WORKS_PER_GROUP = 40;
const MAX_PREVIEW_LENGTH = 40;

/**
 * - `named`: the user has named it, so it is never evicted.
 * - `own`: it has the user's data or a result that takes time to recreate.
 * - `unreadable`: its sample is empty or has an error.
 * - `example`: opening an example or a target recreates it.
 */
export type RetentionGroup = "named" | "own" | "unreadable" | "example";

export interface WorkSummary {
  id: string;
  /** The time of the last save, in milliseconds since the Unix epoch. */
  saved: number;
  group: RetentionGroup;
  name?: string;
  sourceName: string;
  isExample: boolean;
  /** The start of a typed sample, whose name does not identify it. */
  preview?: string;
  stringCount?: number;
  /** The recipe of the run, or else of the form. */
  recipe: Recipe;
  run?: { status: RunStatus; progress: number };
  importedModelName?: string;
  resultLabels: string[];
}

/** The facts about a work that are derived from its state, but are not a part of it. */
export interface WorkFacts {
  stringCount?: number;
  hasSampleError?: boolean;
  resultLabels: string[];
}

type SummarizedState = Pick<AppState, "id" | "name" | "source" | "recipe" | "view" | "run"> & {
  importedModel?: { name: string };
};

function selectGroup(
  { name, source, view, run, importedModel }: SummarizedState,
  facts: WorkFacts,
): RetentionGroup {
  if (name) return "named";
  const hasResults =
    (run && isExpensiveRun(run)) || run?.recipe.settings.overrule || facts.resultLabels.length > 0;
  if (hasResults || importedModel) return "own";
  if (facts.hasSampleError || source.content === "") return "unreadable";
  return source.example || (view.target && view.lesson) ? "example" : "own";
}

function createPreview(content: string): string {
  const text = content.trim();
  return text.length > MAX_PREVIEW_LENGTH ? `${text.slice(0, MAX_PREVIEW_LENGTH)}…` : text;
}

export function summarizeWork(state: SummarizedState, facts: WorkFacts, saved: number): WorkSummary {
  const { id, name, source, recipe, run, importedModel } = state;
  const isTyped = typeof source.content === "string" && !source.example && !/\.\w+$/.test(source.name);
  return {
    id,
    saved,
    group: selectGroup(state, facts),
    name,
    sourceName: source.name,
    isExample: source.example !== undefined,
    preview: isTyped ? createPreview(source.content as string) : undefined,
    stringCount: facts.stringCount,
    recipe: run?.recipe ?? recipe,
    run: run && { status: run.status, progress: run.progress },
    importedModelName: importedModel?.name,
    resultLabels: facts.resultLabels,
  };
}

/** Returns the ids of the works to evict. `summaries` must be sorted from the newest to the oldest. */
export function selectEvictedIds(summaries: WorkSummary[]): string[] {
  const { named: _, ...groups } = Object.groupBy(
    summaries,
    ({ group }: WorkSummary): RetentionGroup => group,
  );
  return Object.values(groups)
    .flatMap((group: WorkSummary[]): WorkSummary[] => group.slice(MAX_WORKS_PER_GROUP))
    .map(({ id }: WorkSummary): string => id);
}
