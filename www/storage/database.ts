// Stores each work's `AppState` in IndexedDB, in format 2. Every later release must be able to open it.
//
// Attachments have their own keys, so that each is written once and works can share it. They are stored as bytes,
// because WebKit's private windows cannot store a Blob.

import { clear, createStore, delMany, get, getMany, keys, set, setMany } from "idb-keyval";
import type { ModelHandle } from "#core";
import { core, createLazyHandle, type Remote } from "../engine";
import { createWorkId } from "../state";
import type { AppState } from "../state/appState";
import {
  type Attachment,
  joinAttachments,
  LargeValue,
  type SplitValue,
  splitAttachments,
  type ValuePath,
} from "../state/attachments";
import { clearFormat1Databases, listFormat1Works, loadFormat1State } from "./format1";
import { selectEvictedIds, type WorkSummary } from "./summary";

const WORK_KEY_PREFIX = "work:";
const ATTACHMENT_KEY_PREFIX = "attachment:";

type AttachmentType = "blob" | "bytes" | "value" | "model";

interface AttachmentReference {
  path: ValuePath;
  key: string;
  type: AttachmentType;
}

interface WorkRecord {
  summary: WorkSummary;
  data: unknown;
  attachments: AttachmentReference[];
}

// Releases share the site's origin, so each format has its own database, in which no other release evicts anything.
// There is one store, so that a record and its attachments are written in one transaction.
const store = createStore("pfalab-format-2", "entries");

/** Maps the content of each attachment that has been saved or loaded to its key. */
const attachmentKeys = new WeakMap<object, string>();

function getContent(attachment: Attachment): object {
  return attachment instanceof LargeValue ? attachment.value : attachment;
}

function getAttachmentKey(attachment: Attachment): string {
  const key = attachmentKeys.get(getContent(attachment)) ?? ATTACHMENT_KEY_PREFIX + createWorkId();
  attachmentKeys.set(getContent(attachment), key);
  return key;
}

function getAttachmentType(attachment: Attachment): AttachmentType {
  if (attachment instanceof Blob) return "blob";
  if (attachment instanceof Uint8Array) return "bytes";
  return attachment instanceof LargeValue ? "value" : "model";
}

/**
 * Writes `state` with its attachments, except models, whose serialisation must not delay a save. Returns the models
 * that are not stored yet, to be passed to `saveModel`.
 */
export async function saveState(state: AppState, summary: WorkSummary): Promise<Set<Remote<ModelHandle>>> {
  const { data, attachments } = splitAttachments(state);
  const storedKeys = new Set(attachments.length > 0 ? await keys<string>(store) : []);
  const record: WorkRecord = { summary, data, attachments: [] };
  const entries: [string, unknown][] = [[WORK_KEY_PREFIX + state.id, record]];
  const unsavedModels = new Set<Remote<ModelHandle>>();
  for (const { path, attachment } of attachments) {
    const [key, type] = [getAttachmentKey(attachment), getAttachmentType(attachment)];
    record.attachments.push({ path, key, type });
    if (storedKeys.has(key)) continue;
    storedKeys.add(key);
    if (type === "model") unsavedModels.add(attachment as Remote<ModelHandle>);
    else
      entries.push([
        key,
        attachment instanceof Blob ? await attachment.arrayBuffer() : getContent(attachment),
      ]);
  }
  await setMany(entries, store);
  return unsavedModels;
}

export function saveModel(model: Remote<ModelHandle>, modelFile: Uint8Array): Promise<void> {
  return set(getAttachmentKey(model), modelFile, store);
}

function decodeAttachment(type: AttachmentType, content: object): Attachment {
  if (type === "blob") return new Blob([content as ArrayBuffer]);
  if (type === "model") return createLazyHandle(core, "readModel", content as Uint8Array);
  return type === "bytes" ? (content as Uint8Array) : new LargeValue(content);
}

/** A model that was never stored is undefined in the result. Any other missing attachment is an error. */
export async function loadState(id: string): Promise<AppState | undefined> {
  const record = await get<WorkRecord>(WORK_KEY_PREFIX + id, store);
  if (!record) return loadFormat1State(id);
  const referencesByKey = Map.groupBy(record.attachments, ({ key }: AttachmentReference): string => key);
  const contents = await getMany<object | undefined>([...referencesByKey.keys()], store);
  const attachments: SplitValue<Attachment | undefined>["attachments"] = [];
  for (const [index, [key, references]] of [...referencesByKey].entries()) {
    const [content, { type }] = [contents[index], references[0]];
    if (!content && type !== "model") throw new Error("a part of it is no longer in this browser's storage");
    const attachment = content && decodeAttachment(type, content);
    if (attachment) attachmentKeys.set(getContent(attachment), key);
    for (const { path } of references) attachments.push({ path, attachment });
  }
  return joinAttachments({ data: record.data, attachments }) as AppState;
}

async function loadRecords(allKeys: string[]): Promise<WorkRecord[]> {
  const workKeys = allKeys.filter((key: string): boolean => key.startsWith(WORK_KEY_PREFIX));
  // Another tab may have evicted a record since the keys were read.
  const records = await getMany<WorkRecord | undefined>(workKeys, store);
  return records.filter((record: WorkRecord | undefined): record is WorkRecord => record !== undefined);
}

function sortSummaries(summaries: WorkSummary[]): WorkSummary[] {
  return summaries.toSorted((left: WorkSummary, right: WorkSummary): number => right.saved - left.saved);
}

function getSummary({ summary }: WorkRecord): WorkSummary {
  return summary;
}

/** Lists the works of all formats, most recently saved first. */
export async function listWorks(): Promise<WorkSummary[]> {
  const summaries = [
    ...(await listFormat1Works()),
    ...(await loadRecords(await keys(store))).map(getSummary),
  ];
  const summariesById = new Map(
    summaries.map((summary: WorkSummary): [string, WorkSummary] => [summary.id, summary]),
  );
  return sortSummaries([...summariesById.values()]);
}

/** Evicts the oldest works of each retention group, and deletes the attachments that no work refers to. */
export async function pruneWorks(): Promise<void> {
  // The keys are read before the records, so an attachment that another tab adds in between is not a candidate.
  const allKeys = await keys<string>(store);
  const records = await loadRecords(allKeys);
  const evictedIds = new Set(selectEvictedIds(sortSummaries(records.map(getSummary))));
  const unusedKeys = new Set(allKeys);
  for (const { summary, attachments } of records) {
    if (evictedIds.has(summary.id)) continue;
    unusedKeys.delete(WORK_KEY_PREFIX + summary.id);
    for (const { key } of attachments) unusedKeys.delete(key);
  }
  if (unusedKeys.size > 0) await delMany([...unusedKeys], store);
}

export async function clearDatabases(): Promise<void> {
  await Promise.all([clear(store), clearFormat1Databases()]);
}
