// The keys that every picture of an automaton accepts.

import type { Point } from "./geometry";
import type { Pair } from "./highlights";
import type { Zoom } from "./useZoom";

export const ZOOM_STEP = 1.3;
const PAN_STEP = 60;

export const ARROW_KEY_DIRECTIONS: Record<string, Pair> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Finds the nearest of `points` in the direction (`dx`, `dy`). Perpendicular distance counts twice. */
export function findNeighbour<T extends Point>(points: T[], from: Point, [dx, dy]: Pair): T | undefined {
  const getForwardDistance = (to: T): number => (to.x - from.x) * dx + (to.y - from.y) * dy;
  const getCost = (to: T): number =>
    getForwardDistance(to) + 2 * Math.abs((to.x - from.x) * dy - (to.y - from.y) * dx);
  const candidates = points.filter((to: T): boolean => getForwardDistance(to) > 1);
  return candidates.sort((left: T, right: T): number => getCost(left) - getCost(right))[0];
}

/** Pans for Shift with an arrow key, and zooms for plus, minus and 0. Returns whether it handled the key. */
export function handleZoomKey({ key, shiftKey }: KeyboardEvent, zoom: Zoom): boolean {
  const direction = ARROW_KEY_DIRECTIONS[key];
  if (direction && shiftKey) zoom.panBy(-direction[0] * PAN_STEP, -direction[1] * PAN_STEP);
  else if (key === "+" || key === "=") zoom.scaleBy(ZOOM_STEP);
  else if (key === "-") zoom.scaleBy(1 / ZOOM_STEP);
  else if (key === "0") zoom.reset();
  else return false;
  return true;
}
