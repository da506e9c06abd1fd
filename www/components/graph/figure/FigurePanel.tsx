// The interactive figure of a finished automaton, with its menus, search and tables.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type {
  FigureOptions,
  FigureState,
  GraphQuery,
  GraphResponse,
  LabelMode,
  ModelHandle,
  StateEdit,
} from "#core";
import type { Remote } from "../../../engine";
import { type ElementSize, useElementSize } from "../../../lib/useElementSize";
import { sample } from "../../../state";
import type { GraphSelection } from "../../../state/explore";
import { getPanelView, mainFigure, selectedLabelMode, updatePanelView } from "../../../state/graphViews";
import { Button, Notice } from "../../controls";
import type { Point } from "../geometry";
import { getHighlightedEdges, getPinnedElements, type Highlights, type Pair } from "../highlights";
import type { GraphSource } from "../query";
import { StateCard } from "../StateCard";
import { StateSearch } from "../StateSearch";
import { FigureArcTable, MatrixView } from "../tables";
import { ZoomButtons } from "../tools";
import { useZoom } from "../useZoom";
import { FIGURE_MARGIN, FigureCanvas, MAX_FIGURE_SCALE } from "./FigureCanvas";
import { FigureMenus } from "./FigureMenus";
import type { StateMatcherFactory } from "./transition";
import { type DrawnFigure, useFigure } from "./useFigure";
import type { MoveHandler } from "./useStateDrag";
import "../graph.css";
import "../diagram.css";
import "./figure.css";

/** On a phone the page scrolls, so the figure may be this tall, in layout units, and the panel grows to fit it. */
const PHONE_VIEWPORT_HEIGHT = 820;
const PHONE_QUERY = "(width < 46rem)";
/** A card is taller if its automaton has more states than this. */
const MAX_SMALL_STATES = 8;
/** A path keeps at most this many of its hidden edges visible. */
const MAX_REQUIRED_EDGES = 40;

export interface FigurePanelProps {
  /** The name under which the view is stored. */
  panel: string;
  /** The model whose display automaton is drawn. While it is undefined, the previous figure stays. */
  model: Remote<ModelHandle> | undefined;
  /** The accessible name. */
  title?: string;
  highlights?: Highlights;
  /** The label mode to use until the user selects one. */
  labelMode: LabelMode;
  /** Overrides the options that the panel derives from its size and its stored view. */
  options?: FigureOptions;
  /** Whether the Export menu saves this figure. */
  isMain?: boolean;
  /** The zoom is reset whenever this value changes. */
  resetKey?: unknown;
  selection: GraphSelection | undefined;
  onSelect: (selection: GraphSelection | undefined) => void;
  /** Whether the hovered or selected state's table floats over the figure. */
  hasStateCard?: boolean;
  /** The content of the footer before its menus. */
  controls: ComponentChildren;
  viewMenuItems?: ComponentChildren;
  isDragging?: boolean;
  onMove?: MoveHandler;
  createStateMatcher?: StateMatcherFactory;
  /** Called with the options that fit the panel, before there is a model. */
  onFit?: (options: FigureOptions) => void;
  onDraw: (drawnFigure: DrawnFigure) => void;
}

function getViewport({ width, height, fontScale }: ElementSize, isPhone: boolean): Point {
  const toUnits = (length: number): number =>
    Math.max(100, Math.floor(length / fontScale) - 2 * FIGURE_MARGIN);
  return { x: toUnits(width), y: isPhone ? PHONE_VIEWPORT_HEIGHT : toUnits(height) };
}

/** Returns the height in pixels at which the figure fills the width of the panel. */
function getNaturalHeight({ figure }: DrawnFigure, { width }: ElementSize): number {
  const { x, y } = figure.bounds.size;
  const height = (y + 2 * FIGURE_MARGIN) * Math.min(width / (x + 2 * FIGURE_MARGIN), MAX_FIGURE_SCALE);
  return Math.ceil(Math.min(height, PHONE_VIEWPORT_HEIGHT + 2 * FIGURE_MARGIN));
}

/** Returns the source for tables and searches, which uses the state names of `drawn`. */
export function useFigureSource(drawnFigure: DrawnFigure | undefined): GraphSource | undefined {
  const edits = drawnFigure?.options.edits ?? [];
  return useMemo(
    (): GraphSource | undefined =>
      drawnFigure &&
      ((query: GraphQuery): Promise<GraphResponse> => drawnFigure.model.queryFigure(query, { edits })),
    [
      drawnFigure?.model,
      JSON.stringify(edits.map(({ default_name, name }: StateEdit): unknown => [default_name, name])),
    ],
  );
}

