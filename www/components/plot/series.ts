// The types of a plot's data, with its colours and table rows.

export type DataPoint = readonly [x: number, y: number];

export interface Axis {
  label: string;
  log?: boolean;
  /** The limits of the axis. An omitted limit is computed from the data. */
  min?: number;
  max?: number;
}

export interface Series {
  name: string;
  points: readonly DataPoint[];
  style?: "line" | "points" | "both" | "bars";
  /** Draws a thick line, in the text colour unless `paletteIndex` is set. */
  bold?: boolean;
  dashed?: boolean;
  /** Defaults to the index of the series. */
  paletteIndex?: number;
  /** One label per point. It is drawn next to the point if it fits, and is always shown in the tooltip. */
  labels?: readonly string[];
}

const PALETTE_SIZE = 8;

export function getPaletteColour(index: number): string {
  return `var(--series-${(index % PALETTE_SIZE) + 1})`;
}

export function getSeriesColour(series: Series, index: number): string {
  return series.bold && series.paletteIndex === undefined
    ? "var(--foreground)"
    : getPaletteColour(series.paletteIndex ?? index);
}

export type PlotTableRow = [series: string, x: number, y: number];

export function buildTableRows(allSeries: readonly Series[]): PlotTableRow[] {
  return allSeries.flatMap(({ name, points, labels }: Series): PlotTableRow[] =>
    points.map(
      ([x, y]: DataPoint, index: number): PlotTableRow => [
        labels?.[index] ? `${name}: ${labels[index]}` : name,
        x,
        y,
      ],
    ),
  );
}
