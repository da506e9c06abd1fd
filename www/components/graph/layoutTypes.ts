// The types of measured and positioned states and edges, and coordinate transforms on a layout.

import type { GraphView, VisibleEdge, VisibleState } from "#core";
import type { Box, Point } from "./geometry";
import { type LabelLine, LINE_HEIGHT } from "./labels";

export type Direction = "LR" | "TB";

export interface MeasuredState {
  state: VisibleState;
  radius: number;
  stop: string;
}

export interface MeasuredEdge {
  key: string;
  target: number;
  /** Undefined for the arrow that marks an initial state. */
  edge?: VisibleEdge;
  width: number;
  lines: LabelLine[];
  labelWidth: number;
}

/** The input of a layout algorithm. */
export interface LayoutInput {
  graphView: GraphView;
  states: MeasuredState[];
  edges: MeasuredEdge[];
  direction: Direction;
}

export interface PositionedState extends MeasuredState, Point {}

export interface PositionedEdge extends MeasuredEdge {
  /** The control points of a cubic spline, which ends at the base of the arrowhead. */
  spline: Point[];
  tip: Point;
  label: Point;
}

export interface GraphLayout extends LayoutInput {
  states: PositionedState[];
  edges: PositionedEdge[];
  width: number;
  height: number;
}

export function getLabelBox({ label, labelWidth, lines }: PositionedEdge): Box {
  return { ...label, halfSize: { x: labelWidth / 2, y: (lines.length * LINE_HEIGHT) / 2 } };
}

/** Applies `transformPoint` to every point of `layout`. The caller must update `width` and `height`. */
export function transformLayout(
  layout: GraphLayout,
  transformPoint: (point: Point) => Point,
  transformSpline?: (spline: Point[]) => Point[],
): GraphLayout {
  const transformEdge = (item: PositionedEdge): PositionedEdge => {
    const spline = transformSpline?.(item.spline) ?? item.spline.map(transformPoint);
    return { ...item, spline, tip: transformPoint(item.tip), label: transformPoint(item.label) };
  };
  const transformState = (item: PositionedState): PositionedState => ({ ...item, ...transformPoint(item) });
  return { ...layout, states: layout.states.map(transformState), edges: layout.edges.map(transformEdge) };
}

export const swapAxes = ({ x, y }: Point): Point => ({ x: y, y: x });

export function transposeLayout(layout: GraphLayout): GraphLayout {
  return { ...transformLayout(layout, swapAxes), width: layout.height, height: layout.width };
}
