// One table of a model check as a plot: observed fractions as bars, and simulated fractions as lines or marks.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { CheckCell, CheckTable, Simulation, SimulationSource } from "#core";
import { type DataPoint, Plot, type Series } from "../../components/plot/Plot";
import { getPaletteColour } from "../../components/plot/series";
import { formatCssPercent, formatPercent } from "../../lib/format";
import { capitalize, type Nouns } from "../../lib/nouns";
import { formatEvent } from "./PathItem";

const OBSERVED_PALETTE_INDEX = 7;
export const SOURCE_STYLES: Record<SimulationSource, { name: string; paletteIndex: number }> = {
  automaton: { name: "Displayed automaton", paletteIndex: 1 },
  model: { name: "Full model", paletteIndex: 0 },
};

export function formatCheckTitle({ kind, symbol = "" }: CheckTable, nouns: Nouns): string {
  return {
    lengths: `${capitalize(nouns.string)} lengths`,
    symbols: capitalize(nouns.symbols),
    runs: `Runs of “${formatEvent(symbol)}”`,
    bigrams: "Commonest pairs",
    trigrams: "Commonest triples",
  }[kind];
}

interface Props {
  table: CheckTable;
  simulations: Simulation[];
  nouns: Nouns;
}

function LengthPlot({ table, simulations, nouns }: Props): JSX.Element {
  const series = useMemo((): Series[] => {
    const listPoints = (getFraction: (cell: CheckCell) => number): DataPoint[] =>
      table.cells.map((cell: CheckCell): DataPoint => [cell.position ?? 0, 100 * getFraction(cell)]);
    const buildSimulatedSeries = ({ source }: Simulation, index: number): Series => ({
      ...SOURCE_STYLES[source],
      style: "both",
      dashed: source === "model",
      points: listPoints((cell: CheckCell): number => cell.simulated[index]),
    });
    const points = listPoints((cell: CheckCell): number => cell.observed);
    return [
      { name: "Sample", style: "bars", paletteIndex: OBSERVED_PALETTE_INDEX, points },
      ...simulations.map(buildSimulatedSeries),
    ];
  }, [table, simulations]);
  return (
    <Plot
      title={formatCheckTitle(table, nouns)}
      x={{ label: `Length (the last bar is ${table.cells.at(-1)?.label})` }}
      y={{ label: `% of ${table.kind === "runs" ? "runs" : nouns.strings}`, min: 0 }}
      series={series}
      height={220}
    />
  );
}

function FractionPlot({ table, simulations, nouns }: Props): JSX.Element {
  const maxFraction = Math.max(
    ...table.cells.flatMap((cell: CheckCell): number[] => [cell.observed, ...cell.simulated]),
  );
  const renderMark = ({ source }: Simulation, fraction: number | undefined): JSX.Element => (
    <span
      key={source}
      class={`fraction-mark ${source}-mark`}
      style={{
        left: fraction === undefined ? undefined : formatCssPercent(fraction / maxFraction),
        color: getPaletteColour(SOURCE_STYLES[source].paletteIndex),
      }}
    />
  );
  const describeCell = ({ observed, simulated }: CheckCell): string =>
    [
      `Sample ${formatPercent(observed)}`,
      ...simulations.map(
        ({ source }: Simulation, index: number): string =>
          `${SOURCE_STYLES[source].name} ${formatPercent(simulated[index])}`,
      ),
    ].join(", ");
  const renderRow = (cell: CheckCell): JSX.Element => (
    <li key={cell.label} title={describeCell(cell)}>
      <span>{formatEvent(cell.label)}</span>
      <span class="fraction-track" role="img" aria-label={describeCell(cell)}>
        <span class="fraction-bar" style={{ width: formatCssPercent(cell.observed / maxFraction) }} />
        {simulations.map(
          (simulation: Simulation, index: number): JSX.Element =>
            renderMark(simulation, cell.simulated[index]),
        )}
      </span>
      <span class="probability-value">{formatPercent(cell.observed)}</span>
    </li>
  );
  const title = formatCheckTitle(table, nouns);
  return (
    <figure class="fraction-plot" aria-label={title}>
      <h3>{title}</h3>
      <p class="fraction-key hint">
        <span>
          <span class="fraction-bar" /> Sample
        </span>
        {simulations.map(
          (simulation: Simulation): JSX.Element => (
            <span key={simulation.source}>
              {renderMark(simulation, undefined)} {SOURCE_STYLES[simulation.source].name}
            </span>
          ),
        )}
      </p>
      <ul>{table.cells.map(renderRow)}</ul>
    </figure>
  );
}

export function CheckPlot(props: Props): JSX.Element {
  const { kind } = props.table;
  return kind === "lengths" || kind === "runs" ? <LengthPlot {...props} /> : <FractionPlot {...props} />;
}
