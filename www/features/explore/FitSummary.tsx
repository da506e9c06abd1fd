// What the figure gives up: its held-out fit beside that of a Markov chain and of the full model.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { MemberSummary, SeriesSummary, SizeSummary } from "#core";
import { Button, Select, type SelectOption } from "../../components/controls";
import type { DrawnFigure } from "../../components/graph/figure/useFigure";
import { type DataPoint, Plot, type Series } from "../../components/plot/Plot";
import { useModelSummary } from "../../components/useModelSummary";
import { formatIntegerPercent, pluralize } from "../../lib/format";
import { run, setView, showError, startLearning } from "../../state";
import { chooseAutomaton, setStateCount } from "./exploreState";
import type { ResolvedAutomaton } from "./useExploredAutomaton";

/** A smaller relative difference in bits is reported as none. */
const MIN_REPORTED_DIFFERENCE = 0.005;
const PLOT_HEIGHT = 135;

function compareBits(bits: number, baselineBits: number, baseline: string): string {
  const difference = bits / baselineBits - 1;
  if (Math.abs(difference) < MIN_REPORTED_DIFFERENCE) return `as well as ${baseline}`;
  return `${formatIntegerPercent(Math.abs(difference))} ${difference > 0 ? "worse" : "better"} than ${baseline}`;
}

function describeFit(
  bits: number,
  fullBits: number | undefined,
  markovBits: number | undefined,
  isEventLog = false,
): string {
  const comparisons = [
    fullBits && compareBits(bits, fullBits, "the full model"),
    markovBits &&
      compareBits(
        bits,
        markovBits,
        `a chain that remembers only the last ${isEventLog ? "activity" : "symbol"}`,
      ),
  ].filter(Boolean);
  return comparisons.length > 0
    ? `This automaton predicts new ${isEventLog ? "cases" : "strings"} ${comparisons.join(", and ")}.`
    : "";
}

function buildFitSeries(
  { sizes, markov_chain: chain }: SeriesSummary,
  fullBits: number | undefined,
): Series[] {
  const points = sizes.flatMap(({ states, held_out_bits: bits }: SizeSummary): DataPoint[] =>
    bits === undefined ? [] : [[states, bits]],
  );
  const createLevel = (name: string, bits: number | undefined, paletteIndex: number): Series[] =>
    bits === undefined
      ? []
      : [
          {
            name,
            points: [
              [sizes[0].states, bits],
              [(sizes.at(-1) as SizeSummary).states, bits],
            ],
            dashed: true,
            paletteIndex,
          },
        ];
  return [
    { name: "By size", points },
    ...createLevel("Chain", chain.held_out_bits, 1),
    ...createLevel("Full model", fullBits, 2),
  ];
}

function AutomatonSelect({ automaton }: { automaton: ResolvedAutomaton }): JSX.Element | null {
  const { members, choice, hasSeries } = automaton;
  const options: SelectOption<string>[] =
    hasSeries || run.value ? [{ value: "compact", label: "Compact automaton" }] : [];
  members.forEach(
    ({ label, states, weight, is_displayed: isDisplayed }: MemberSummary, index: number): void => {
      // The samples of one chain have the same label, so the first one stands for them all.
      const isFirst = members.findIndex((member: MemberSummary): boolean => member.label === label) === index;
      const isOffered = isDisplayed ? !hasSeries : isFirst && weight > 0;
      if (isOffered || index === choice)
        options.push({ value: String(index), label: `${label} (${pluralize(states, "state")})` });
    },
  );
  const handleChange = (value: string): void => chooseAutomaton(value === "compact" ? value : Number(value));
  return options.length < 2 ? null : (
    <Select label="Automaton to draw" value={String(choice)} options={options} onChange={handleChange} />
  );
}

/** Learns the automaton with `stateCount` states as the model. With the same `seed`, it is the one on screen. */
function adoptSize(stateCount: number, seed: number): void {
  setView("tab", "explore");
  startLearning({ learner: "compact", settings: { states: String(stateCount) }, seed }).catch(showError);
}

export function FitSummary({
  automaton,
  drawnFigure,
}: {
  automaton: ResolvedAutomaton;
  drawnFigure: DrawnFigure;
}): JSX.Element {
  const { series, sizeIndex = 0 } = automaton;
  const [summary, displayedRun, size] = [useModelSummary(), run.value, series?.sizes[sizeIndex]];
  const isCompactRun = displayedRun?.recipe.learner === "compact";
  const fullBits = isCompactRun ? undefined : (summary?.first_fold_bits ?? summary?.held_out_bits);
  const plotSeries = useMemo(
    (): Series[] | undefined => series && buildFitSeries(series, fullBits),
    [series, fullBits],
  );
  const bits = size?.held_out_bits;
  const hasPlot = plotSeries !== undefined && bits !== undefined;
  return (
    <section class="fit-summary" aria-label="About the picture">
      <p>
        <span class="graph-summary">{drawnFigure.figure.caption}</span>{" "}
        {bits !== undefined &&
          describeFit(bits, fullBits, series?.markov_chain.held_out_bits, drawnFigure.options.is_event_log)}
      </p>
      {hasPlot && (
        <Plot
          title="Fit by size"
          x={{ label: "states", log: true }}
          y={{ label: "bits per symbol" }}
          series={plotSeries}
          markerX={size?.states}
          height={PLOT_HEIGHT}
          onSelectPoint={setStateCount}
        />
      )}
      <details open={!hasPlot} hidden={!size && !displayedRun && automaton.members.length < 2}>
        <summary>{hasPlot ? "Definitions and other automata" : "Other automata"}</summary>
        <div class="stack">
          <AutomatonSelect automaton={automaton} />
          {size && displayedRun && !(isCompactRun && summary?.states === size.states) && (
            <Button
              small
              title="Predictions and scores will then use this automaton"
              onClick={(): void => adoptSize(size.states, displayedRun.recipe.seed)}
            >
              Use this size as the model
            </Button>
          )}
          {hasPlot && (
            <p class="hint">
              Some strings were held out from learning. Bits per symbol measure how surprised a model is by
              each of their symbols, so fewer bits are better. The chain is a first-order Markov chain, which
              has one state for each symbol.
            </p>
          )}
        </div>
      </details>
    </section>
  );
}
