// The merge replay's view of an automaton of any size, with its toolbars, search and tables.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { GraphView, VisibleState } from "#core";
import { formatCount, formatIntegerPercent, pluralize } from "../../lib/format";
import { useElementSize } from "../../lib/useElementSize";
import {
  getPanelView,
  MAX_REVEALED_STATES,
  selectedLabelMode,
  updatePanelView,
} from "../../state/graphViews";
import { Button, Menu, MenuItem, Notice } from "../controls";
import { type ActiveState, Diagram } from "./Diagram";
import { saveGraph } from "./export";
import { getPinnedElements, type Highlights } from "./highlights";
import type { GraphSource } from "./query";
import { StateCard } from "./StateCard";
import { StateSearch } from "./StateSearch";
import { ArcTable, MatrixView } from "./tables";
import { ModeControls, ZoomButtons } from "./tools";
import { useGraphLayout } from "./useGraphLayout";
import { useZoom } from "./useZoom";
import "./graph.css";
import "./diagram.css";

const PANEL = "replay";
const DETAIL_STEP = 1.5;
const MAX_VISIBLE_STATES = 120;

interface GraphPanelProps {
  source: GraphSource;
  /** The zoom is reset whenever this value changes. */
  resetKey?: unknown;
  highlights?: Highlights;
}

/** Describes how much of the automaton is visible. */
function formatSummary(graphView: GraphView, highlights: Highlights): string {
  const { states, total_state_count: totalCount, hidden_edge_count: hiddenEdgeCount } = graphView;
  const transitions = `${formatIntegerPercent(graphView.transition_coverage)} of transitions`;
  if (states.length >= totalCount) {
    if (hiddenEdgeCount === 0) return pluralize(totalCount, "state");
    return `${pluralize(totalCount, "state")}, ${pluralize(hiddenEdgeCount, "rare edge")} hidden: ${transitions} shown`;
  }
  const stateSummary = `${states.length} of ${formatCount(totalCount)} states shown`;
  // During a fold, the strings of the detached subtree are counted twice, so the coverage would be wrong.
  const isFolding = highlights.folding || (highlights.redirected && highlights.pair);
  if (isFolding) return stateSummary;
  return `${stateSummary}: ${formatIntegerPercent(graphView.visit_coverage)} of visits, ${transitions}`;
}

