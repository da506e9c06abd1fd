// Captures the screen for sharing, and converts it to a shared run.

import type { Recipe, SampleFormat, SharedRunHandle } from "#core";
import { core, type Remote } from "../../engine";
import {
  type DisplayedRun,
  type ImportedModel,
  importedModel,
  type LoadedSample,
  recipe,
  run,
  sample,
  type View,
  view,
} from "../../state";
import { encodeLinkState, listSharedFields, type RunKind, type SharedField } from "../../state/linkState";

/** These formats contain nothing but strings and counts. */
const FORMATS_WITHOUT_COLUMNS: SampleFormat[] = ["strings", "tokens", "counts", "pautomac"];

export interface Snapshot {
  sample: LoadedSample;
  recipe: Recipe;
  /** The displayed run, if it has a model. */
  run?: DisplayedRun;
  importedModel?: ImportedModel;
  view: View;
  fields: SharedField[];
}

/** Returns undefined if there is no parsed sample. */
export function captureSnapshot(): Snapshot | undefined {
  const [loadedSample, displayedRun] = [sample.peek(), run.peek()];
  if (!loadedSample) return undefined;
  const sharedRun =
    displayedRun?.result && displayedRun.sample.source === loadedSample.source ? displayedRun : undefined;
  return {
    sample: loadedSample,
    recipe: sharedRun?.result?.recipe ?? recipe.peek(),
    run: sharedRun,
    importedModel: importedModel.peek(),
    view: view.peek(),
    fields: listSharedFields(),
  };
}

function needsColumns({ value, link }: SharedField): boolean {
  return link.needsColumns?.(value) ?? false;
}

function hasMainColumns({ sample: { source, reading } }: Snapshot): boolean {
  return !source.example && !FORMATS_WITHOUT_COLUMNS.includes(reading.options.format ?? "json");
}

/** Whether including the case ids and other columns can change the link. */
export function hasOptionalColumns(snapshot: Snapshot): boolean {
  const mayHaveColumns = (field: SharedField): boolean =>
    needsColumns(field) || !!field.link.mayContainColumns;
  return hasMainColumns(snapshot) || snapshot.fields.some(mayHaveColumns);
}

function listIncludedFields({ fields }: Snapshot, includesColumns: boolean): SharedField[] {
  return fields.filter((field: SharedField): boolean => includesColumns || !needsColumns(field));
}

function listDescriptions(fields: SharedField[]): string[] {
  return [...new Set(fields.map(({ link }: SharedField): string => link.description))];
}

/** Lists what the link holds beside the main sample, and what it omits because that needs the columns. */
export function describeContents(
  snapshot: Snapshot,
  includesColumns: boolean,
): { included: string[]; omitted: string[] } {
  const includedDescriptions = [
    "the learner, its settings and the seed",
    ...(snapshot.run ? ["a digest with which the recipient verifies the model"] : []),
    ...(snapshot.importedModel ? [`the model “${snapshot.importedModel.name}”`] : []),
    "the current tab and step",
    ...listDescriptions(listIncludedFields(snapshot, includesColumns)),
    ...(includesColumns
      ? ["the files as you opened them, with their names, case ids and other columns"]
      : []),
  ];
  return {
    included: includedDescriptions,
    omitted: includesColumns ? [] : listDescriptions(snapshot.fields.filter(needsColumns)),
  };
}

function getRunKind({ run: sharedRun }: Snapshot): RunKind {
  if (!sharedRun) return "none";
  return sharedRun.usesComparisonSplit ? "comparison-split" : "whole-sample";
}

export async function shareSnapshot(
  snapshot: Snapshot,
  includesColumns: boolean,
): Promise<Remote<SharedRunHandle>> {
  const { handle, source } = snapshot.sample;
  const fields: Record<string, unknown> = {};
  for (const { key, value, link } of listIncludedFields(snapshot, includesColumns)) {
    fields[key] = link.encode ? await link.encode(value, includesColumns) : value;
  }
  const sharedView = await encodeLinkState(
    {
      view: snapshot.view,
      runKind: getRunKind(snapshot),
      fields,
      source: includesColumns && !source.example ? source : undefined,
      importedModel: snapshot.importedModel,
    },
    source,
  );
  const { result, cpuSeconds, seconds = 0 } = snapshot.run ?? {};
  return result
    ? core.shareRun(handle, snapshot.recipe, result.model, sharedView, cpuSeconds ?? seconds)
    : core.shareSetup(handle, snapshot.recipe, sharedView, 0);
}
