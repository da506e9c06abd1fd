// The state of the scores view, which is saved with the work and is carried in links while the view is displayed.

import * as v from "valibot";
import type { ScoreOptions, ScoreTableQuery } from "#core";
import { defineField, defineSecondSample, tab, view } from "../../state";

const MAX_TEXT_LENGTH = 1000;
const MAX_SOLUTION_LENGTH = 10_000_000;

const isDisplayed = (): boolean => tab.value === "use" && view.value.use === "score";
const linkPolicy = { description: "the settings of the scores view", isDisplayed };
const rateSchema = v.pipe(v.number(), v.gtValue(0), v.ltValue(1));
const textSchema = v.pipe(v.string(), v.maxLength(MAX_TEXT_LENGTH));

export const scoredSource = defineSecondSample({
  key: "scoredSample",
  description: "the strings to score",
  isDisplayed,
});

/** The options that the user selected. They also apply to samples that are scored later. */
export const selectedOptions = defineField<ScoreOptions | undefined>({
  key: "scoreOptions",
  scope: "work",
  schema: v.object({ false_alarms: rateSchema, prefixes: v.boolean() }),
  initial: undefined,
  link: linkPolicy,
});

/** The fraction of anomalous strings for which precision is reported. By default, it is that of the sample. */
export const baseRate = defineField<number | undefined>({
  key: "scoreBaseRate",
  scope: "work",
  schema: rateSchema,
  initial: undefined,
  link: linkPolicy,
});

/** The key of the selected label rule, or "" for no labels. By default, the detected rule applies. */
export const labelRuleKey = defineField<string | undefined>({
  key: "scoreLabelRule",
  scope: "work",
  schema: textSchema,
  initial: undefined,
  link: { ...linkPolicy, needsColumns: (key: string | undefined): boolean => key !== "" },
});

export const tableQuery = defineField<ScoreTableQuery>({
  key: "scoreQuery",
  scope: "work",
  schema: v.object({
    key: v.picklist(["row", "length", "probability", "bits", "anomaly"]),
    descending: v.boolean(),
    flagged_only: v.boolean(),
    search: textSchema,
  }),
  initial: { key: "anomaly", descending: true, flagged_only: false, search: "" },
  link: {
    ...linkPolicy,
    // The search text may be a case id.
    encode: (query: ScoreTableQuery, includesColumns: boolean): ScoreTableQuery =>
      includesColumns ? query : { ...query, search: "" },
  },
});

/** The index in the sample of the row whose details are shown. By default, it is the first row of the table. */
export const pinnedRowIndex = defineField<number | undefined>({
  key: "scoreRow",
  scope: "work",
  schema: v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 31)),
  initial: undefined,
  link: linkPolicy,
});

export interface SolutionFile {
  name: string;
  text: string;
}

export const pautomacSolution = defineField<SolutionFile | undefined>({
  key: "scoreSolution",
  scope: "work",
  schema: v.object({ name: textSchema, text: v.pipe(v.string(), v.maxLength(MAX_SOLUTION_LENGTH)) }),
  initial: undefined,
  link: { description: "the PAutomaC solution", isDisplayed },
});

/** Clears the state that refers to the rows or columns of the scored sample. Call it when there is no sample. */
export function resetSampleState(): void {
  tableQuery.value = { ...tableQuery.value, search: "" };
  pinnedRowIndex.value = undefined;
  labelRuleKey.value = undefined;
  pautomacSolution.value = undefined;
}
