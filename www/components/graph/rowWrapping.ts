// Wraps a long, narrow layout into rows of alternating direction.
//
// Event logs produce automata that are nearly chains, and few of their states would be readable in a single
// row. Every second row is rotated by 180 degrees, so wrapping adds no overlaps and edges do not cross at the
// row ends.

import { type Box, evaluateSpline, type Point, splitCurve, splitSpline } from "./geometry";
import { LINE_HEIGHT } from "./labels";
import {
  type GraphLayout,
  type PositionedEdge,
  type PositionedState,
  swapAxes,
  transformLayout,
  transposeLayout,
} from "./layoutTypes";

const ROW_GAP = 26;
/** A row break that is crossed by more edges is hard to read. */
const MAX_EDGES_PER_BREAK = 4;
const MAX_BEND_SLOPE = 0.7;
const ARROWHEAD_PADDING = 0.5;

interface Row {
  /** The x coordinate at which the row ends in the unwrapped layout. */
  end: number;
  /** 1 for a row that runs left to right, and -1 for one that runs right to left. */
  sign: number;
  shift: Point;
}

/**
 * Returns the boxes of all states, labels and arrowheads. A top-to-bottom layout must be transposed first.
 */
function getBoundingBoxes({ states, edges, direction }: GraphLayout): Box[] {
  const getEdgeBoxes = ({ label, labelWidth, lines, spline, tip }: PositionedEdge): Box[] => {
    const halfSize = { x: lines.length > 0 ? labelWidth / 2 - 2 : 0, y: (lines.length * LINE_HEIGHT) / 2 };
    const base = spline[spline.length - 1];
    const arrowheadBox = {
      x: (base.x + tip.x) / 2,
      y: tip.y,
      halfSize: { x: Math.abs(base.x - tip.x) / 2 + ARROWHEAD_PADDING, y: 4 },
    };
    return [{ ...label, halfSize: direction === "LR" ? halfSize : swapAxes(halfSize) }, arrowheadBox];
  };
  return [
    ...states.map(
      ({ x, y, radius }: PositionedState): Box => ({ x, y, halfSize: { x: radius + 2.5, y: radius + 8 } }),
    ),
    ...edges.flatMap(getEdgeBoxes),
  ];
}

/**
 * Finds x coordinates that divide the layout into `rowCount` rows of similar length. A break must avoid every
 * box and cross at most `MAX_EDGES_PER_BREAK` edges. Returns undefined if there are no such breaks.
 */
function findRowBreaks(layout: GraphLayout, boxes: Box[], rowCount: number): number[] | undefined {
  const countCrossingEdges = (breakX: number): number =>
    layout.edges.filter(({ spline, tip }: PositionedEdge): boolean => spline[0].x < breakX !== tip.x < breakX)
      .length;
  const isValidBreak = (breakX: number): boolean =>
    boxes.every((box: Box): boolean => Math.abs(box.x - breakX) > box.halfSize.x) &&
    countCrossingEdges(breakX) <= MAX_EDGES_PER_BREAK;
  const candidates = boxes.map((box: Box): number => box.x + box.halfSize.x + 0.5).filter(isValidBreak);
  const rowLength = layout.width / rowCount;
  const breaks: number[] = [];
  for (let row = 1; row < rowCount; row++) {
    const getDeviation = (breakX: number): number => Math.abs(breakX - row * rowLength);
    const [breakX] = candidates.sort(
      (left: number, right: number): number => getDeviation(left) - getDeviation(right),
    );
    if (breakX === undefined || getDeviation(breakX) >= rowLength / 2) return undefined;
    breaks.push(breakX);
  }
  return breaks;
}

/** Returns sample points along every edge, and two opposite corners of every box. */
function getOutlinePoints(layout: GraphLayout, boxes: Box[]): Point[] {
  const sampleEdge = ({ spline }: PositionedEdge): Point[] =>
    Array.from(
      { length: 4 * spline.length + 1 },
      (_: unknown, index: number): Point => evaluateSpline(spline, index / (4 * spline.length)),
    );
  const getCorners = ({ x, y, halfSize }: Box): Point[] => [
    { x: x - halfSize.x, y: y - halfSize.y },
    { x: x + halfSize.x, y: y + halfSize.y },
  ];
  return [...layout.edges.flatMap(sampleEdge), ...boxes.flatMap(getCorners)];
}

function getRange(values: number[]): [min: number, max: number] {
  const extendRange = ([min, max]: [number, number], value: number): [number, number] => [
    Math.min(min, value),
    Math.max(max, value),
  ];
  return values.reduce(extendRange, [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY]);
}

