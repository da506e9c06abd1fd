// The States and Edges sliders below the figure.

import type { JSX, TargetedEvent } from "preact";
import type { Figure, SizeSummary } from "#core";
import { getPanelView, MAX_FIGURE_STATES, updatePanelView } from "../../state/graphViews";
import { EXPLORE_PANEL, setStateCount } from "./exploreState";
import type { ResolvedAutomaton } from "./useExploredAutomaton";

interface StepSliderProps {
  label: string;
  description: string;
  /** The values, in increasing order. */
  steps: number[];
  index: number;
  valueText: string;
  onChange: (value: number) => void;
}

function StepSlider({ label, description, steps, index, valueText, onChange }: StepSliderProps): JSX.Element {
  return (
    <label class="slider detail-slider" title={description}>
      {label}
      <input
        type="range"
        aria-label={label}
        aria-valuetext={valueText}
        max={steps.length - 1}
        value={index}
        disabled={steps.length < 2}
        onInput={(event: TargetedEvent<HTMLInputElement>): void =>
          onChange(steps[event.currentTarget.valueAsNumber])
        }
      />
      <span>{valueText}</span>
    </label>
  );
}

/** Rounds down, so that the coverage is never overstated. */
function formatCoverage(coverage: number): string {
  return `${coverage >= 0.99 ? Math.floor(1000 * coverage) / 10 : Math.floor(100 * coverage)}%`;
}

export function DetailSliders({
  automaton,
  figure,
}: {
  automaton: ResolvedAutomaton;
  figure: Figure;
}): JSX.Element {
  const view = getPanelView(EXPLORE_PANEL);
  const stateCounts =
    automaton.series?.sizes.map((size: SizeSummary): number => size.states) ??
    Array.from(
      { length: Math.min(figure.total_state_count, MAX_FIGURE_STATES) },
      (_: unknown, index: number): number => index + 1,
    );
  const maxStates = view.maxStates ?? (automaton.series ? figure.total_state_count : figure.max_states);
  const stateIndex = Math.max(
    0,
    stateCounts.findLastIndex((count: number): boolean => count <= maxStates),
  );
  const steps = figure.coverage_steps;
  const coverageIndex = steps.findIndex(
    (step: number): boolean => step >= (view.coverage ?? figure.coverage),
  );
  return (
    <>
      <StepSlider
        label="States"
        description={
          automaton.series
            ? "Each size is the best automaton that was found with that many states"
            : "How many of the most visited states are drawn"
        }
        steps={stateCounts}
        index={stateIndex}
        valueText={String(figure.states.length)}
        onChange={setStateCount}
      />
      <StepSlider
        label="Edges"
        description="The share of all transitions that the drawn edges account for"
        steps={steps}
        index={coverageIndex < 0 ? steps.length - 1 : coverageIndex}
        valueText={formatCoverage(figure.coverage)}
        onChange={(coverage: number): void => updatePanelView(EXPLORE_PANEL, { coverage })}
      />
    </>
  );
}
