// The Explore tab: the figure of the current model, its sliders, and the side panel.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { FigureOptions, FigureState, KeyEntry, Point, StateEdit } from "#core";
import { MenuItem, Notice } from "../../components/controls";
import { FigureKey } from "../../components/graph/figure/FigureMenus";
import { FigurePanel } from "../../components/graph/figure/FigurePanel";
import type { DrawnFigure } from "../../components/graph/figure/useFigure";
import { isReading, model, run, sample } from "../../state";
import {
  arcIntervals,
  edgeColouring,
  exploredAutomaton,
  exploreSelection,
  type GraphSelection,
  highlightedPath,
} from "../../state/explore";
import { getPanelView, MAX_FIGURE_STATES, updatePanelView } from "../../state/graphViews";
import { isStarting } from "../../state/learning";
import { DetailSliders } from "./DetailSliders";
import { applyStateEdit, EXPLORE_PANEL, getFigureEdits, setFigureEdits } from "./exploreState";
import { FitSummary } from "./FitSummary";
import { SelectionCard } from "./SelectionCard";
import { createStateMatcher, useExploredAutomaton } from "./useExploredAutomaton";
import "./explore.css";

interface ExploreViewProps {
  /** The sections of the side panel. */
  children?: ComponentChildren;
  /** Whether `children` need the whole side panel, so that the summary of the fit is omitted. */
  fillsPanel?: boolean;
}

function getPlaceholderText(): string {
  if (isReading.value) return "Reading the sample…";
  if (isStarting.value || run.value?.status === "running") return "Learning…";
  if (run.value) return "No model was learned.";
  return sample.value ? "Choose a learner, and press Learn." : "Paste some strings, or drop a file.";
}

function publishFigure(drawnFigure: DrawnFigure): void {
  const entries = drawnFigure.figure.states.map(({ id, name }: FigureState): [number, string] => [id, name]);
  const previousAutomaton = exploredAutomaton.peek();
  if (
    previousAutomaton?.model === drawnFigure.model &&
    JSON.stringify([...previousAutomaton.stateNames]) === JSON.stringify(entries)
  )
    return;
  exploredAutomaton.value = { model: drawnFigure.model, stateNames: new Map(entries) };
}

function Explorer({ children, fillsPanel }: ExploreViewProps): JSX.Element {
  const [fittedOptions, setFittedOptions] = useState<FigureOptions>();
  const [drawnFigure, setDrawnFigure] = useState<DrawnFigure>();
  const [draggedState, setDraggedState] = useState<StateEdit>();
  const { value: automaton, error, pending } = useExploredAutomaton(fittedOptions);
  useEffect((): void => drawnFigure && publishFigure(drawnFigure), [drawnFigure]);
  useEffect(
    (): (() => void) => (): void => {
      exploredAutomaton.value = undefined;
    },
    [],
  );

  const [storedEdits, view] = [getFigureEdits(automaton?.key), getPanelView(EXPLORE_PANEL)];
  const edits = draggedState
    ? applyStateEdit(storedEdits, draggedState, drawnFigure?.options.viewport)
    : storedEdits;
  const editState = (edit: StateEdit): void => {
    if (!automaton || !drawnFigure) return;
    setFigureEdits(automaton.key, applyStateEdit(storedEdits, edit, drawnFigure.options.viewport));
    // The default size depends on the screen, and a link must open the automaton that was edited.
    updatePanelView(EXPLORE_PANEL, {
      maxStates: automaton.series ? drawnFigure.figure.total_state_count : drawnFigure.figure.max_states,
    });
  };
  const moveState = ({ default_name }: FigureState, position: Point, isFinal: boolean): void => {
    setDraggedState(isFinal ? undefined : { default_name, position });
    if (isFinal) editState({ default_name, position });
  };
  const resetGraph = (): void => {
    if (automaton) setFigureEdits(automaton.key, { states: [] });
    updatePanelView(EXPLORE_PANEL, { maxStates: undefined, coverage: undefined });
  };
  const unpinStates = (): void => {
    const unpinnedEdits = storedEdits.states.map(({ position, ...rest }: StateEdit): StateEdit => rest);
    if (automaton)
      setFigureEdits(automaton.key, {
        states: unpinnedEdits.filter(({ name }: StateEdit): boolean => !!name),
      });
  };
  // Annotations refer to the automaton on screen, so they are omitted while the next one is drawn.
  const isAnnotated = automaton?.model === exploredAutomaton.value?.model;
  const options: FigureOptions = {
    edits: edits.states,
    colours: isAnnotated ? edgeColouring.value : undefined,
    intervals: (isAnnotated && arcIntervals.value) || [],
    ...(edits.viewport && { viewport: edits.viewport }),
    ...(automaton?.series && { max_states: MAX_FIGURE_STATES }),
  };
  const selection = exploreSelection.value;
  const colourKey =
    drawnFigure?.figure.key.filter(
      ({ icon }: KeyEntry): boolean => icon === "negative-edge" || icon === "positive-edge",
    ) ?? [];
  return (
    <div class="explore-layout" aria-busy={pending}>
      <section class="explore-figure" aria-label="The picture">
        <FigurePanel
          panel={EXPLORE_PANEL}
          model={automaton?.model}
          labelMode="counts"
          options={options}
          highlights={isAnnotated ? { path: highlightedPath.value } : {}}
          isMain
          resetKey={automaton?.key}
          selection={selection}
          onSelect={(next: GraphSelection | undefined): void => {
            exploreSelection.value = next;
          }}
          isDragging={draggedState !== undefined}
          onMove={moveState}
          createStateMatcher={createStateMatcher}
          onFit={setFittedOptions}
          onDraw={setDrawnFigure}
          controls={
            automaton && drawnFigure && <DetailSliders automaton={automaton} figure={drawnFigure.figure} />
          }
          viewMenuItems={
            <>
              <MenuItem disabled={!storedEdits.viewport} onSelect={unpinStates}>
                Unpin all states
              </MenuItem>
              <MenuItem
                hint="Restores the default size, edges, names and positions"
                disabled={
                  storedEdits.states.length === 0 &&
                  view.maxStates === undefined &&
                  view.coverage === undefined
                }
                onSelect={resetGraph}
              >
                Reset the picture
              </MenuItem>
            </>
          }
        />
      </section>
      <div class="explore-side">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the panel must be focusable to scroll by keyboard */}
        <section class="explore-panel" aria-label="About the automaton" tabIndex={0}>
          {error && <Notice tone="error">The automaton could not be loaded: {error}</Notice>}
          {drawnFigure && selection && (
            <SelectionCard drawnFigure={drawnFigure} selection={selection} onEdit={editState} />
          )}
          {colourKey.length > 0 && <FigureKey entries={colourKey} />}
          {children}
        </section>
        {automaton && drawnFigure && !selection && !fillsPanel && (
          <FitSummary automaton={automaton} drawnFigure={drawnFigure} />
        )}
      </div>
    </div>
  );
}

export function ExploreView(props: ExploreViewProps): JSX.Element {
  return model.value ? <Explorer {...props} /> : <p class="empty-state">{getPlaceholderText()}</p>;
}
