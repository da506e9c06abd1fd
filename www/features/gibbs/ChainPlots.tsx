// Plots of each chain's statistics against the sweep number.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Draw, RunEvent } from "#core";
import { type DataPoint, Plot, type Series } from "../../components/plot/Plot";
import { computeTrimmedRange, PLOT_HEIGHT } from "../../components/run/runPlots";
import { filterEvents, findLastEvent, type RunEventByType } from "../../lib/runEvents";

type ChainEvent = RunEventByType<"chain">;

interface Curves {
  heldOut: Series[];
  logProbability: Series[];
  statesInUse: Series[];
}

function buildCurves(events: readonly RunEvent[]): Curves {
  const eventsByChain: ChainEvent[][] = [];
  for (const event of filterEvents(events, "chain")) {
    eventsByChain[event.chain] ??= [];
    eventsByChain[event.chain].push(event);
  }
  const buildChainSeries = (getPoints: (event: ChainEvent) => DataPoint[]): Series[] =>
    eventsByChain.map(
      (chainEvents: ChainEvent[], chain: number): Series => ({
        name: String(chain + 1),
        points: chainEvents.flatMap(getPoints),
      }),
    );
  const buildDrawSeries = (getValue: (draw: Draw) => number): Series[] =>
    buildChainSeries(({ draws }: ChainEvent): DataPoint[] =>
      draws.map((draw: Draw): DataPoint => [draw.sweep, getValue(draw)]),
    );
  const averagePoints = filterEvents(events, "average").map(
    ({ sweep, held_out_bits }: RunEventByType<"average">): DataPoint => [sweep, held_out_bits],
  );
  const chainFits = buildChainSeries(({ sweep, held_out_bits: bits }: ChainEvent): DataPoint[] =>
    bits === undefined ? [] : [[sweep, bits]],
  );
  return {
    heldOut:
      averagePoints.length > 0 ? [...chainFits, { name: "Average", points: averagePoints, bold: true }] : [],
    logProbability: buildDrawSeries((draw: Draw): number => draw.log_probability),
    statesInUse: buildDrawSeries((draw: Draw): number => draw.states_in_use),
  };
}

export function ChainPlots({ events }: { events: readonly RunEvent[] }): JSX.Element {
  const { heldOut, logProbability, statesInUse } = useMemo((): Curves => buildCurves(events), [events]);
  const schedule = findLastEvent(events, "schedule");
  const commonProps = {
    x: { label: "sweep", min: 0, max: schedule?.sweeps },
    marker: schedule?.burn_in,
    height: PLOT_HEIGHT,
  };
  return (
    <div class="plot-grid">
      {heldOut.length > 0 && (
        <Plot
          {...commonProps}
          title="Held-out fit, by chain"
          y={{ label: "bits per symbol", ...computeTrimmedRange(heldOut) }}
          series={heldOut}
        />
      )}
      <Plot
        {...commonProps}
        title="Log-probability"
        y={{ label: "log₂, per symbol", ...computeTrimmedRange(logProbability) }}
        series={logProbability}
      />
      <Plot {...commonProps} title="States in use" y={{ label: "effective number" }} series={statesInUse} />
    </div>
  );
}
