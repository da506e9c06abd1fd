// Chooses the state count, direction and row wrapping that show the most states at a readable scale.

import type { GraphViewOptions } from "#core";
import type { ElementSize } from "../../lib/useElementSize";
import { type Box, boxesOverlap } from "./geometry";
import { type LabelMode, LINE_HEIGHT } from "./labels";
import { layOutGraph } from "./layout";
import type { Direction, GraphLayout, PositionedEdge, PositionedState } from "./layoutTypes";
import { type GraphSource, queryGraph } from "./query";
import { wrapIntoRows } from "./rowWrapping";

/** At this scale, the font size of an edge label is 11 pixels. */
export const MIN_READABLE_SCALE = 0.8;
export const MAX_SCALE = 1.75;
/** The space around a layout for state halos and badges. */
export const MARGIN = 18;
/** The typical area of one state and its edges in a sparse automaton, in square pixels. */
const AREA_PER_STATE = 15_000;
const MAX_FITTED_STATES = 30;
/** The search's upper bound and first guess are at least this many states, however small the viewport is. */
const MIN_INITIAL_STATES = 9;
const MAX_SHALLOW_TREE_LEVELS = 6;
/** A shallow tree may be drawn top to bottom only after it has been reduced to this many states. */
const MAX_ROTATABLE_TREE_STATES = 3;
const MAX_ATTEMPTS = 5;
const MAX_ROWS = 6;
/** A single row is the most readable, so an additional row must increase the scale by this factor. */
const MIN_WRAP_GAIN = 1.15;
/**
 * The direction changes only if the scale increases by this factor, so that it stays stable during a replay.
 */
const MIN_ROTATION_GAIN = 1.2;

/** Returns the scale at which `layout` fills `viewport`, relative to the page's font scale. */
export function getFitScale(layout: GraphLayout, viewport: ElementSize): number {
  const scale = Math.min(
    viewport.width / (layout.width + 2 * MARGIN),
    viewport.height / (layout.height + 2 * MARGIN),
  );
  return Math.min(scale / viewport.fontScale, MAX_SCALE);
}

function hasOverlaps({ states, edges }: GraphLayout): boolean {
  const labels = edges
    .filter(({ lines }: PositionedEdge): boolean => lines.length > 0)
    .map(
      ({ label, labelWidth, lines }: PositionedEdge): Box => ({
        ...label,
        halfSize: { x: labelWidth / 2 - 3, y: (lines.length * LINE_HEIGHT) / 2 - 1 },
      }),
    );
  const circles = states.map(
    ({ x, y, radius }: PositionedState): Box => ({ x, y, halfSize: { x: 0.85 * radius, y: 0.85 * radius } }),
  );
  return labels.some((label: Box, index: number): boolean =>
    [...labels.slice(index + 1), ...circles].some((other: Box): boolean => boxesOverlap(label, other)),
  );
}

/** Returns the fit scale, capped below `MIN_READABLE_SCALE` if a label overlaps another label or a state. */
function getLegibleScale(layout: GraphLayout, viewport: ElementSize): number {
  return Math.min(getFitScale(layout, viewport), hasOverlaps(layout) ? 0.95 * MIN_READABLE_SCALE : MAX_SCALE);
}

export interface LayoutRequest {
  source: GraphSource;
  viewOptions: Omit<GraphViewOptions, "max_states">;
  labelMode: LabelMode;
  viewport: ElementSize;
  /** The state limit, if the user has fixed it. Otherwise it is chosen to fit `viewport`. */
  maxStates?: number;
}

export interface FittedLayout {
  layout: GraphLayout;
  /** The state limit with which the layout was computed. */
  maxStates: number;
}

/**
 * Returns whether the layout is a prefix tree of a merge replay with few levels. Its shape matters, so it is
 * truncated rather than wrapped or rotated.
 */
function isShallowTree({ states, direction }: GraphLayout): boolean {
  const levels = new Set(
    states.map(({ x, y }: PositionedState): number => Math.round(direction === "LR" ? x : y)),
  );
  return (
    levels.size <= MAX_SHALLOW_TREE_LEVELS &&
    states.some(({ state }: PositionedState): boolean => state.role !== "plain")
  );
}

