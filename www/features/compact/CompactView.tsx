// The view of a `compact` run: the automaton, and the held-out fit of every size.

import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import * as v from "valibot";
import type { ModelHandle, SeriesSummary, SizeSummary } from "#core";
import { Card, Notice, useQuery } from "../../components/controls";
import { Plot } from "../../components/plot/Plot";
import type { DataPoint, Series } from "../../components/plot/series";
import { type ModelPart, ModelPartCard } from "../../components/run/ModelPartCard";
import { PLOT_HEIGHT } from "../../components/run/runPlots";
import { SideCard } from "../../components/run/SideCard";
import { useModelSummary } from "../../components/useModelSummary";
import type { Remote } from "../../engine";
import { formatBits, formatCount, pluralize } from "../../lib/format";
import { filterEvents, type RunEventByType } from "../../lib/runEvents";
import { type DisplayedRun, model } from "../../state";
import { defineField } from "../../state/fields";

/** The number of states of the size to draw. If it is undefined, the model's own size is drawn. */
const watchedSize: Signal<number | undefined> = defineField<number | undefined>({
  key: "watchedSize",
  scope: "model",
  schema: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))),
  initial: undefined,
  link: { description: "the view of the automaton" },
});

function buildFitSeries({ sizes, markov_chain: chain }: SeriesSummary): Series[] {
  const points = sizes.flatMap(({ states, held_out_bits: bits }: SizeSummary): DataPoint[] =>
    bits === undefined ? [] : [[states, bits]],
  );
  const chainPoints: DataPoint[] =
    chain.held_out_bits === undefined ? [] : [[chain.states, chain.held_out_bits]];
  return [
    { name: "Best automaton found", style: "both", points },
    { name: "First-order Markov chain", style: "points", points: chainPoints },
  ];
}

interface SizeTableProps {
  sizes: SizeSummary[];
  drawnStateCount: number | undefined;
  onSelect: (stateCount: number) => void;
}

function SizeTable({ sizes, drawnStateCount, onSelect }: SizeTableProps): JSX.Element {
  return (
    <table class="table weight-table">
      <caption class="hint hide-when-presenting">
        These bits are measured on one held-out part of the sample. The figure above the picture may use
        several.
      </caption>
      <thead>
        <tr>
          <th>Size</th>
          <th class="number">Arcs</th>
          <th class="number">Held-out bits</th>
        </tr>
      </thead>
      <tbody>
        {sizes.map(
          ({ states, transitions, held_out_bits: bits }: SizeSummary): JSX.Element => (
            <tr key={states} class={states === drawnStateCount ? "current" : undefined}>
              <th scope="row">
                <button
                  type="button"
                  class="link"
                  aria-pressed={states === drawnStateCount}
                  onClick={(): void => onSelect(states)}
                >
                  {pluralize(states, "state")}
                </button>
              </th>
              <td class="number">{formatCount(transitions)}</td>
              <td class="number">{bits === undefined ? "–" : formatBits(bits)}</td>
            </tr>
          ),
        )}
      </tbody>
    </table>
  );
}

export function CompactView({ run }: { run: DisplayedRun }): JSX.Element {
  const { value: series, error } = useQuery(
    (): Promise<SeriesSummary | undefined> | undefined => model.value?.listSizes(),
    [model.value],
  );
  const modelStateCount = useModelSummary()?.states;
  const otherSize = series?.sizes.find(
    ({ states }: SizeSummary): boolean => states === watchedSize.value && states !== modelStateCount,
  );
  const drawnStateCount = otherSize?.states ?? modelStateCount;
  const part: ModelPart | undefined = otherSize && {
    title: `The best automaton with ${pluralize(otherSize.states, "state")}`,
    select: (fullModel: Remote<ModelHandle>): Promise<Remote<ModelHandle>> =>
      fullModel.selectSize(otherSize.states),
  };
  const selectSize = (stateCount: number): void => {
    watchedSize.value = stateCount === modelStateCount ? undefined : stateCount;
  };
  return (
    <>
      <div class="figure-layout">
        <ModelPartCard part={part} />
        <SideCard label="The sizes">
          <h2>The sizes</h2>
          {filterEvents(run.events, "notice").map(
            ({ text }: RunEventByType<"notice">): JSX.Element => (
              <p key={text}>{text}</p>
            ),
          )}
          <p>
            The learner merges states, splits states and redirects arcs, and keeps the best automaton of each
            size.
            {series &&
              modelStateCount &&
              ` The model is the one with ${pluralize(modelStateCount, "state")}. Select a size to draw it.`}
          </p>
          {error && <Notice tone="error">The sizes could not be listed: {error}</Notice>}
          {series && (
            <SizeTable sizes={series.sizes} drawnStateCount={drawnStateCount} onSelect={selectSize} />
          )}
        </SideCard>
      </div>
      {series?.markov_chain.held_out_bits !== undefined && (
        <Card>
          <Plot
            title="Held-out fit by size"
            x={{ label: "states", log: true }}
            y={{ label: "bits per symbol" }}
            series={buildFitSeries(series)}
            markerX={drawnStateCount}
            onSelectPoint={selectSize}
            height={PLOT_HEIGHT}
          />
        </Card>
      )}
    </>
  );
}
