// Renders a figure as SVG, and handles its pointer and keyboard input.

import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { FigureEdge, FigureState, Rectangle } from "#core";
import type { ElementSize } from "../../../lib/useElementSize";
import type { GraphSelection } from "../../../state/explore";
import { type Camera, useTransition } from "../animation";
import type { Point } from "../geometry";
import { getHighlightedEdges, type Highlights, type Pair } from "../highlights";
import { ARROW_KEY_DIRECTIONS, findNeighbour, handleZoomKey } from "../keyboard";
import { joinClassNames } from "../shapes";
import type { Zoom } from "../useZoom";
import { EdgeElement, EdgeLabelElement, StateElement } from "./elements";
import {
  createFigureTransition,
  type FigureFrame,
  isSameState,
  type StateMatcherFactory,
} from "./transition";
import { type DrawnFigure, listEdgeSteps } from "./useFigure";
import { type MoveHandler, useStateDrag } from "./useStateDrag";

/** The space around a figure, in layout units. */
export const FIGURE_MARGIN = 8;
export const MAX_FIGURE_SCALE = 1.45;
/** The distance by which Alt and an arrow key move a state, in layout units. */
const KEYBOARD_MOVE_STEP = 10;

interface FigureCanvasProps {
  drawnFigure: DrawnFigure;
  size: ElementSize;
  zoom: Zoom;
  title: string;
  highlights: Highlights;
  selection?: GraphSelection;
  /** While a state is dragged, the camera stays still and changes are not animated. */
  isDragging: boolean;
  createStateMatcher?: StateMatcherFactory;
  onSelect: (selection: GraphSelection | undefined) => void;
  onHover: (state: number | undefined) => void;
  onMove?: MoveHandler;
}

function computeFigureCamera({ centre, size }: Rectangle, { width, height, fontScale }: ElementSize): Camera {
  const [paddedWidth, paddedHeight] = [size.x + 2 * FIGURE_MARGIN, size.y + 2 * FIGURE_MARGIN];
  const scale = Math.min(width / paddedWidth, height / paddedHeight, MAX_FIGURE_SCALE * fontScale);
  return { x: width / 2 - centre.x * scale, y: height / 2 - centre.y * scale, scale };
}

function getDataNumber(event: Event, attribute: string): number | undefined {
  const value = (event.target as Element).closest(`[${attribute}]`)?.getAttribute(attribute);
  return value ? Number(value) : undefined;
}

