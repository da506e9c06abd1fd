// Lays out one or two states as the textbook does: side by side, with symmetric arcs and self-loops on top.

import { evaluateSpline, interpolatePoint, type Point } from "./geometry";
import { LINE_HEIGHT } from "./labels";
import {
  type GraphLayout,
  type LayoutInput,
  type MeasuredEdge,
  type MeasuredState,
  type PositionedEdge,
  type PositionedState,
  swapAxes,
  transposeLayout,
} from "./layoutTypes";
import { cropToContent } from "./rowWrapping";

const ARROWHEAD_LENGTH = 10;
const START_ARROW_LENGTH = 30;
const LOOP_HEIGHT = 40;
const LABEL_GAP = 5;
/** The angle between an edge and the line through both states, when there is an edge in each direction. */
const BEND_DEGREES = 24;

/** Returns the point at `distance` outside the state's circle, at `degrees` clockwise from the right. */
function getPointOutsideState({ x, y, radius }: PositionedState, degrees: number, distance: number): Point {
  const angle = (degrees * Math.PI) / 180;
  return { x: x + (radius + distance) * Math.cos(angle), y: y + (radius + distance) * Math.sin(angle) };
}

/**
 * Computes a left-to-right layout. For a top-to-bottom one, label sizes are swapped and the result is
 * transposed.
 */
export function layOutTwoStates(input: LayoutInput): GraphLayout {
  const getLabelSize = ({ labelWidth, lines }: MeasuredEdge): Point => {
    const size = { x: labelWidth, y: lines.length * LINE_HEIGHT };
    return input.direction === "LR" ? size : swapAxes(size);
  };
  const isLoop = ({ edge, target }: MeasuredEdge): boolean => edge?.source === target;
  const connectingEdges = input.edges.filter((edge: MeasuredEdge): boolean => !!edge.edge && !isLoop(edge));
  const getMaxLabelWidth = (edges: MeasuredEdge[]): number =>
    Math.max(0, ...edges.map((edge: MeasuredEdge): number => getLabelSize(edge).x));
  const radiusSum = input.states.reduce((sum: number, { radius }: MeasuredState): number => sum + radius, 0);
  const stateDistance = Math.max(
    radiusSum + getMaxLabelWidth(connectingEdges) + 44,
    getMaxLabelWidth(input.edges.filter(isLoop)) + 16,
  );
  const states = input.states.map(
    (state: MeasuredState, index: number): PositionedState => ({ ...state, x: index * stateDistance, y: 0 }),
  );

  const routeEdge = (edge: MeasuredEdge): PositionedEdge => {
    const [from, to] = [edge.edge?.source, edge.target].map(
      (id: number | undefined): PositionedState =>
        states.find(({ state }: PositionedState): boolean => state.id === id) as PositionedState,
    );
    // `side` is -1 for a label above its edge, and 1 for one below.
    const completeEdge = (
      start: Point[],
      degrees: number,
      controlDistance: number,
      side: number,
    ): PositionedEdge => {
      const spline = [
        ...start,
        getPointOutsideState(to, degrees, ARROWHEAD_LENGTH + controlDistance),
        getPointOutsideState(to, degrees, ARROWHEAD_LENGTH + 1),
      ];
      const middle = evaluateSpline(spline, 0.5);
      return {
        ...edge,
        spline,
        tip: getPointOutsideState(to, degrees, 1),
        label: { x: middle.x, y: middle.y + side * (LABEL_GAP + getLabelSize(edge).y / 2) },
      };
    };
    if (isLoop(edge))
      return completeEdge(
        [getPointOutsideState(to, -114, 0), getPointOutsideState(to, -118, LOOP_HEIGHT + ARROWHEAD_LENGTH)],
        -64,
        LOOP_HEIGHT - 4,
        -1,
      );
    const arrivalDegrees = to === states[0] ? 0 : 180;
    if (!edge.edge) {
      const tail = getPointOutsideState(
        to,
        180 - arrivalDegrees,
        Math.max(START_ARROW_LENGTH, getLabelSize(edge).x + ARROWHEAD_LENGTH),
      );
      return completeEdge([tail, interpolatePoint(tail, to, 0.1)], 180 - arrivalDegrees, 2, -1);
    }
    const [bend, controlDistance] = [
      connectingEdges.length > 1 ? BEND_DEGREES : 0,
      (stateDistance - radiusSum) / 3,
    ];
    const departureDegrees = 180 - arrivalDegrees - bend;
    return completeEdge(
      [
        getPointOutsideState(from, departureDegrees, 0),
        getPointOutsideState(from, departureDegrees, controlDistance),
      ],
      arrivalDegrees + bend,
      controlDistance - 5,
      bend && arrivalDegrees === 0 ? 1 : -1,
    );
  };
  const layout = cropToContent({ ...input, states, edges: input.edges.map(routeEdge), width: 0, height: 0 });
  return input.direction === "LR" ? layout : transposeLayout(layout);
}