function buildRows(points: Point[], breaks: number[]): Row[] {
  const rows: Row[] = [];
  let top = 0;
  for (const end of [...breaks, Number.POSITIVE_INFINITY]) {
    const previous = rows.at(-1);
    const sign = -(previous?.sign ?? -1);
    const rowPoints = points.filter(({ x }: Point): boolean => x < end && (!previous || x >= previous.end));
    const [min, max] = getRange(rowPoints.map(({ y }: Point): number => sign * y));
    rows.push({
      end,
      sign,
      shift: { x: previous ? previous.shift.x + 2 * previous.sign * previous.end : 0, y: top - min },
    });
    top += max - min + ROW_GAP;
  }
  return rows;
}

function transformToRow({ sign, shift }: Row, { x, y }: Point): Point {
  return { x: shift.x + sign * x, y: shift.y + sign * y };
}

/** Finds the parameter at which `curve` crosses `x`, by bisection. */
function findCrossingParameter(curve: Point[], x: number): number {
  let [low, high] = [0, 1];
  while (high - low > 1e-4) {
    const middle = (low + high) / 2;
    if (evaluateSpline(curve, middle).x < x === curve[0].x < x) low = middle;
    else high = middle;
  }
  return low;
}

function wrapSpline(spline: Point[], rows: Row[]): Point[] {
  const findRowIndex = ({ x }: Point): number => rows.findIndex((row: Row): boolean => x < row.end);
  let rowIndex = findRowIndex(spline[0]);
  const wrappedLayout = [transformToRow(rows[rowIndex], spline[0])];
  const appendCurve = (curve: Point[]): void =>
    void wrappedLayout.push(
      ...curve.slice(1).map((point: Point): Point => transformToRow(rows[rowIndex], point)),
    );
  for (let curve of splitSpline(spline)) {
    while (findRowIndex(curve[3]) !== rowIndex) {
      const nextRowIndex = rowIndex + Math.sign(findRowIndex(curve[3]) - rowIndex);
      const upperRow = rows[Math.min(rowIndex, nextRowIndex)];
      const [before, after] = splitCurve(curve, findCrossingParameter(curve, upperRow.end));
      appendCurve(before);
      const [from, to] = [
        transformToRow(rows[rowIndex], after[0]),
        transformToRow(rows[nextRowIndex], after[0]),
      ];
      // The connecting curve is tangent to the edge at both ends, unless the slope exceeds `MAX_BEND_SLOPE`.
      const slope = (after[1].y - before[2].y) / (after[1].x - before[2].x) || 0;
      const handleOffsetX = upperRow.sign * (18 + 0.22 * Math.abs(to.y - from.y));
      const handleOffsetY = handleOffsetX * Math.max(-MAX_BEND_SLOPE, Math.min(MAX_BEND_SLOPE, slope));
      wrappedLayout.push(
        { x: from.x + handleOffsetX, y: from.y + handleOffsetY },
        { x: to.x + handleOffsetX, y: to.y + handleOffsetY },
        to,
      );
      [curve, rowIndex] = [after, nextRowIndex];
    }
    appendCurve(curve);
  }
  return wrappedLayout;
}

/** Translates `layout` so that its bounding box starts at the origin, and sets its width and height. */
export function cropToContent(layout: GraphLayout): GraphLayout {
  const points = getOutlinePoints(layout, getBoundingBoxes(layout));
  const [left, right] = getRange(points.map(({ x }: Point): number => x));
  const [top, bottom] = getRange(points.map(({ y }: Point): number => y));
  const translateToOrigin = ({ x, y }: Point): Point => ({ x: x - left, y: y - top });
  return { ...transformLayout(layout, translateToOrigin), width: right - left, height: bottom - top };
}

function wrapHorizontalLayout(layout: GraphLayout, rowCount: number): GraphLayout | undefined {
  const boxes = getBoundingBoxes(layout);
  const breaks = findRowBreaks(layout, boxes, rowCount);
  if (!breaks) return undefined;
  const rows = buildRows(getOutlinePoints(layout, boxes), breaks);
  const transformPoint = (point: Point): Point =>
    transformToRow(rows.find((row: Row): boolean => point.x < row.end) as Row, point);
  const wrappedLayout = transformLayout(layout, transformPoint, (spline: Point[]): Point[] =>
    wrapSpline(spline, rows),
  );
  return cropToContent(wrappedLayout);
}

/**
 * Wraps `layout` into `rowCount` rows, or columns if it runs top to bottom. Returns undefined if it cannot be
 * split.
 */
export function wrapIntoRows(layout: GraphLayout, rowCount: number): GraphLayout | undefined {
  if (layout.direction === "LR") return wrapHorizontalLayout(layout, rowCount);
  const wrappedLayout = wrapHorizontalLayout(transposeLayout(layout), rowCount);
  return wrappedLayout && transposeLayout(wrappedLayout);
}
