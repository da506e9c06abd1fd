// Measures the states and edges of a graph view, and passes them to a layout algorithm.

import type { GraphView, VisibleEdge, VisibleState } from "#core";
import { formatProbability } from "../../lib/format";
import { LabelFormatter, type LabelLine, type LabelMode } from "./labels";
import type { Direction, GraphLayout, LayoutInput, MeasuredEdge, MeasuredState } from "./layoutTypes";
import { layOutTwoStates } from "./twoStateLayout";

/** An initial state below this probability gets no arrow, unless it is the most probable one. */
const MIN_INITIAL_PROBABILITY = 0.04;

/**
 * Sorts states by descending initial probability, and then in shortlex order of their labels. Graphviz's
 * layout depends on the input order, so this gives a learned model the same layout as an isomorphic target.
 */
function sortGraphView(graphView: GraphView): GraphView {
  const compareStates = (left: VisibleState, right: VisibleState): number =>
    right.initial - left.initial ||
    left.label.length - right.label.length ||
    (left.label < right.label ? -1 : 1);
  const states = [...graphView.states].sort(compareStates);
  const getStateIndex = (id: number): number =>
    states.findIndex((state: VisibleState): boolean => state.id === id);
  const compareEdges = (left: VisibleEdge, right: VisibleEdge): number =>
    getStateIndex(left.source) - getStateIndex(right.source) ||
    getStateIndex(left.target) - getStateIndex(right.target);
  return { ...graphView, states, edges: [...graphView.edges].sort(compareEdges) };
}

function measureGraphView(graphView: GraphView, labelMode: LabelMode, direction: Direction): LayoutInput {
  const formatter = new LabelFormatter(graphView, labelMode);
  const maxWeight = Math.max(
    ...graphView.edges.map((edge: VisibleEdge): number => edge.weight),
    Number.MIN_VALUE,
  );
  const minInitial = Math.min(graphView.states[0].initial, MIN_INITIAL_PROBABILITY);
  const measureLabel = (lines: LabelLine[]): Pick<MeasuredEdge, "lines" | "labelWidth"> => ({
    lines,
    labelWidth: formatter.measureLabelWidth(lines),
  });
  const measureStartArrow = ({ id, initial }: VisibleState): MeasuredEdge => {
    const lines = initial < 0.995 ? [{ symbols: "", number: formatProbability(initial) }] : [];
    return { key: `start-${id}`, target: id, width: 1.5, ...measureLabel(lines) };
  };
  const measureEdge = (edge: VisibleEdge): MeasuredEdge => {
    const width = 0.9 + 2.4 * Math.sqrt(edge.weight / maxWeight);
    return {
      key: `${edge.source}-${edge.target}`,
      target: edge.target,
      edge,
      width,
      ...measureLabel(formatter.formatEdgeLines(edge)),
    };
  };
  const measureState = (state: VisibleState): MeasuredState => ({
    state,
    radius: formatter.measureRadius(state),
    stop: formatter.formatStop(state),
  });
  const initialStates = graphView.states.filter(
    (state: VisibleState): boolean => state.initial >= minInitial,
  );
  return {
    graphView,
    direction,
    states: graphView.states.map(measureState),
    edges: [...initialStates.map(measureStartArrow), ...graphView.edges.map(measureEdge)],
  };
}

export async function layOutGraph(
  graphView: GraphView,
  labelMode: LabelMode,
  direction: Direction,
): Promise<GraphLayout> {
  const input = measureGraphView(sortGraphView(graphView), labelMode, direction);
  // Graphviz is about 500 kB, so it is loaded on demand. The first screen does not need it.
  return input.states.length <= 2
    ? layOutTwoStates(input)
    : (await import("./graphviz")).layOutWithGraphviz(input);
}
