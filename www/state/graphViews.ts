// How each picture of an automaton is viewed. The pictures are identified by the names of their panels.

import { type Signal, signal } from "@preact/signals";
import * as v from "valibot";
import type { FigureOptions, LabelMode, ModelHandle } from "#core";
import type { Remote } from "../engine";
import { type GraphSelection, graphSelectionSchema, stateIdSchema } from "./explore";
import { defineField } from "./fields";

export const DISPLAY_MODES = ["graph", "matrix", "table"] as const;
export type DisplayMode = (typeof DISPLAY_MODES)[number];

/** The most states that a figure can show. */
export const MAX_FIGURE_STATES = 100;
export const MAX_REVEALED_STATES = 120;

export interface PanelView {
  displayMode?: DisplayMode;
  /** The state limit, if the user has chosen one. */
  maxStates?: number;
  /** The fraction of transitions to draw, if the user has chosen one. */
  coverage?: number;
  selection?: GraphSelection;
  /** The states of a merge replay that the user has expanded, or has found by search. */
  expandedStates?: number[];
  searchedStates?: number[];
}

const link = { description: "the view of the automaton" };
const stateListSchema = v.optional(v.pipe(v.array(stateIdSchema), v.maxLength(MAX_REVEALED_STATES)));

const panelViews = defineField<Record<string, PanelView>>({
  key: "graphViews",
  scope: "model",
  schema: v.record(
    v.pipe(v.string(), v.maxLength(40)),
    v.object({
      maxStates: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(1000))),
      coverage: v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(1))),
      selection: v.optional(graphSelectionSchema),
      expandedStates: stateListSchema,
      searchedStates: stateListSchema,
    }),
  ),
  initial: {},
  link,
});

/** The display modes do not refer to states, so they outlast a change of the model. */
const displayModes = defineField<Record<string, DisplayMode | undefined>>({
  key: "graphModes",
  scope: "work",
  schema: v.record(v.pipe(v.string(), v.maxLength(40)), v.optional(v.picklist(DISPLAY_MODES))),
  initial: {},
  link,
});

export function getPanelView(panel: string): PanelView {
  return { ...panelViews.value[panel], displayMode: displayModes.value[panel] };
}

/** Applies `change` to the view of `panel`. An undefined value restores a default. */
export function updatePanelView(panel: string, change: PanelView): void {
  const { displayMode, ...otherChanges } = change;
  if ("displayMode" in change && displayMode !== displayModes.peek()[panel]) {
    const { [panel]: _, ...otherModes } = displayModes.peek();
    displayModes.value = displayMode ? { ...otherModes, [panel]: displayMode } : otherModes;
  }
  const currentView = panelViews.peek()[panel] ?? {};
  const entries = Object.entries({ ...currentView, ...otherChanges });
  const nextView = Object.fromEntries(
    entries.filter(([, value]: [string, unknown]): boolean => value !== undefined),
  );
  if (JSON.stringify(nextView) !== JSON.stringify(currentView))
    panelViews.value = { ...panelViews.peek(), [panel]: nextView };
}

/** The user's label mode, which applies to every picture on the page. */
export const selectedLabelMode: Signal<LabelMode | undefined> = defineField<LabelMode | undefined>({
  key: "graphLabels",
  scope: "work",
  schema: v.optional(v.picklist(["counts", "probabilities"])),
  initial: undefined,
  link,
});

export const isKeyExported: Signal<boolean> = defineField<boolean>({
  key: "figureKey",
  scope: "work",
  schema: v.boolean(),
  initial: false,
  link,
});

/** What is needed to draw a figure again. */
export interface FigureRequest {
  model: Remote<ModelHandle>;
  options: FigureOptions;
}

/** The figure of the current model that is on screen, which the Export menu saves. */
export const mainFigure = signal<FigureRequest | undefined>(undefined);
