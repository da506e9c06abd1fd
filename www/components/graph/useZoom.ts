import { select } from "d3-selection";
import {
  type D3ZoomEvent,
  type ZoomBehavior,
  type ZoomTransform,
  zoom,
  zoomIdentity,
  zoomTransform,
} from "d3-zoom";
import type { RefObject } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";

export interface Zoom {
  /** The user's pan and zoom, applied after the transform that fits the layout to the viewport. */
  transform: ZoomTransform;
  scaleBy: (factor: number) => void;
  panBy: (x: number, y: number) => void;
  reset: () => void;
}

/**
 * Until the graph is focused or zoomed, the wheel and one-finger drags scroll the page instead of the graph.
 */
function shouldHandleGesture(this: HTMLElement, event: MouseEvent & Partial<TouchEvent>): boolean {
  const isActive = this.contains(document.activeElement) || zoomTransform(this).k !== 1;
  if (event.type === "wheel") return event.ctrlKey || event.metaKey || isActive;
  return event.touches ? event.touches.length > 1 || isActive : event.button === 0;
}

export function useZoom(surface: RefObject<HTMLElement | null>): Zoom {
  const [transform, setTransform] = useState<ZoomTransform>(zoomIdentity);
  const behaviour = useMemo(
    (): ZoomBehavior<HTMLElement, unknown> =>
      zoom<HTMLElement, unknown>()
        .scaleExtent([0.2, 8])
        .clickDistance(4)
        .filter(shouldHandleGesture)
        .on("zoom", (event: D3ZoomEvent<HTMLElement, unknown>): void => setTransform(event.transform)),
    [],
  );
  const selectSurface = (): ReturnType<typeof select<HTMLElement, unknown>> =>
    select(surface.current as HTMLElement);
  useEffect((): void => {
    selectSurface().call(behaviour).on("dblclick.zoom", null);
  }, []);
  return {
    transform,
    scaleBy: (factor: number): void => behaviour.scaleBy(selectSurface(), factor),
    panBy: (x: number, y: number): void =>
      behaviour.translateBy(selectSurface(), x / transform.k, y / transform.k),
    reset: (): void => behaviour.transform(selectSurface(), zoomIdentity),
  };
}