export function GraphPanel({ source, resetKey, highlights = {} }: GraphPanelProps): JSX.Element {
  const surface = useRef<HTMLDivElement>(null);
  const [viewport, zoom] = [useElementSize(surface), useZoom(surface)];
  const view = getPanelView(PANEL);
  const { displayMode = "graph", expandedStates = [], searchedStates = [], selection } = view;
  const [anchorState, setAnchorState] = useState<number>();
  const [hoveredState, setHoveredState] = useState<ActiveState>();
  const [cardSide, setCardSide] = useState<ActiveState["cardSide"]>("right");
  const [isSearching, setIsSearching] = useState(false);
  const [attemptCount, setAttemptCount] = useState(1);

  const fitGraph = (): void => {
    setAnchorState(undefined);
    zoom.reset();
  };
  useLayoutEffect(fitGraph, [resetKey]);
  const resetGraph = (): void => {
    updatePanelView(PANEL, {
      maxStates: undefined,
      expandedStates: undefined,
      searchedStates: undefined,
      selection: undefined,
    });
    fitGraph();
  };
  const selectState = (next: ActiveState | undefined): void => {
    if (next) setCardSide(next.cardSide);
    updatePanelView(PANEL, { selection: next && { type: "state", state: next.state } });
  };

  const labelMode = selectedLabelMode.value ?? "counts";
  const pinnedElements = getPinnedElements(highlights);
  const viewOptions = {
    ...pinnedElements,
    pinned_states: [...pinnedElements.pinned_states, ...searchedStates],
    expanded_states: expandedStates,
  };
  const job = viewport && {
    request: {
      source,
      viewOptions,
      labelMode,
      viewport,
      maxStates: view.maxStates,
    },
    highlights,
    resetKey,
  };
  const { result, error, pending } = useGraphLayout(job, [
    source,
    resetKey,
    JSON.stringify(highlights),
    labelMode,
    viewport,
    JSON.stringify([view.maxStates, expandedStates, searchedStates]),
    attemptCount,
  ]);
  const graphView = result?.layout.graphView;

  // The state limit is fixed on the first interaction, and then no longer adapts to the viewport.
  const revealState = (list: "expandedStates" | "searchedStates", state: number): void => {
    updatePanelView(PANEL, {
      maxStates: result?.maxStates,
      [list]: [...(view[list] ?? []), state].slice(-MAX_REVEALED_STATES),
    });
    setAnchorState(state);
  };
  const goToState = (state: number): void => {
    revealState("searchedStates", state);
    updatePanelView(PANEL, { displayMode: undefined, selection: { type: "state", state } });
    zoom.reset();
  };
  const scaleDetail = (factor: number): void => {
    const maxStates = Math.round((result?.maxStates ?? 1) * factor);
    updatePanelView(PANEL, { maxStates: Math.max(1, Math.min(MAX_VISIBLE_STATES, maxStates)) });
    setAnchorState(undefined);
  };
  // A step may have merged the selected or hovered state into another.
  const keepIfVisible = (candidateState: ActiveState | undefined): ActiveState | undefined =>
    graphView?.states.some(({ id }: VisibleState): boolean => id === candidateState?.state)
      ? candidateState
      : undefined;
  const pinnedState = keepIfVisible(
    selection?.type === "state" ? { state: selection.state, cardSide } : undefined,
  );
  const activeState =
    displayMode === "graph" && !isSearching ? (pinnedState ?? keepIfVisible(hoveredState)) : undefined;
  const isPartial =
    graphView !== undefined &&
    (graphView.states.length < graphView.total_state_count || graphView.hidden_edge_count > 0);
  const canShowMore = isPartial && (result?.maxStates ?? 0) < MAX_VISIBLE_STATES;

  return (
    <div class="graph" aria-busy={pending}>
      <div class="graph-toolbar">
        <ModeControls panel={PANEL} labelMode={graphView?.has_counts ? labelMode : undefined} />
        <span class="graph-tools">
          <Button
            variant="quiet"
            small
            icon="search"
            label="Find a state"
            aria-pressed={isSearching}
            onClick={(): void => setIsSearching(!isSearching)}
          />
          <Menu small label="Save" disabled={displayMode !== "graph"}>
            <MenuItem onSelect={(): void => void saveGraph("svg", surface.current ?? undefined)}>
              Picture as SVG
            </MenuItem>
            <MenuItem onSelect={(): void => void saveGraph("png", surface.current ?? undefined)}>
              Picture as PNG
            </MenuItem>
          </Menu>
        </span>
      </div>
      <div class="graph-body">
        <div ref={surface} class="graph-surface" inert={displayMode !== "graph"}>
          {displayMode === "graph" && result && viewport && (
            <Diagram
              result={result}
              viewport={viewport}
              zoom={zoom}
              title="The automaton"
              anchorState={anchorState}
              activeState={activeState?.state}
              onActivate={(next: ActiveState | undefined, trigger: "hover" | "focus"): void =>
                trigger === "hover" ? setHoveredState(next) : selectState(next)
              }
              onExpand={(state: number): void => revealState("expandedStates", state)}
            />
          )}
        </div>
        {displayMode === "matrix" && <MatrixView source={source} onGoTo={goToState} />}
        {displayMode === "table" && graphView && <ArcTable graphView={graphView} />}
        {error && (
          <Notice tone="error">
            The automaton could not be drawn: {error}{" "}
            <Button small onClick={(): void => setAttemptCount(attemptCount + 1)}>
              Try again
            </Button>
          </Notice>
        )}
        {activeState && result && (
          <StateCard
            {...activeState}
            source={result.request.source}
            hasCounts={result.layout.graphView.has_counts}
            onClose={pinnedState && ((): void => selectState(undefined))}
            onGoTo={goToState}
          />
        )}
        {isSearching && (
          <StateSearch
            source={source}
            onDone={(state?: number): void => {
              setIsSearching(false);
              if (state !== undefined) goToState(state);
            }}
          />
        )}
      </div>
      <div class="graph-toolbar graph-footer" inert={displayMode === "matrix"}>
        <p class="hint graph-summary">
          {result && formatSummary(result.layout.graphView, result.highlights)}
        </p>
        <span class="graph-tools">
          {(isPartial || view.maxStates !== undefined) && (
            <>
              <Button
                variant="quiet"
                small
                aria-label="Fewer states and edges"
                onClick={(): void => scaleDetail(1 / DETAIL_STEP)}
              >
                Fewer
              </Button>
              <Button
                variant="quiet"
                small
                aria-label="More states and edges"
                disabled={!canShowMore}
                onClick={(): void => scaleDetail(DETAIL_STEP)}
              >
                More
              </Button>
            </>
          )}
          <ZoomButtons zoom={zoom} onFit={fitGraph} />
          {view.maxStates !== undefined && (
            <Button variant="quiet" small icon="undo" label="Reset the picture" onClick={resetGraph} />
          )}
        </span>
      </div>
    </div>
  );
}
