// Renders a graph layout as SVG, and handles its pointer and keyboard input.

import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ElementSize } from "../../lib/useElementSize";
import { type AnimationFrame, type Camera, useAnimatedFrame } from "./animation";
import { type ConnectorRoute, routeConnector } from "./connector";
import type { Box } from "./geometry";
import { getHighlightedEdges, type Pair } from "./highlights";
import { ARROW_KEY_DIRECTIONS, findNeighbour, handleZoomKey } from "./keyboard";
import type { GraphLayout, PositionedEdge, PositionedState } from "./layoutTypes";
import { CollapsedBadge, EdgeLabel, EdgeLine, joinClassNames, PairConnector, StateShape } from "./shapes";
import type { LayoutResult } from "./useGraphLayout";
import type { Zoom } from "./useZoom";
import { getFitScale, MARGIN, MAX_SCALE, MIN_READABLE_SCALE } from "./viewportFit";

/** The hovered or focused state, and the side on which its card does not cover it. */
export interface ActiveState {
  state: number;
  cardSide: "left" | "right";
}

interface DiagramProps {
  result: LayoutResult;
  viewport: ElementSize;
  zoom: Zoom;
  title: string;
  /** The state to keep in the viewport when the layout is too large to fit at a readable scale. */
  anchorState?: number;
  activeState?: number;
  onActivate: (activeState: ActiveState | undefined, trigger: "hover" | "focus") => void;
  onExpand: (state: number) => void;
}

function computeCamera(
  layout: GraphLayout,
  viewport: ElementSize,
  anchorState: PositionedState | undefined,
): Camera {
  const scale =
    Math.max(getFitScale(layout, viewport), anchorState ? MIN_READABLE_SCALE : 0) * viewport.fontScale;
  const computeOffset = (viewportLength: number, size: number, focusCoordinate = 0): number => {
    const unusedLength = viewportLength - size * scale;
    return unusedLength >= 0
      ? unusedLength / 2
      : Math.max(unusedLength - MARGIN, Math.min(MARGIN, viewportLength / 2 - focusCoordinate * scale));
  };
  return {
    x: computeOffset(viewport.width, layout.width, anchorState?.x),
    y: computeOffset(viewport.height, layout.height, anchorState?.y),
    scale,
  };
}

/** Returns the visible region without `MARGIN`, in layout coordinates. */
function getVisibleBox({ x, y, scale }: Camera, { width, height }: ElementSize): Box {
  return {
    x: (width / 2 - x) / scale,
    y: (height / 2 - y) / scale,
    halfSize: { x: width / 2 / scale - MARGIN, y: height / 2 / scale - MARGIN },
  };
}

function getEventStateId(event: Event, kind: "state" | "collapsed"): number | undefined {
  const id = (event.target as Element).closest<SVGElement>(`[data-${kind}]`)?.dataset[kind];
  return id === undefined ? undefined : Number(id);
}

