// The projection of `AppState` that links and run files carry beside the strings and the recipe.
//
// It is stored in the record's view map, under keys that start with `$`, so the format of the record is unchanged.

import * as v from "valibot";
import { core, createLazyHandle } from "../engine";
import { type Attachment, joinAttachments, LargeValue, modelSchema, splitAttachments } from "./attachments";
import { type Field, type FieldValues, fields, type LinkPolicy } from "./fields";
import { sourceSchema } from "./secondSample";
import type { ImportedModel, Source } from "./store";
import type { View } from "./view";

const STATE_KEY = "$state";
/** The command line also reads this key, to select the strings on which it repeats the run. */
const RUN_KIND_KEY = "$run";

const RUN_KINDS = ["whole-sample", "comparison-split", "none"] as const;
export type RunKind = (typeof RUN_KINDS)[number];

export interface LinkState {
  view: View;
  runKind: RunKind;
  fields: FieldValues;
  /** The sample as it was opened, with its case ids and other columns. */
  source?: Source;
  importedModel?: ImportedModel;
}

/** A field that a link can carry, with its value at the time of sharing. */
export interface SharedField {
  key: string;
  value: unknown;
  link: LinkPolicy<unknown>;
}

const attachmentSchema = v.object({
  path: v.array(v.string()),
  type: v.picklist(["text", "base64", "model"]),
});
type AttachmentType = v.InferOutput<typeof attachmentSchema>["type"];

const encodedStateSchema = v.object({
  data: v.unknown(),
  /** The content of the attachment with index `i` is the value of the key `$i`. */
  attachments: v.optional(v.array(attachmentSchema), []),
});

const stateSchema = v.object({
  fields: v.optional(v.record(v.string(), v.unknown()), {}),
  /** The keys of the fields whose value is the main sample's source. */
  mainSourceKeys: v.optional(v.array(v.string()), []),
  source: v.optional(sourceSchema),
  importedModel: v.optional(v.object({ name: v.string(), handle: modelSchema })),
});

/** Lists the fields that affect the current screen and differ from their initial values. */
export function listSharedFields(): SharedField[] {
  return fields.peek().flatMap(({ key, signal, initial, link }: Field): SharedField[] => {
    const value = signal.peek();
    return link && value !== initial && (link.isDisplayed?.() ?? true) ? [{ key, value, link }] : [];
  });
}

/** JSON has no infinite numbers, which distances and scores can be. */
function replaceNonFinite(_key: string, value: unknown): unknown {
  return typeof value === "number" && !Number.isFinite(value) ? { $number: String(value) } : value;
}

function reviveNonFinite(_key: string, value: unknown): unknown {
  return value instanceof Object && "$number" in value ? Number(value.$number) : value;
}

async function encodeAttachment(attachment: Attachment): Promise<{ type: AttachmentType; content: string }> {
  if (attachment instanceof LargeValue || attachment instanceof Uint8Array) {
    throw new TypeError("a shared field may contain only plain data, blobs and models");
  }
  if (!(attachment instanceof Blob)) {
    return { type: "model", content: new TextDecoder().decode(await attachment.file()) };
  }
  const bytes = new Uint8Array(await attachment.arrayBuffer());
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  // Text compresses much better than its base64 encoding.
  if (!text.includes("\uFFFD")) return { type: "text", content: text };
  return {
    type: "base64",
    content: btoa(Array.from(bytes, (byte: number): string => String.fromCharCode(byte)).join("")),
  };
}

function decodeAttachment(type: AttachmentType, content: string): Attachment {
  if (type === "model") return createLazyHandle(core, "readModel", new TextEncoder().encode(content));
  if (type === "text") return new Blob([content]);
  return new Blob([Uint8Array.from(atob(content), (character: string): number => character.charCodeAt(0))]);
}

/** Returns the view map for the record. A field whose value is `mainSource` refers to the record's own sample. */
export async function encodeLinkState(state: LinkState, mainSource: Source): Promise<View> {
  const { view, runKind, source, importedModel } = state;
  const entries = Object.entries(state.fields).filter(
    ([, value]: [string, unknown]): boolean => value !== undefined,
  );
  const { main = [], other = [] } = Object.groupBy(entries, ([, value]: [string, unknown]): string =>
    value === mainSource ? "main" : "other",
  );
  const result: Record<string, string> = { ...view };
  if (runKind !== "whole-sample") result[RUN_KIND_KEY] = runKind;
  if (entries.length === 0 && !source && !importedModel) return result;
  const { data, attachments } = splitAttachments({
    fields: Object.fromEntries(other),
    mainSourceKeys: main.length > 0 ? main.map(([key]: [string, unknown]): string => key) : undefined,
    source,
    importedModel,
  });
  const headers: v.InferOutput<typeof attachmentSchema>[] = [];
  for (const { path, attachment } of attachments) {
    const { type, content } = await encodeAttachment(attachment);
    result[`$${headers.length}`] = content;
    headers.push({ path: [...path], type });
  }
  result[STATE_KEY] = JSON.stringify(
    { data, attachments: headers.length > 0 ? headers : undefined },
    replaceNonFinite,
  );
  return result;
}

function parseState(sharedView: View): v.InferOutput<typeof stateSchema> {
  const { data, attachments } = v.parse(
    encodedStateSchema,
    JSON.parse(sharedView[STATE_KEY] ?? '{"data":{}}', reviveNonFinite),
  );
  const decodedAttachments = attachments.map(
    (
      { path, type }: v.InferOutput<typeof attachmentSchema>,
      index: number,
    ): { path: string[]; attachment: Attachment } => ({
      path,
      attachment: decodeAttachment(type, sharedView[`$${index}`] ?? ""),
    }),
  );
  return v.parse(stateSchema, joinAttachments({ data, attachments: decodedAttachments }));
}

/** Decodes the view map of a record whose strings are `recordSource`. Each field's schema validates its value later. */
export function decodeLinkState(sharedView: View, recordSource: Source): LinkState & { source: Source } {
  let state: v.InferOutput<typeof stateSchema>;
  try {
    state = parseState(sharedView);
  } catch (cause) {
    throw new Error(`the view key ${STATE_KEY} of the shared run is malformed`, { cause });
  }
  const source = state.source ? { ...state.source, example: undefined } : recordSource;
  const isShareable = ([key]: [string, unknown]): boolean =>
    !fields.peek().some((field: Field): boolean => field.key === key && !field.link);
  const entries = [
    ...Object.entries(state.fields),
    ...state.mainSourceKeys.map((key: string): [string, unknown] => [key, source]),
  ];
  return {
    view: Object.fromEntries(
      Object.entries(sharedView).filter(([key]: [string, string]): boolean => !key.startsWith("$")),
    ),
    runKind: RUN_KINDS.find((kind: RunKind): boolean => kind === sharedView[RUN_KIND_KEY]) ?? "whole-sample",
    fields: Object.fromEntries(entries.filter(isShareable)),
    source,
    importedModel: state.importedModel,
  };
}
