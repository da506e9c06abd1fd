// The states and edges that a feature can highlight in a graph.

import type { GraphViewOptions } from "#core";

export type Pair = readonly [number, number];

export interface Highlights {
  /** Pairs of a state and an intensity from 0 to 1, such as the probability of being in that state. */
  intensities?: readonly Pair[];
  /** The red state and the blue state that are being tested. */
  pair?: Pair;
  /** The destination state and the state that is being folded into it. */
  folding?: Pair;
  /** The source and the new target of a redirected edge. */
  redirected?: Pair;
  /** States in the order in which they are visited. */
  path?: readonly number[];
}

const MAX_PINNED_STATES = 3;
const MIN_PINNED_INTENSITY = 0.05;
const MAX_PINNED_EDGES = 10;

export function getHighlightedEdges({ path = [], redirected }: Highlights): Pair[] {
  const steps = path.slice(1).map((target: number, index: number): Pair => [path[index] as number, target]);
  const distinctSteps = new Map(steps.map((step: Pair): [string, Pair] => [step.join(), step]));
  return redirected ? [...distinctSteps.values(), redirected] : [...distinctSteps.values()];
}

/** Returns the states and edges that the view must include for `highlights` to be visible. */
export function getPinnedElements(
  highlights: Highlights,
): Pick<GraphViewOptions, "pinned_states" | "pinned_edges"> {
  const topStates = (highlights.intensities ?? [])
    .filter(([, intensity]: Pair): boolean => intensity >= MIN_PINNED_INTENSITY)
    .sort((left: Pair, right: Pair): number => right[1] - left[1])
    .slice(0, MAX_PINNED_STATES);
  const edges = getHighlightedEdges(highlights).slice(-MAX_PINNED_EDGES);
  return {
    pinned_states: [
      ...(highlights.pair ?? []),
      ...(highlights.folding ?? []),
      ...topStates.map(([state]: Pair): number => state),
    ],
    pinned_edges: edges.map(([source, target]: Pair): [number, number] => [source, target]),
  };
}