export function Diagram({
  result,
  viewport,
  zoom,
  title,
  anchorState,
  activeState,
  onActivate,
  onExpand,
}: DiagramProps): JSX.Element {
  const { layout, highlights } = result;
  const findState = (states: PositionedState[], id: number | undefined): PositionedState | undefined =>
    states.find(({ state }: PositionedState): boolean => state.id === id);
  const target = useMemo((): AnimationFrame => {
    const camera = computeCamera(layout, viewport, findState(layout.states, anchorState));
    return {
      states: layout.states,
      edges: layout.edges,
      camera,
      mergePair: highlights.folding ?? highlights.pair,
    };
  }, [result, viewport, anchorState]);
  const frame = useAnimatedFrame(target);
  const [focusedState, setFocusedState] = useState<number>();
  const tabStop = findState(layout.states, focusedState) ?? layout.states[0];

  const svg = useRef<SVGSVGElement>(null);
  const focusState = (id: number): void =>
    svg.current?.querySelector<SVGElement>(`[data-state="${id}"]`)?.focus({ preventScroll: true });
  const shouldFocusAnchor =
    anchorState !== undefined &&
    anchorState === activeState &&
    findState(frame.states, anchorState) !== undefined;
  // The search box or table that selected the anchor has been unmounted, so the focus moves to the anchor.
  useEffect((): void => {
    if (shouldFocusAnchor && document.activeElement === document.body) focusState(anchorState);
  }, [shouldFocusAnchor, anchorState]);

  const activateState = (event: Event, trigger: "hover" | "focus"): void => {
    const item = findState(layout.states, getEventStateId(event, "state"));
    const x = zoom.transform.applyX(target.camera.x + (item?.x ?? 0) * target.camera.scale);
    onActivate(
      item && { state: item.state.id, cardSide: x > viewport.width / 2 ? "left" : "right" },
      trigger,
    );
    if (trigger === "focus") setFocusedState(item?.state.id);
  };
  const handleClick = (event: MouseEvent): void => {
    const collapsedOwner = getEventStateId(event, "collapsed");
    if (collapsedOwner === undefined) activateState(event, "focus");
    else onExpand(collapsedOwner);
  };
  const handleKeyDown = (event: KeyboardEvent): void => {
    const [from, direction] = [
      findState(layout.states, getEventStateId(event, "state")),
      ARROW_KEY_DIRECTIONS[event.key],
    ];
    if (!from || event.ctrlKey || event.metaKey || event.altKey) return;
    if (direction && !event.shiftKey)
      focusState((findNeighbour(layout.states, from, direction) ?? from).state.id);
    else if (event.key === "Enter" || event.key === " ") onExpand(from.state.id);
    else if (event.key === "Escape") onActivate(undefined, "focus");
    else if (!handleZoomKey(event, zoom)) return;
    event.preventDefault();
    event.stopPropagation();
  };

  const highlightedKeys = new Set(
    getHighlightedEdges(highlights).map((pair: Pair): string => pair.join("-")),
  );
  const getEdgeClassName = ({ key, edge }: PositionedEdge): string =>
    joinClassNames(
      highlightedKeys.has(key) && "highlighted",
      activeState !== undefined && edge?.source !== activeState && edge?.target !== activeState && "dimmed",
    );
  const intensities = new Map([
    ...(highlights.path ?? []).map((state: number): Pair => [state, 0.4]),
    ...(highlights.intensities ?? []),
  ]);
  const connectedPair = highlights.folding ?? highlights.pair;
  const [destination, from] = [
    findState(frame.states, connectedPair?.[0]),
    findState(frame.states, connectedPair?.[1]),
  ];
  // The route is computed for the final layout, so that it does not change during the animation.
  const route = useMemo((): ConnectorRoute | undefined => {
    const [end, start] = [
      findState(layout.states, connectedPair?.[0]),
      findState(layout.states, connectedPair?.[1]),
    ];
    return start && end && routeConnector(layout, start, end, getVisibleBox(target.camera, viewport));
  }, [target]);
  const { x, y, scale } = frame.camera;

  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no fieldset
    <svg
      ref={svg}
      class="diagram"
      width={viewport.width}
      height={viewport.height}
      role="group"
      aria-label={`${title}. The arrow keys move between states, Enter shows collapsed states, and plus and minus zoom.`}
      // The opening scene uses these values to fit the static figure before the app starts.
      data-fit={`${layout.width} ${layout.height} ${MARGIN} ${MAX_SCALE}`}
      data-moving={frame !== target || undefined}
      onPointerOver={(event: PointerEvent): void => activateState(event, "hover")}
      onPointerLeave={(): void => onActivate(undefined, "hover")}
      onFocusIn={(event: FocusEvent): void => activateState(event, "focus")}
      onClick={handleClick}
      onKeyDown={handleKeyDown}
    >
      <g transform={`${zoom.transform} translate(${x},${y}) scale(${scale})`}>
        <g class="figure">
          {destination && from && route && (
            <PairConnector
              from={from}
              to={destination}
              route={route}
              kind={highlights.folding ? "fold" : "test"}
            />
          )}
          {frame.edges.map(
            (item: PositionedEdge): JSX.Element => (
              <EdgeLine key={item.key} item={item} className={getEdgeClassName(item)} />
            ),
          )}
          {frame.states.map(
            (item: PositionedState): JSX.Element => (
              <StateShape
                key={item.state.id}
                item={item}
                intensity={intensities.get(item.state.id) ?? 0}
                hasHalo={item === destination || item === from || item.state.id === activeState}
                isTabStop={item.state.id === tabStop?.state.id}
              />
            ),
          )}
          {frame.edges.map(
            (item: PositionedEdge): JSX.Element => (
              <EdgeLabel key={`label-${item.key}`} item={item} className={getEdgeClassName(item)} />
            ),
          )}
          {frame.states.map(
            (item: PositionedState): JSX.Element => (
              <CollapsedBadge key={`collapsed-${item.state.id}`} item={item} frame={frame} />
            ),
          )}
        </g>
      </g>
    </svg>
  );
}
