// The automaton in the Explore tab, and the annotations that other features add to its figure.

import { type Signal, signal } from "@preact/signals";
import * as v from "valibot";
import type { ArcTable, ModelHandle } from "#core";
import type { Remote } from "../engine";
import { defineField } from "./fields";

export interface ExploredAutomaton {
  /** A model whose display automaton is the one on screen. All state ids in this file refer to that automaton. */
  model: Remote<ModelHandle>;
  /** The names of the visible states by id, including the user's own names. */
  stateNames: ReadonlyMap<number, string>;
}

/** It is undefined until the Explore tab has drawn a figure. */
export const exploredAutomaton = signal<ExploredAutomaton | undefined>(undefined);

export const stateIdSchema = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 32 - 1));

/** An edge consists of all the arcs from `source` to `target`. */
export type GraphSelection =
  { type: "state"; state: number } | { type: "edge"; source: number; target: number };

export const graphSelectionSchema = v.variant("type", [
  v.object({ type: v.literal("state"), state: stateIdSchema }),
  v.object({ type: v.literal("edge"), source: stateIdSchema, target: stateIdSchema }),
]);

/** The selected state or edge. A value from a link may be out of range for the automaton. */
export const exploreSelection: Signal<GraphSelection | undefined> = defineField<GraphSelection | undefined>({
  key: "exploreSelection",
  scope: "model",
  schema: v.optional(graphSelectionSchema),
  initial: undefined,
  link: { description: "the view of the automaton" },
});

/** The states of the path to highlight, in order. Hidden edges of the path are drawn while it is set. */
export const highlightedPath = signal<readonly number[] | undefined>(undefined);

export interface EdgeColouring {
  /** Each `value` is from -1 to 1. An edge that is not listed, or whose value is 0, stays grey. */
  edges: { source: number; target: number; value: number }[];
  /** The key's texts for negative and positive values, such as "More frequent if age < 75". */
  negative_label: string;
  positive_label: string;
}

export const edgeColouring = signal<EdgeColouring | undefined>(undefined);

export interface ArcInterval {
  source: number;
  /** The name of the symbol. */
  symbol: string;
  target: number;
  low: number;
  high: number;
}

/** While it is set, the labels show probabilities, each followed by its interval. */
export const arcIntervals = signal<ArcInterval[] | undefined>(undefined);

/** The intervals for the table of the selected state or edge. It is undefined if the automaton has none. */
export const selectionIntervals = signal<ArcTable | undefined>(undefined);