export function FigurePanel(props: FigurePanelProps): JSX.Element {
  const { panel, model, highlights = {}, selection, onSelect, title = "The automaton" } = props;
  const surface = useRef<HTMLDivElement>(null);
  const [size, zoom] = [useElementSize(surface), useZoom(surface)];
  const { displayMode = "graph", maxStates, coverage } = getPanelView(panel);
  const [hoveredState, setHoveredState] = useState<number>();
  const [isSearching, setIsSearching] = useState(false);
  useLayoutEffect(zoom.reset, [props.resetKey]);

  const [isPhone, labelMode] = [matchMedia(PHONE_QUERY).matches, selectedLabelMode.value ?? props.labelMode];
  const format = sample.value?.reading.options.format;
  const fittedOptions: FigureOptions | undefined = size && {
    viewport: getViewport(size, isPhone),
    label_mode: labelMode,
    is_event_log: format === "events" || format === "xes",
  };
  useLayoutEffect((): void => fittedOptions && props.onFit?.(fittedOptions), [JSON.stringify(fittedOptions)]);
  const selectedState = selection?.type === "state" ? selection.state : undefined;
  const selectedEdges: Pair[] = selection?.type === "edge" ? [[selection.source, selection.target]] : [];
  const { drawnFigure, error, pending } = useFigure(
    model &&
      fittedOptions && {
        model,
        options: { ...fittedOptions, max_states: maxStates, coverage, ...props.options },
        requiredStates: [
          ...getPinnedElements(highlights).pinned_states,
          ...(selectedState === undefined ? [] : [selectedState]),
        ],
        requiredEdges: [...getHighlightedEdges(highlights).slice(-MAX_REQUIRED_EDGES), ...selectedEdges],
      },
  );
  useLayoutEffect((): void => drawnFigure && props.onDraw(drawnFigure), [drawnFigure]);
  useEffect((): (() => void) | undefined => {
    if (!props.isMain) return undefined;
    mainFigure.value = drawnFigure;
    return (): void => {
      if (mainFigure.peek() === drawnFigure) mainFigure.value = undefined;
    };
  }, [drawnFigure]);

  const source = useFigureSource(drawnFigure);
  const goToState = (state: number): void => {
    updatePanelView(panel, { displayMode: undefined });
    onSelect({ type: "state", state });
    zoom.reset();
  };
  const isGraph = displayMode === "graph";
  const cardState = drawnFigure?.figure.states.find(
    ({ id }: FigureState): boolean => id === (selectedState ?? hoveredState),
  );
  const isLarge = (drawnFigure?.figure.total_state_count ?? 0) > MAX_SMALL_STATES;
  const bodyHeight =
    isPhone && isGraph && drawnFigure && size ? getNaturalHeight(drawnFigure, size) : undefined;
  return (
    <div class={`graph figure-panel ${isLarge ? "large" : ""}`} aria-busy={pending}>
      <div class="graph-body" style={{ height: bodyHeight && `${bodyHeight}px` }}>
        <div ref={surface} class="graph-surface" inert={!isGraph}>
          {isGraph && drawnFigure && size && (
            <FigureCanvas
              drawnFigure={drawnFigure}
              size={size}
              zoom={zoom}
              title={title}
              highlights={drawnFigure.model === model ? highlights : {}}
              selection={selection}
              isDragging={props.isDragging ?? false}
              createStateMatcher={props.createStateMatcher}
              onSelect={onSelect}
              onHover={setHoveredState}
              onMove={props.onMove}
            />
          )}
        </div>
        {displayMode === "matrix" && source && <MatrixView source={source} onGoTo={goToState} />}
        {displayMode === "table" && source && drawnFigure && (
          <FigureArcTable source={source} figure={drawnFigure.figure} />
        )}
        {error && <Notice tone="error">The automaton could not be drawn: {error}</Notice>}
        {props.hasStateCard && isGraph && !isSearching && drawnFigure && source && cardState && (
          <StateCard
            state={cardState.id}
            cardSide={cardState.bounds.centre.x > drawnFigure.figure.bounds.centre.x ? "left" : "right"}
            source={source}
            hasCounts={drawnFigure.figure.has_counts}
            onClose={selectedState === undefined ? undefined : (): void => onSelect(undefined)}
            onGoTo={goToState}
          />
        )}
        {isSearching && source && (
          <StateSearch
            source={source}
            onDone={(state?: number): void => {
              setIsSearching(false);
              if (state !== undefined) goToState(state);
            }}
          />
        )}
      </div>
      <div class="figure-footer">
        {props.controls}
        <span class="graph-tools">
          <Button
            variant="quiet"
            small
            icon="search"
            label="Find a state"
            aria-pressed={isSearching}
            onClick={(): void => setIsSearching(!isSearching)}
          />
          <ZoomButtons zoom={zoom} onFit={zoom.reset} />
          {drawnFigure && (
            <FigureMenus panel={panel} drawnFigure={drawnFigure} labelMode={labelMode}>
              {props.viewMenuItems}
            </FigureMenus>
          )}
        </span>
      </div>
    </div>
  );
}
