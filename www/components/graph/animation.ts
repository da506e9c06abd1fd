// Animates between layouts. States and edges that exist in both layouts move, and the others fade in or out.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { evaluateSpline, interpolateNumber, interpolatePoint, type Point } from "./geometry";
import type { Pair } from "./highlights";
import type { PositionedEdge, PositionedState } from "./layoutTypes";

/** The screen position of the layout's origin, and its scale. */
export interface Camera extends Point {
  scale: number;
}

export type WithOpacity<T> = T & { opacity?: number };

export interface AnimationFrame {
  states: WithOpacity<PositionedState>[];
  edges: WithOpacity<PositionedEdge>[];
  camera: Camera;
  /** A destination state, and the state that moves into it if it is absent from the next frame. */
  mergePair?: Pair;
}

const DURATION_MS = 380;
/** Splines with different numbers of control points are both resampled to this many segments. */
const SPLINE_SEGMENT_COUNT = 28;

export function interpolateSpline(from: Point[], to: Point[], t: number): Point[] {
  if (from.length === to.length)
    return to.map((end: Point, index: number): Point => interpolatePoint(from[index] as Point, end, t));
  const getPoint = (_: unknown, index: number): Point =>
    interpolatePoint(
      evaluateSpline(from, index / (3 * SPLINE_SEGMENT_COUNT)),
      evaluateSpline(to, index / (3 * SPLINE_SEGMENT_COUNT)),
      t,
    );
  return Array.from({ length: 3 * SPLINE_SEGMENT_COUNT + 1 }, getPoint);
}

export function interpolateCamera(from: Camera, to: Camera, t: number): Camera {
  return { ...interpolatePoint(from, to, t), scale: interpolateNumber(from.scale, to.scale, t) };
}

/**
 * Finds the edge of `from` that animates into `edge`: the one with the same key, or else a removed edge with
 * the same source and symbol, which was redirected.
 */
function findPreviousEdge(
  edge: PositionedEdge,
  from: AnimationFrame,
  to: AnimationFrame,
): WithOpacity<PositionedEdge> | undefined {
  const isSameArc = (previous: PositionedEdge): boolean =>
    previous.edge?.source === edge.edge?.source &&
    previous.edge?.arcs[0]?.symbol === edge.edge?.arcs[0]?.symbol &&
    !to.edges.some(({ key }: PositionedEdge): boolean => key === previous.key);
  return (
    from.edges.find(({ key }: PositionedEdge): boolean => key === edge.key) ?? from.edges.find(isSameArc)
  );
}

/** Returns a function that interpolates between the frames for `t` from 0 to 1. */
function createTransition(from: AnimationFrame, to: AnimationFrame): (t: number) => AnimationFrame {
  const findState = (
    frame: AnimationFrame,
    id: number | undefined,
  ): WithOpacity<PositionedState> | undefined =>
    frame.states.find(({ state }: PositionedState): boolean => state.id === id);
  const previousEdges = to.edges.map((edge: PositionedEdge): WithOpacity<PositionedEdge> | undefined =>
    findPreviousEdge(edge, from, to),
  );
  const isExiting = (previous: WithOpacity<object>, isRetained: boolean): boolean =>
    !isRetained && (previous.opacity ?? 1) > 0.2;
  const exitingEdges = from.edges.filter((previous: WithOpacity<PositionedEdge>): boolean =>
    isExiting(previous, previousEdges.includes(previous)),
  );
  const exitingStates = from.states.filter((previous: WithOpacity<PositionedState>): boolean =>
    isExiting(previous, !!findState(to, previous.state.id)),
  );

  return (t: number): AnimationFrame => {
    const [enterOpacity, exitOpacity] = [Math.max(0, 2 * t - 1), Math.max(0, 1 - 2 * t)];
    const interpolateState = (next: PositionedState): WithOpacity<PositionedState> => {
      const previous = findState(from, next.state.id);
      if (!previous) return { ...next, opacity: enterOpacity };
      return {
        ...next,
        ...interpolatePoint(previous, next, t),
        radius: interpolateNumber(previous.radius, next.radius, t),
        opacity: interpolateNumber(previous.opacity ?? 1, 1, t),
      };
    };
    const interpolateExitingState = (
      previous: WithOpacity<PositionedState>,
    ): WithOpacity<PositionedState> => {
      const mergeTarget =
        from.mergePair?.[1] === previous.state.id ? findState(to, from.mergePair[0]) : undefined;
      return {
        ...previous,
        ...interpolatePoint(previous, mergeTarget ?? previous, t),
        opacity: (previous.opacity ?? 1) * (mergeTarget ? 1 - t ** 3 : exitOpacity),
      };
    };
    const interpolateEdge = (next: PositionedEdge, index: number): WithOpacity<PositionedEdge> => {
      const previous = previousEdges[index];
      if (!previous) return { ...next, opacity: enterOpacity };
      const positions = {
        tip: interpolatePoint(previous.tip, next.tip, t),
        label: interpolatePoint(previous.label, next.label, t),
      };
      const spline = interpolateSpline(previous.spline, next.spline, t);
      return {
        ...next,
        ...positions,
        spline,
        width: interpolateNumber(previous.width, next.width, t),
        opacity: interpolateNumber(previous.opacity ?? 1, 1, t),
      };
    };
    const interpolateExitingEdge = (previous: WithOpacity<PositionedEdge>): WithOpacity<PositionedEdge> => ({
      ...previous,
      opacity: (previous.opacity ?? 1) * exitOpacity,
    });
    return {
      states: [...exitingStates.map(interpolateExitingState), ...to.states.map(interpolateState)],
      edges: [...exitingEdges.map(interpolateExitingEdge), ...to.edges.map(interpolateEdge)],
      camera: interpolateCamera(from.camera, to.camera, t),
      mergePair: to.mergePair,
    };
  };
}

export function useAnimatedFrame(target: AnimationFrame): AnimationFrame {
  return useTransition(target, createTransition);
}

/**
 * Returns the current frame of the animation to `target`. A new target continues from the current frame.
 * `createInterpolator` may return undefined to skip the animation.
 */
export function useTransition<T>(
  target: T,
  createInterpolator: (from: T, to: T) => ((t: number) => T) | undefined,
): T {
  const [frame, setFrame] = useState(target);
  const currentFrame = useRef(frame);
  currentFrame.current = frame;
  useLayoutEffect((): (() => void) | undefined => {
    const isAnimated =
      currentFrame.current !== target && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const getFrame = isAnimated ? createInterpolator(currentFrame.current, target) : undefined;
    if (!getFrame) {
      setFrame(target);
      return undefined;
    }
    const startTime = performance.now();
    const renderFrame = (): void => {
      const progress = (performance.now() - startTime) / DURATION_MS;
      setFrame(progress < 1 ? getFrame(1 - (1 - progress) ** 3) : target);
      if (progress < 1) requestId = requestAnimationFrame(renderFrame);
    };
    let requestId = requestAnimationFrame(renderFrame);
    return (): void => cancelAnimationFrame(requestId);
  }, [target]);
  return frame;
}
