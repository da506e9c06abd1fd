// Geometry of points, boxes and cubic Bézier splines.

export interface Point {
  x: number;
  y: number;
}

export const interpolateNumber = (from: number, to: number, t: number): number => from + (to - from) * t;

export function interpolatePoint(from: Point, to: Point, t: number): Point {
  return { x: interpolateNumber(from.x, to.x, t), y: interpolateNumber(from.y, to.y, t) };
}

/**
 * Splits `curve` at parameter `t` by de Casteljau's algorithm, and returns the control points of both parts.
 */
export function splitCurve(curve: Point[], t: number): [before: Point[], after: Point[]] {
  const [before, after]: Point[][] = [[], []];
  for (let points = curve; points.length > 0;) {
    const level = points;
    before.push(level[0]);
    after.unshift(level[level.length - 1]);
    points = level
      .slice(1)
      .map((next: Point, index: number): Point => interpolatePoint(level[index], next, t));
  }
  return [before, after];
}

/** Splits `spline` into its cubic curves, each with four control points. */
export function splitSpline(spline: Point[]): Point[][] {
  return Array.from({ length: (spline.length - 1) / 3 }, (_: unknown, index: number): Point[] =>
    spline.slice(3 * index, 3 * index + 4),
  );
}

/**
 * Returns the point at `fraction` of `spline`, from 0 to 1. Each curve covers an equal range of `fraction`.
 */
export function evaluateSpline(spline: Point[], fraction: number): Point {
  const curveCount = (spline.length - 1) / 3;
  const index = Math.min(curveCount - 1, Math.floor(fraction * curveCount));
  return splitCurve(spline.slice(3 * index, 3 * index + 4), fraction * curveCount - index)[1][0];
}

/** An axis-aligned rectangle, given by its centre and half of its width and height. */
export interface Box extends Point {
  halfSize: Point;
}

export function boxesOverlap(first: Box, second: Box): boolean {
  return (
    Math.abs(first.x - second.x) < first.halfSize.x + second.halfSize.x &&
    Math.abs(first.y - second.y) < first.halfSize.y + second.halfSize.y
  );
}
