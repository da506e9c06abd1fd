// Moves edge labels that Graphviz placed so near another edge that they are ambiguous.

import { type Box, boxesOverlap, evaluateSpline, type Point } from "./geometry";
import { type GraphLayout, getLabelBox, type PositionedEdge, type PositionedState } from "./layoutTypes";
import { MARGIN } from "./viewportFit";

/** A label at least this far from every other edge is unambiguous. */
const MIN_LABEL_CLEARANCE = 10;
const SAMPLES_PER_CURVE = 16;
const LABEL_POSITIONS = [0.5, 0.4, 0.6, 0.3, 0.7];
const OFFSET_STEP = 2;

function sampleEdgePoints({ spline, tip }: PositionedEdge): Point[] {
  const pointCount = (SAMPLES_PER_CURVE * (spline.length - 1)) / 3;
  return [
    ...Array.from(
      { length: pointCount },
      (_: unknown, index: number): Point => evaluateSpline(spline, index / pointCount),
    ),
    tip,
  ];
}

/**
 * Returns the distance from the box to the nearest point, at most `MIN_LABEL_CLEARANCE`. It is negative if a
 * point is inside.
 */
function getClearance({ x, y, halfSize }: Box, points: Point[]): number {
  const takeMinimum = (min: number, point: Point): number =>
    Math.min(min, Math.max(Math.abs(point.x - x) - halfSize.x, Math.abs(point.y - y) - halfSize.y));
  return points.reduce(takeMinimum, MIN_LABEL_CLEARANCE);
}

/**
 * Returns boxes of size `halfSize` on both sides of the edge, offset until they contain none of its `points`.
 */
function getCandidateBoxes({ spline }: PositionedEdge, points: Point[], halfSize: Point): Box[] {
  return LABEL_POSITIONS.flatMap((fraction: number): Box[] => {
    const [point, nextPoint] = [evaluateSpline(spline, fraction), evaluateSpline(spline, fraction + 0.01)];
    const axis = Math.abs(nextPoint.x - point.x) > Math.abs(nextPoint.y - point.y) ? "y" : "x";
    return [-1, 1].map((side: number): Box => {
      const box = { ...point, halfSize };
      while (getClearance(box, points) < 0) box[axis] += side * OFFSET_STEP;
      return box;
    });
  });
}

export function repositionLabels(layout: GraphLayout): GraphLayout {
  const [boxes, points] = [layout.edges.map(getLabelBox), layout.edges.map(sampleEdgePoints)];
  const circles = layout.states.map(
    ({ x, y, radius }: PositionedState): Box => ({ x, y, halfSize: { x: 0.9 * radius, y: 0.9 * radius } }),
  );
  const edges = layout.edges.map((edge: PositionedEdge, index: number): PositionedEdge => {
    if (!edge.edge || edge.edge.source === edge.target || edge.lines.length === 0) return edge;
    const getClearanceFromOtherEdges = (box: Box): number =>
      Math.min(
        ...points.map((line: Point[], otherIndex: number): number =>
          otherIndex === index ? MIN_LABEL_CLEARANCE : getClearance(box, line),
        ),
      );
    const currentClearance = getClearanceFromOtherEdges(boxes[index]);
    if (currentClearance >= MIN_LABEL_CLEARANCE) return edge;
    const obstacles = [...circles, ...boxes.toSpliced(index, 1)];
    const isUnobstructed = (box: Box): boolean =>
      Math.abs(box.x - layout.width / 2) + box.halfSize.x <= layout.width / 2 + MARGIN &&
      Math.abs(box.y - layout.height / 2) + box.halfSize.y <= layout.height / 2 + MARGIN &&
      !obstacles.some((other: Box): boolean => boxesOverlap(box, other));
    const replacement = getCandidateBoxes(edge, points[index], boxes[index].halfSize).find(
      (box: Box): boolean => isUnobstructed(box) && getClearanceFromOtherEdges(box) >= MIN_LABEL_CLEARANCE,
    );
    if (!replacement) return edge;
    boxes[index] = replacement;
    return { ...edge, label: { x: replacement.x, y: replacement.y } };
  });
  return { ...layout, edges };
}
