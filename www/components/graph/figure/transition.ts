// Animates between two figures. States that merge move together, and a state that splits moves apart.

import type { FigureEdge, FigureState, ModelHandle, Rectangle } from "#core";
import type { Remote } from "../../../engine";
import { type Camera, interpolateCamera, interpolateSpline, type WithOpacity } from "../animation";
import { interpolateNumber, interpolatePoint, type Point } from "../geometry";

export interface FigureFrame {
  model: Remote<ModelHandle>;
  states: WithOpacity<FigureState>[];
  edges: WithOpacity<FigureEdge>[];
  camera: Camera;
}

/** Returns whether a state of the previous model and a state of the next model represent the same situation. */
export type StateMatcher = (previousState: number, nextState: number) => boolean;
export type StateMatcherFactory = (previous: Remote<ModelHandle>, next: Remote<ModelHandle>) => StateMatcher;

export const isSameState: StateMatcher = (previous: number, next: number): boolean => previous === next;

function interpolateRectangle(from: Rectangle, to: Rectangle, t: number): Rectangle {
  return {
    centre: interpolatePoint(from.centre, to.centre, t),
    size: interpolatePoint(from.size, to.size, t),
  };
}

function interpolateEdge(from: FigureEdge, to: FigureEdge, t: number): FigureEdge {
  const interpolateCorner = (corner: Point, index: number): Point =>
    interpolatePoint(from.geometry.arrowhead[index], corner, t);
  const geometry = {
    ...to.geometry,
    spline: interpolateSpline(from.geometry.spline, to.geometry.spline, t),
    arrowhead: to.geometry.arrowhead.map(interpolateCorner) as FigureEdge["geometry"]["arrowhead"],
    label: interpolateRectangle(from.geometry.label, to.geometry.label, t),
  };
  return { ...to, geometry, stroke_width: interpolateNumber(from.stroke_width, to.stroke_width, t) };
}

/** Returns a function that interpolates between the frames for `t` from 0 to 1. */
export function createFigureTransition(
  from: FigureFrame,
  to: FigureFrame,
  isMatch: StateMatcher,
): (t: number) => FigureFrame {
  const isOpaque = ({ opacity = 1 }: WithOpacity<object>): boolean => opacity > 0.5;
  const [previousStates, previousEdges] = [from.states.filter(isOpaque), from.edges.filter(isOpaque)];
  const stateOrigins = to.states.map((next: FigureState): FigureState | undefined => {
    const matches = previousStates.filter((previous: FigureState): boolean => isMatch(previous.id, next.id));
    return matches.find((previous: FigureState): boolean => previous.name === next.name) ?? matches[0];
  });
  const edgeOrigins = to.edges.map((next: FigureEdge): FigureEdge | undefined =>
    previousEdges.find(
      ({ source, target }: FigureEdge): boolean =>
        isMatch(target, next.target) &&
        (source === undefined || next.source === undefined
          ? source === next.source
          : isMatch(source, next.source)),
    ),
  );
  const exitingStates = previousStates.filter((state: FigureState): boolean => !stateOrigins.includes(state));
  const exitingEdges = previousEdges.filter((edge: FigureEdge): boolean => !edgeOrigins.includes(edge));

  return (t: number): FigureFrame => {
    const [enterOpacity, exitOpacity] = [Math.max(0, 2 * t - 1), Math.max(0, 1 - 2 * t)];
    const moveState = (next: FigureState, index: number): WithOpacity<FigureState> => {
      const origin = stateOrigins[index];
      if (!origin) return { ...next, opacity: enterOpacity };
      return {
        ...next,
        bounds: { ...next.bounds, centre: interpolatePoint(origin.bounds.centre, next.bounds.centre, t) },
      };
    };
    const mergeState = (state: FigureState): WithOpacity<FigureState> => {
      const destination = to.states.find((next: FigureState): boolean => isMatch(state.id, next.id));
      const centre = interpolatePoint(state.bounds.centre, (destination ?? state).bounds.centre, t);
      // A negative id cannot collide with a state of the next figure.
      const id = -1 - Math.abs(state.id);
      return {
        ...state,
        id,
        bounds: { ...state.bounds, centre },
        opacity: destination ? 1 - t ** 3 : exitOpacity,
      };
    };
    const moveEdge = (next: FigureEdge, index: number): WithOpacity<FigureEdge> => {
      const origin = edgeOrigins[index];
      return origin ? interpolateEdge(origin, next, t) : { ...next, opacity: enterOpacity };
    };
    const fadeEdge = (edge: FigureEdge): WithOpacity<FigureEdge> => ({ ...edge, opacity: exitOpacity });
    return {
      model: to.model,
      states: [...exitingStates.map(mergeState), ...to.states.map(moveState)],
      edges: [...to.edges.map(moveEdge), ...exitingEdges.map(fadeEdge)],
      camera: interpolateCamera(from.camera, to.camera, t),
    };
  };
}