function chooseRowWrapping(unwrappedLayout: GraphLayout, viewport: ElementSize): GraphLayout {
  if (isShallowTree(unwrappedLayout)) return unwrappedLayout;
  let bestLayout = unwrappedLayout;
  for (
    let rowCount = 2;
    rowCount <= Math.min(MAX_ROWS, unwrappedLayout.states.length - 1) &&
    getFitScale(bestLayout, viewport) < MIN_READABLE_SCALE;
    rowCount++
  ) {
    const wrappedLayout = wrapIntoRows(unwrappedLayout, rowCount);
    if (
      wrappedLayout &&
      getFitScale(wrappedLayout, viewport) > getFitScale(bestLayout, viewport) * MIN_WRAP_GAIN
    )
      bestLayout = wrappedLayout;
  }
  return bestLayout;
}

async function layOutStates(
  { source, viewOptions, labelMode, viewport }: LayoutRequest,
  maxStates: number,
  direction: Direction,
): Promise<FittedLayout> {
  const graphView = await queryGraph(source, "view", { ...viewOptions, max_states: maxStates });
  const effectiveLabelMode = graphView.has_counts ? labelMode : "probabilities";
  const unrotatedLayout = chooseRowWrapping(
    await layOutGraph(graphView, effectiveLabelMode, direction),
    viewport,
  );
  const staysHorizontal =
    direction === "LR" && maxStates > MAX_ROTATABLE_TREE_STATES && isShallowTree(unrotatedLayout);
  if (staysHorizontal || getLegibleScale(unrotatedLayout, viewport) >= 1)
    return { layout: unrotatedLayout, maxStates };
  const rotatedLayout = chooseRowWrapping(
    await layOutGraph(graphView, effectiveLabelMode, direction === "LR" ? "TB" : "LR"),
    viewport,
  );
  const [scale, rotatedScale] = [
    getLegibleScale(unrotatedLayout, viewport),
    getLegibleScale(rotatedLayout, viewport),
  ];
  const shouldRotate =
    rotatedScale > scale * MIN_ROTATION_GAIN ||
    (scale < MIN_READABLE_SCALE && rotatedScale >= MIN_READABLE_SCALE);
  return { layout: shouldRotate ? rotatedLayout : unrotatedLayout, maxStates };
}

/** Searches for the largest readable state count, starting from the count and direction of `previous`. */
export async function fitToViewport(
  request: LayoutRequest,
  previous: FittedLayout | undefined,
): Promise<FittedLayout> {
  const { viewport } = request;
  const direction = previous?.layout.direction ?? (viewport.width >= viewport.height ? "LR" : "TB");
  if (request.maxStates !== undefined) return layOutStates(request, request.maxStates, direction);
  const area = (viewport.width * viewport.height) / viewport.fontScale ** 2;
  let [maxFittingCount, minFailingCount] = [
    0,
    Math.max(MIN_INITIAL_STATES, Math.min(MAX_FITTED_STATES, Math.floor(area / AREA_PER_STATE))) + 1,
  ];
  let maxStates = Math.min(
    previous?.maxStates ?? Math.max(MIN_INITIAL_STATES, Math.floor(minFailingCount * 0.6)),
    minFailingCount - 1,
  );
  let bestLayout: FittedLayout | undefined;
  for (let attemptCount = 1; ; attemptCount++) {
    const candidate = await layOutStates(request, maxStates, direction);
    const { graphView } = candidate.layout;
    // A higher limit would only add edges, which makes a small, dense automaton unreadable.
    const maxUsefulStates = Math.max(MIN_INITIAL_STATES, graphView.total_state_count);
    if (maxStates > maxUsefulStates) {
      [maxStates, minFailingCount] = [maxUsefulStates, maxUsefulStates + 1];
      continue;
    }
    const scaleRatio = getLegibleScale(candidate.layout, viewport) / MIN_READABLE_SCALE;
    if (scaleRatio >= 1) [bestLayout, maxFittingCount] = [candidate, maxStates];
    else minFailingCount = maxStates;
    const hasConverged =
      scaleRatio >= 1 &&
      (graphView.states.length === graphView.total_state_count || (attemptCount === 1 && scaleRatio < 1.15));
    const lowerBound = Math.max(maxFittingCount + 1, 2);
    if (hasConverged || lowerBound >= minFailingCount || (bestLayout && attemptCount >= MAX_ATTEMPTS))
      return bestLayout ?? candidate;
    maxStates = Math.max(
      lowerBound,
      Math.min(minFailingCount - 1, Math.round(maxStates * Math.min(2, scaleRatio) ** 1.2)),
    );
  }
}
