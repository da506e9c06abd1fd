// Fields that hold a second sample.

import { type Signal, signal } from "@preact/signals";
import * as v from "valibot";
import type { ReadOptions } from "#core";
import { offloadToWorker, releaseHandle } from "../engine";
import { getSourceBlob } from "./actions";
import { defineField } from "./fields";
import { model, type Source, sample, source } from "./store";
import { tab } from "./view";

/** Replaces the name of a shared file, which may be private. */
export const SHARED_SAMPLE_NAME = "A shared sample";

/** The core validates `options` when it parses the content. */
export const sourceSchema: v.GenericSchema<unknown, Source> = v.object({
  name: v.string(),
  content: v.union([v.string(), v.blob()]),
  options: v.record(v.string(), v.unknown()),
  example: v.optional(v.string()),
});

/** While a view that takes a second sample is on screen, this receives the samples that are pasted or dropped. */
export const secondSampleTarget = signal<((secondSource: Source) => void) | undefined>(undefined);

/** The text in each second sample's editor, by the editor's title. */
export const secondSampleDrafts = defineField<Record<string, string>>({
  key: "secondSampleDrafts",
  scope: "work",
  schema: v.record(v.string(), v.string()),
  initial: {},
});

interface SecondSampleDefinition {
  key: string;
  /** A noun phrase for Share's list of contents, such as "the strings to score". */
  description: string;
  /** Whether the view that uses the sample is on screen. If not, a link omits the sample. */
  isDisplayed: () => boolean;
}

function isMainSource(other: Source): boolean {
  const { content, options } = source.peek();
  return other.content === content && JSON.stringify(other.options) === JSON.stringify(options);
}

/** Returns the strings of `secondSource` in row order, without its name, case ids and other columns. */
async function removeColumns(secondSource: Source): Promise<Source | undefined> {
  // Scoring splits the strings into symbols as the model does, and comparing splits them as the first sample does.
  const alphabetSource = (tab.peek() === "compare" ? undefined : model.peek()) ?? sample.peek()?.handle;
  if (!alphabetSource) return undefined;
  // A file that cannot be parsed has no strings to share.
  const handle = await offloadToWorker(alphabetSource)
    .readSecondSample(getSourceBlob(secondSource), secondSource.options as ReadOptions)
    .catch((): undefined => undefined);
  if (!handle) return undefined;
  try {
    const { text, options } = await handle.formatRows();
    return { name: SHARED_SAMPLE_NAME, content: text, options };
  } finally {
    releaseHandle(handle);
  }
}

function encodeSource(
  secondSource: Source | undefined,
  includesColumns: boolean,
): Source | undefined | Promise<Source | undefined> {
  if (!secondSource) return undefined;
  // A link refers to its main source instead of repeating it, if it carries that source unchanged.
  if (isMainSource(secondSource) && (includesColumns || source.peek().example)) return source.peek();
  return includesColumns ? secondSource : removeColumns(secondSource);
}

/** Declares a field for a second sample. A link carries only its strings, unless the user includes the columns. */
export function defineSecondSample({ key, ...link }: SecondSampleDefinition): Signal<Source | undefined> {
  return defineField<Source | undefined>({
    key,
    scope: "work",
    schema: sourceSchema,
    initial: undefined,
    resultLabel: "second sample",
    link: { ...link, mayContainColumns: true, encode: encodeSource },
  });
}
