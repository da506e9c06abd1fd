// The parts of the page's state that belong to the answers.

import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import * as v from "valibot";
import { defineField, defineSecondSample, type Source, tab, view } from "../../state";

export const PANELS = ["findings", "groups", "checks"] as const;
export type Panel = (typeof PANELS)[number];

/** The contents of the side panel while nothing is selected. */
export const panel: ReadonlySignal<Panel> = computed(
  (): Panel => PANELS.find((name: Panel): boolean => name === view.value.answers) ?? "findings",
);

/** The row number of the case whose path is drawn. A link without columns does not preserve the order of the rows. */
export const selectedCaseRow: Signal<number | undefined> = defineField<number | undefined>({
  key: "selectedCase",
  scope: "sample",
  schema: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(2 ** 31))),
  initial: undefined,
  link: {
    description: "the selected case",
    isDisplayed: (): boolean => tab.value === "explore",
    needsColumns: (): boolean => true,
  },
});

const textSchema = v.pipe(v.string(), v.maxLength(1000));

/** The text that the ids in the list of cases must contain. */
export const caseSearch: Signal<string> = defineField<string>({
  key: "caseSearch",
  scope: "sample",
  schema: textSchema,
  initial: "",
  link: {
    description: "the search for a case",
    isDisplayed: (): boolean => tab.value === "explore",
    needsColumns: (): boolean => true,
  },
});

export interface GroupChoice {
  column: string;
  /** Whether `value` is a threshold. Otherwise it is the value of the first group. */
  isNumeric: boolean;
  value: string;
  /** The value of the second group. If it is omitted, that group has all other values. */
  otherValue?: string;
}

export const groupChoice: Signal<GroupChoice | undefined> = defineField<GroupChoice | undefined>({
  key: "groups",
  scope: "work",
  schema: v.optional(
    v.object({
      column: textSchema,
      isNumeric: v.boolean(),
      value: textSchema,
      otherValue: v.optional(textSchema),
    }),
  ),
  initial: undefined,
  link: {
    description: "the groups to compare",
    isDisplayed: (): boolean => tab.value === "explore" && panel.value === "groups",
    needsColumns: (): boolean => true,
  },
});

export const batchSource: Signal<Source | undefined> = defineSecondSample({
  key: "batchSample",
  description: "the prefixes to continue",
  isDisplayed: (): boolean => tab.value === "use" && view.value.use === "batch",
});

/** The path of the item that has the pointer or the focus. It takes precedence over the selected case. */
export const previewedPath = signal<readonly number[] | undefined>(undefined);
