// The automaton that the user has chosen to explore, and the user's changes to its figure.

import type { Signal } from "@preact/signals";
import * as v from "valibot";
import type { Point, StateEdit } from "#core";
import { exploreSelection } from "../../state/explore";
import { defineField } from "../../state/fields";
import { MAX_FIGURE_STATES, updatePanelView } from "../../state/graphViews";

export const EXPLORE_PANEL = "explore";
export const MAX_NAME_LENGTH = 200;

/** A compact automaton of the sample, or the index of a mixture member. */
export type AutomatonChoice = "compact" | number;

/** If it is undefined, the model's compact series is shown if it has one, and otherwise its display automaton. */
export const automatonChoice: Signal<AutomatonChoice | undefined> = defineField<AutomatonChoice | undefined>({
  key: "exploreAutomaton",
  scope: "model",
  schema: v.optional(v.union([v.literal("compact"), v.pipe(v.number(), v.integer(), v.minValue(0))])),
  initial: undefined,
  link: { description: "the view of the automaton" },
});

export interface FigureEdits {
  states: StateEdit[];
  /** The viewport in which the states were pinned. The layout keeps it, so that it is the same on every screen. */
  viewport?: Point;
}

const createPointSchema = (min: number): v.GenericSchema<unknown, Point> => {
  const coordinate = v.pipe(v.number(), v.minValue(min), v.maxValue(20_000));
  return v.object({ x: coordinate, y: coordinate });
};
const NO_EDITS: FigureEdits = { states: [] };

/** The edits of each automaton, by the key from `useExploredAutomaton`. Trying another learner keeps them. */
export const figureEdits: Signal<Record<string, FigureEdits>> = defineField<Record<string, FigureEdits>>({
  key: "figureEdits",
  scope: "sample",
  schema: v.record(
    v.pipe(v.string(), v.maxLength(40)),
    v.object({
      states: v.pipe(
        v.array(
          v.object({
            default_name: v.pipe(v.string(), v.maxLength(5 * MAX_NAME_LENGTH)),
            name: v.optional(v.pipe(v.string(), v.maxLength(MAX_NAME_LENGTH))),
            position: v.optional(createPointSchema(-20_000)),
          }),
        ),
        v.maxLength(10 * MAX_FIGURE_STATES),
      ),
      viewport: v.optional(createPointSchema(100)),
    }),
  ),
  initial: {},
  link: { description: "the names and positions of the states" },
});

export function getFigureEdits(automatonKey: string | undefined): FigureEdits {
  return figureEdits.value[automatonKey ?? ""] ?? NO_EDITS;
}

/** Returns `edits` with `change` applied to its state. `viewport` is that of the figure on screen. */
export function applyStateEdit(
  edits: FigureEdits,
  change: StateEdit,
  viewport: Point | undefined,
): FigureEdits {
  const isChanged = (edit: StateEdit): boolean => edit.default_name === change.default_name;
  const edit = { ...edits.states.find(isChanged), ...change };
  const otherEdits = edits.states.filter((other: StateEdit): boolean => !isChanged(other));
  const states = edit.name || edit.position ? [...otherEdits, edit] : otherEdits;
  const hasPins = states.some(({ position }: StateEdit): boolean => position !== undefined);
  return hasPins ? { states, viewport: edits.viewport ?? viewport } : { states };
}

export function setFigureEdits(automatonKey: string, edits: FigureEdits): void {
  figureEdits.value = { ...figureEdits.peek(), [automatonKey]: edits };
}

export function setStateCount(maxStates: number): void {
  exploreSelection.value = undefined;
  updatePanelView(EXPLORE_PANEL, { maxStates });
}

export function chooseAutomaton(choice: AutomatonChoice | undefined): void {
  automatonChoice.value = choice;
  exploreSelection.value = undefined;
  updatePanelView(EXPLORE_PANEL, { maxStates: undefined, coverage: undefined });
}
