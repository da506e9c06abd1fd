// Reads the work that release 0.1.0 stored. That release may still run on the same origin, so its records are migrated
// when they are opened, and are never modified.

import { clear, createStore, get, values } from "idb-keyval";
import type { Recipe, RunEvent } from "#core";
import { core, createLazyHandle, type RunStatus } from "../engine";
import type { Source, View } from "../state";
import type { AppState } from "../state/appState";
import { LargeValue } from "../state/attachments";
import { toFormRecipe } from "../state/recipes";
import type { RunState } from "../state/runState";
import { summarizeWork, type WorkSummary } from "./summary";

interface RunRecord {
  /** The recipe that reproduces the run's latest model. */
  recipe: Recipe;
  status: RunStatus;
  progress: number;
  seconds: number;
}

interface WorkRecord {
  format: number;
  id: string;
  saved: number;
  source: Omit<Source, "content"> & ({ text: string } | { file: string });
  recipe: Recipe;
  view: View;
  run?: RunRecord;
  /** The name of the imported model. */
  imported?: string;
}

/** It exists only for an imported model, and for a run that was slow or had not finished. */
interface ModelRecord {
  file: Blob;
  name?: string;
  run?: RunRecord;
  engine: string;
  events: readonly RunEvent[];
}

const workStore = createStore("pfalab-works", "works");
const fileStore = createStore("pfalab-files", "files");
const modelStore = createStore("pfalab-models", "models");

function migrateRun({ recipe, status, progress, seconds }: RunRecord): RunState {
  return { recipe: status === "finished" ? recipe : toFormRecipe(recipe), status, progress, seconds };
}

function migrateWork({ id, source, recipe, view, run }: WorkRecord, content: string | Blob): AppState {
  const { name, options, example } = source;
  return {
    id,
    source: { name, content, options, example },
    recipe,
    view,
    fields: {},
    run: run && migrateRun(run),
  };
}

export async function loadFormat1State(id: string): Promise<AppState | undefined> {
  const record = await get<WorkRecord>(id, workStore);
  if (!record) return undefined;
  if (record.format > 1) {
    throw new Error(
      `it was stored by a newer version of PFA Lab (format=${record.format}), and has not been modified`,
    );
  }
  const content =
    "text" in record.source ? record.source.text : await get<Blob>(record.source.file, fileStore);
  if (content === undefined) throw new Error("its sample file is no longer in this browser's storage");
  const [state, modelRecord] = [migrateWork(record, content), await get<ModelRecord>(id, modelStore)];
  if (!modelRecord) return state;
  const { file, name, run, engine, events } = modelRecord;
  const model = createLazyHandle(core, "readModel", new Uint8Array(await file.arrayBuffer()));
  if (name !== undefined) return { ...state, run: undefined, importedModel: { name, handle: model } };
  if (!run) return state;
  const result = { model, recipe: run.recipe };
  return { ...state, run: { ...migrateRun(run), engine, result, events: new LargeValue(events) } };
}

export async function listFormat1Works(): Promise<WorkSummary[]> {
  return (await values<WorkRecord>(workStore)).map((record: WorkRecord): WorkSummary => {
    const state = migrateWork(record, "text" in record.source ? record.source.text : new Blob());
    const importedModel = record.imported === undefined ? undefined : { name: record.imported };
    return summarizeWork({ ...state, importedModel }, { resultLabels: [] }, record.saved);
  });
}

export async function clearFormat1Databases(): Promise<void> {
  await Promise.all([clear(workStore), clear(fileStore), clear(modelStore)]);
}
