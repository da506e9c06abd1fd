import { useRef } from "preact/hooks";
import type { FigureState } from "#core";
import type { Point } from "../geometry";

/** A pointer that moves less than this many pixels is clicking, not dragging. */
const MIN_DRAG_DISTANCE = 4;

/** Called with each position during a drag, and with `isFinal` set when the state is released. */
export type MoveHandler = (state: FigureState, position: Point, isFinal: boolean) => void;

interface StateDrag {
  startDrag: (event: PointerEvent, state: FigureState) => void;
  /** Returns whether the current click event ends a drag. */
  consumeClick: () => boolean;
}

/** `scale` is the number of pixels per layout unit. */
export function useStateDrag(scale: number, onMove: MoveHandler | undefined): StateDrag {
  const dragStatus = useRef({ hasMoved: false, onMove }).current;
  dragStatus.onMove = onMove;
  const startDrag = (start: PointerEvent, state: FigureState): void => {
    const controller = new AbortController();
    let position = state.bounds.centre;
    dragStatus.hasMoved = false;
    const handleMove = (event: PointerEvent): void => {
      const [dx, dy] = [event.clientX - start.clientX, event.clientY - start.clientY];
      dragStatus.hasMoved ||= Math.hypot(dx, dy) >= MIN_DRAG_DISTANCE;
      position = {
        x: Math.round(state.bounds.centre.x + dx / scale),
        y: Math.round(state.bounds.centre.y + dy / scale),
      };
      if (dragStatus.hasMoved) dragStatus.onMove?.(state, position, false);
    };
    const handleEnd = (): void => {
      controller.abort();
      if (dragStatus.hasMoved) dragStatus.onMove?.(state, position, true);
      // The click event follows in the same task, if there is one.
      setTimeout((): void => {
        dragStatus.hasMoved = false;
      });
    };
    addEventListener("pointermove", handleMove, { signal: controller.signal });
    addEventListener("pointerup", handleEnd, { signal: controller.signal });
    addEventListener("pointercancel", handleEnd, { signal: controller.signal });
  };
  return { startDrag, consumeClick: (): boolean => dragStatus.hasMoved };
}
