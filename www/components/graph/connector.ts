// Routes the connector between two highlighted states around the other elements of the graph.

import { type Box, boxesOverlap, evaluateSpline, interpolatePoint, type Point } from "./geometry";
import { type GraphLayout, getLabelBox, type PositionedEdge, type PositionedState } from "./layoutTypes";

/**
 * The perpendicular offsets of the curve's two control points, and the label's position along it from 0 to 1.
 */
export interface ConnectorRoute {
  bends: [number, number];
  labelPosition: number;
}

export const CONNECTOR_LABEL_HALF_SIZE: Point = { x: 18, y: 9 };
const CONNECTOR_HALF_SIZE: Point = { x: 5, y: 5 };
const BEND_OFFSETS = [0, 40, -40, 75, -75, 110, -110, 150, -150];
const LABEL_POSITIONS = [0.5, 0.42, 0.58, 0.34, 0.66];
const SAMPLE_POSITIONS = Array.from({ length: 23 }, (_: unknown, index: number): number => (index + 1) / 24);

export function getConnectorCurve(from: Point, to: Point, [first, second]: ConnectorRoute["bends"]): Point[] {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const getControlPoint = (fraction: number, bend: number): Point => {
    const { x, y } = interpolatePoint(from, to, fraction);
    return { x: x + (bend * (to.y - from.y)) / length, y: y - (bend * (to.x - from.x)) / length };
  };
  return [from, getControlPoint(0.15, first), getControlPoint(0.85, second), to];
}

/**
 * Finds the route with the lowest cost, which penalises curvature, leaving `visibleBox`, and overlapping
 * states or labels. Overlap with an edge costs little, so the route may cross an edge but avoids running
 * along it.
 */
export function routeConnector(
  { states, edges }: GraphLayout,
  from: PositionedState,
  to: PositionedState,
  visibleBox: Box,
): ConnectorRoute {
  const getStateBox = ({ x, y, radius }: PositionedState): Box => ({
    x,
    y,
    halfSize: { x: radius + 4, y: radius + 4 },
  });
  const obstacles = [
    ...states.filter((state: PositionedState): boolean => state !== from && state !== to).map(getStateBox),
    ...edges.map(getLabelBox),
  ];
  const endpointBoxes = [from, to].map(getStateBox);
  const edgeBoxes = edges.flatMap(({ spline }: PositionedEdge): Box[] =>
    [0.1, 0.3, 0.5, 0.7, 0.9].map(
      (fraction: number): Box => ({ ...evaluateSpline(spline, fraction), halfSize: CONNECTOR_HALF_SIZE }),
    ),
  );
  const getOverlapIndicator = (box: Box, others: Box[]): number =>
    Number(others.some((other: Box): boolean => boxesOverlap(box, other)));
  const getCost = (box: Box): number =>
    10 * (getOverlapIndicator(box, obstacles) + 1 - getOverlapIndicator(box, [visibleBox])) +
    getOverlapIndicator(box, edgeBoxes);

  let [bestRoute, minCost]: [ConnectorRoute, number] = [
    { bends: [0, 0], labelPosition: 0.5 },
    Number.POSITIVE_INFINITY,
  ];
  for (const first of BEND_OFFSETS) {
    for (const second of BEND_OFFSETS.filter((bend: number): boolean => bend * first >= 0)) {
      const curve = getConnectorCurve(from, to, [first, second]);
      let curveCost = (Math.abs(first) + Math.abs(second) + Math.abs(first - second)) / 60;
      for (const fraction of SAMPLE_POSITIONS)
        curveCost += getCost({ ...evaluateSpline(curve, fraction), halfSize: CONNECTOR_HALF_SIZE });
      for (const labelPosition of LABEL_POSITIONS) {
        const connectorLabelBox = {
          ...evaluateSpline(curve, labelPosition),
          halfSize: CONNECTOR_LABEL_HALF_SIZE,
        };
        const totalCost =
          curveCost +
          3 * getCost(connectorLabelBox) +
          30 * getOverlapIndicator(connectorLabelBox, endpointBoxes);
        if (totalCost < minCost)
          [bestRoute, minCost] = [{ bends: [first, second], labelPosition }, totalCost];
      }
    }
  }
  return bestRoute;
}
