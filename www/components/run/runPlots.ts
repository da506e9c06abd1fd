// Sizes and axis ranges shared by the plots of a run's progress.

import type { Series } from "../plot/series";

export const PLOT_HEIGHT = 164;

/**
 * Computes a y-axis range that ignores the first `skippedFraction` of each series. The first iterations are so far
 * from the final values that including them would compress the rest of the curve.
 */
export function computeTrimmedRange(
  allSeries: Series[],
  skippedFraction = 0.05,
): { min?: number; max?: number } {
  let [min, max] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const { points } of allSeries) {
    for (const [, y] of points.slice(Math.floor(points.length * skippedFraction))) {
      if (Number.isFinite(y)) [min, max] = [Math.min(min, y), Math.max(max, y)];
    }
  }
  return max > min ? { min: min - 0.1 * (max - min), max: max + 0.1 * (max - min) } : {};
}
