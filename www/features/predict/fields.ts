// The options of the Predict view that are a part of `AppState`.

import type { Signal } from "@preact/signals";
import * as v from "valibot";
import { MAX_SEED } from "../../components/SeedInput";
import { defineField, tab } from "../../state";

export const COMPLETION_COUNTS = [10, 30, 100];
export const GENERATED_COUNTS = [10, 100, 1000, 10_000];

function defineOption<T>(key: string, schema: v.GenericSchema<unknown, T>, initial: T): Signal<T> {
  const link = {
    description: "the options for predicting and generating",
    isDisplayed: (): boolean => tab.value === "use",
  };
  return defineField({ key, scope: "work", schema, initial, link });
}

export const completionCount = defineOption<number>("completionCount", v.picklist(COMPLETION_COUNTS), 10);
export const generatedCount = defineOption<number>("generatedCount", v.picklist(GENERATED_COUNTS), 10);
export const generationSeed = defineOption<number>(
  "generationSeed",
  v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(MAX_SEED)),
  1,
);
/** Whether the prefix is decoded as a complete string. */
export const isPrefixComplete = defineOption<boolean>("isPrefixComplete", v.boolean(), false);
