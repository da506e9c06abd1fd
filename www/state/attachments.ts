// Separates the plain data of a state from its attachments: the values that are large, or that are not plain data.

import * as v from "valibot";
import type { ModelHandle } from "#core";
import { isRemoteHandle, type Remote } from "../engine";

/** Marks immutable plain data that is stored once, rather than on every save. A link cannot carry it. */
export class LargeValue<T extends object = object> {
  constructor(readonly value: T) {}
}

/** The only handles in a state are models. */
export type Attachment = Blob | Uint8Array | LargeValue | Remote<ModelHandle>;

export const modelSchema = v.custom<Remote<ModelHandle>>(isRemoteHandle);

/** The keys that lead from the root of a state to one of its values. */
export type ValuePath = readonly string[];

export interface SplitValue<T> {
  /** A copy of the value, in which each attachment is replaced by null. */
  data: unknown;
  attachments: { path: ValuePath; attachment: T }[];
}

function isAttachment(value: object): value is Attachment {
  return (
    isRemoteHandle(value) ||
    value instanceof Blob ||
    value instanceof Uint8Array ||
    value instanceof LargeValue
  );
}

export function splitAttachments(root: unknown): SplitValue<Attachment> {
  const attachments: SplitValue<Attachment>["attachments"] = [];
  const copyValue = (value: unknown, path: ValuePath): unknown => {
    if (typeof value !== "object" || value === null) return value;
    if (isAttachment(value)) {
      attachments.push({ path, attachment: value });
      return null;
    }
    if (Array.isArray(value)) {
      return value.map((item: unknown, index: number): unknown => copyValue(item, [...path, String(index)]));
    }
    const copyEntry = ([key, item]: [string, unknown]): unknown[] => [key, copyValue(item, [...path, key])];
    return Object.fromEntries(Object.entries(value).map(copyEntry));
  };
  return { data: copyValue(root, []), attachments };
}

/** Inserts the attachments into `data`, and returns it. A path may come from a link, so it must use own properties. */
export function joinAttachments({ data, attachments }: SplitValue<Attachment | undefined>): unknown {
  for (const { path, attachment } of attachments) {
    let parent = data as Record<string, unknown>;
    for (const [index, key] of path.entries()) {
      if (typeof parent !== "object" || parent === null || !Object.hasOwn(parent, key)) break;
      if (index < path.length - 1) parent = parent[key] as Record<string, unknown>;
      else if (parent[key] === null) parent[key] = attachment;
    }
  }
  return data;
}