export function FigureCanvas(props: FigureCanvasProps): JSX.Element {
  const { drawnFigure, size, zoom, title, highlights, selection, isDragging, onSelect, onHover, onMove } =
    props;
  const { figure, model } = drawnFigure;
  const camera = useRef<Camera>(undefined);
  const target = useMemo((): FigureFrame => {
    if (!isDragging || !camera.current) camera.current = computeFigureCamera(figure.bounds, size);
    return { model, states: figure.states, edges: figure.edges, camera: camera.current };
  }, [figure, size, isDragging]);
  const frame = useTransition(
    target,
    (from: FigureFrame, to: FigureFrame): ((t: number) => FigureFrame) | undefined => {
      if (isDragging) return undefined;
      const isMatch = from.model === to.model ? undefined : props.createStateMatcher?.(from.model, to.model);
      return createFigureTransition(from, to, isMatch ?? isSameState);
    },
  );
  const drag = useStateDrag(target.camera.scale * zoom.transform.k, onMove);
  const [hoveredState, setHoveredState] = useState<number>();
  const findState = (id: number | undefined): FigureState | undefined =>
    figure.states.find((state: FigureState): boolean => state.id === id);
  const getEventState = (event: Event): FigureState | undefined =>
    findState(getDataNumber(event, "data-state"));
  const selectedState = findState(selection?.type === "state" ? selection.state : undefined);

  const svg = useRef<SVGSVGElement>(null);
  const focusState = (id: number): void =>
    svg.current?.querySelector<SVGElement>(`[data-state="${id}"]`)?.focus({ preventScroll: true });
  // If the search box or table that selected the state has been unmounted, the focus moves to the state.
  const hasRendered = useRef(false);
  useEffect((): void => {
    if (hasRendered.current && selectedState && document.activeElement === document.body)
      focusState(selectedState.id);
    hasRendered.current = true;
  }, [selectedState?.id, frame === target]);

  const hoverState = (state: number | undefined): void => {
    setHoveredState(state);
    onHover(state);
  };
  const handleClick = (event: MouseEvent): void => {
    if (drag.consumeClick()) return;
    const [state, edge] = [getEventState(event), figure.edges[getDataNumber(event, "data-edge-index") ?? -1]];
    const step = edge && listEdgeSteps(edge)[0];
    if (state) onSelect({ type: "state", state: state.id });
    else onSelect(step && { type: "edge", source: step[0], target: step[1] });
  };
  const handlePointerDown = (event: PointerEvent): void => {
    const state = getEventState(event);
    // A touch drags only the selected state, so that other touches can scroll the page.
    const canDrag = event.button === 0 && (event.pointerType !== "touch" || state === selectedState);
    if (state && onMove && canDrag) drag.startDrag(event, state);
  };
  const preventPan = (event: Event): void => {
    const state = onMove && getEventState(event);
    if (state && (event.type === "mousedown" || state === selectedState)) event.stopPropagation();
  };
  const handleKeyDown = (event: KeyboardEvent): void => {
    const [state, direction] = [getEventState(event), ARROW_KEY_DIRECTIONS[event.key]];
    if (!state || event.ctrlKey || event.metaKey || (event.altKey && !(direction && onMove))) return;
    const { centre } = state.bounds;
    if (event.altKey) {
      const [x, y] = [
        centre.x + direction[0] * KEYBOARD_MOVE_STEP,
        centre.y + direction[1] * KEYBOARD_MOVE_STEP,
      ];
      onMove?.(state, { x, y }, true);
    } else if (direction && !event.shiftKey) {
      const centres = figure.states.map(({ id, bounds }: FigureState): Point & { id: number } => ({
        id,
        ...bounds.centre,
      }));
      const { id } = findNeighbour(centres, centre, direction) ?? state;
      focusState(id);
      onSelect({ type: "state", state: id });
    } else if (event.key === "Enter" || event.key === " ") onSelect({ type: "state", state: state.id });
    else if (event.key === "Escape") onSelect(undefined);
    else if (!handleZoomKey(event, zoom)) return;
    event.preventDefault();
    event.stopPropagation();
  };

  const pathSteps = getHighlightedEdges(highlights);
  const selectedSteps: Pair[] = selection?.type === "edge" ? [[selection.source, selection.target]] : [];
  const highlightedSteps = new Set([...pathSteps, ...selectedSteps].map(String));
  const activeState = pathSteps.length > 0 ? undefined : (findState(hoveredState) ?? selectedState)?.id;
  const getEdgeClassName = (edge: FigureEdge): string => {
    const isHighlighted = listEdgeSteps(edge).some((step: Pair): boolean =>
      highlightedSteps.has(String(step)),
    );
    const isDimmed = activeState !== undefined && edge.source !== activeState && edge.target !== activeState;
    return joinClassNames(
      isHighlighted && "highlighted",
      isDimmed && !isHighlighted && !isDragging && "dimmed",
    );
  };
  const edgeClassNames = frame.edges.map(getEdgeClassName);
  const intensities = new Map([
    ...(highlights.path ?? []).map((state: number): Pair => [state, 0.3]),
    ...(highlights.intensities ?? []),
  ]);
  const { x, y, scale } = frame.camera;
  const moveHint = onMove ? " Alt and an arrow key move a state." : "";
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no fieldset
    <svg
      ref={svg}
      class={joinClassNames("diagram finished", onMove && "editable")}
      width={size.width}
      height={size.height}
      role="group"
      aria-label={`${title}. The arrow keys move between states, Enter selects one, and plus and minus zoom.${moveHint}`}
      data-moving={frame !== target || undefined}
      onPointerOver={(event: PointerEvent): void =>
        hoverState(event.pointerType === "touch" ? undefined : getEventState(event)?.id)
      }
      onPointerLeave={(): void => hoverState(undefined)}
      onPointerDown={handlePointerDown}
      onMouseDown={preventPan}
      onTouchStart={preventPan}
      onTouchMove={(event: TouchEvent): void =>
        void (onMove && selectedState && getEventState(event) === selectedState && event.preventDefault())
      }
      onClick={handleClick}
      onKeyDown={handleKeyDown}
    >
      <g transform={`${zoom.transform} translate(${x},${y}) scale(${scale})`}>
        <g class="figure">
          {frame.edges
            .map(
              (edge: FigureEdge, index: number): JSX.Element => (
                <EdgeElement key={index} edge={edge} index={index} className={edgeClassNames[index]} />
              ),
            )
            .reverse()}
          {frame.states.map(
            (state: FigureState, index: number): JSX.Element => (
              <StateElement
                key={state.id >= 0 ? state.id : `merged-${index}`}
                state={state}
                intensity={intensities.get(state.id) ?? 0}
                isSelected={state.id === selectedState?.id}
                isTabStop={state.id === (selectedState ?? figure.states[0]).id}
              />
            ),
          )}
          {frame.edges.map(
            (edge: FigureEdge, index: number): JSX.Element => (
              <EdgeLabelElement
                key={`label-${index}`}
                edge={edge}
                index={index}
                className={edgeClassNames[index]}
              />
            ),
          )}
        </g>
      </g>
    </svg>
  );
}
