// Renders a plot's axes, series and legend. The legend is part of the SVG so that exported images include it.

import type { JSX } from "preact";
import { formatSvgPoint } from "../../lib/format";
import {
  FIRST_BASELINE,
  type PlotGeometry,
  type PositionedText,
  type ScreenPoint,
  SWATCH_WIDTH,
} from "./geometry";
import type { Tick } from "./scale";
import { type Axis, getSeriesColour, type Series } from "./series";

const MAX_BAR_WIDTH = 36;

function SeriesMarks({
  series,
  screenPoints,
  geometry,
}: {
  series: Series;
  screenPoints: ScreenPoint[];
  geometry: PlotGeometry;
}): JSX.Element {
  const { style = "line" } = series;
  const barWidth = Math.min(
    MAX_BAR_WIDTH,
    (0.7 * (geometry.right - geometry.left)) / geometry.screenPoints.flat().length,
  );
  const points = screenPoints.map(formatSvgPoint).join(" ");
  const renderMark = ({ x, y, pointIndex }: ScreenPoint): JSX.Element =>
    style === "bars" ? (
      <rect
        key={pointIndex}
        x={x - barWidth / 2}
        y={y}
        width={barWidth}
        height={geometry.bottom - y}
        rx={1.5}
      />
    ) : (
      <circle key={pointIndex} cx={x} cy={y} r={series.bold ? 4.5 : 3} />
    );
  return (
    <>
      {(style === "line" || style === "both") && <polyline points={points} />}
      {(style !== "line" || screenPoints.length === 1) && screenPoints.map(renderMark)}
    </>
  );
}

interface ChartProps {
  geometry: PlotGeometry;
  series: readonly Series[];
  x: Axis;
  y: Axis;
  markerX?: number;
}

export function Chart({ geometry, series, x, y, markerX }: ChartProps): JSX.Element {
  const { left, right, top, bottom } = geometry;
  const markerPosition = geometry.x.getPosition(markerX ?? Number.NaN);
  const renderSeries = (currentSeries: Series, index: number): JSX.Element => {
    const legendEntry = geometry.legend[index];
    const isLine = currentSeries.style !== "points" && currentSeries.style !== "bars";
    return (
      <g
        key={`${index} ${currentSeries.name}`}
        class={`series ${currentSeries.bold ? "bold" : ""} ${currentSeries.dashed ? "dashed" : ""}`}
        style={{ color: getSeriesColour(currentSeries, index) }}
      >
        <SeriesMarks
          series={currentSeries}
          screenPoints={geometry.screenPoints[index] ?? []}
          geometry={geometry}
        />
        {legendEntry && isLine && (
          <polyline
            points={`${legendEntry.x},${legendEntry.y - 4} ${legendEntry.x + SWATCH_WIDTH - 4},${legendEntry.y - 4}`}
          />
        )}
        {legendEntry && !isLine && <circle cx={legendEntry.x + 8} cy={legendEntry.y - 4} r={4} />}
        {legendEntry && (
          <text x={legendEntry.x + SWATCH_WIDTH} y={legendEntry.y}>
            {legendEntry.text}
          </text>
        )}
      </g>
    );
  };
  return (
    <g class="chart">
      {geometry.y.ticks.map(
        ({ value, text }: Tick): JSX.Element => (
          <g key={`y${value}`} transform={`translate(0,${Math.round(geometry.y.getPosition(value)) + 0.5})`}>
            <line class="grid" x1={left} x2={right} />
            <text x={left - 6} y={4} text-anchor="end">
              {text}
            </text>
          </g>
        ),
      )}
      {geometry.x.ticks.map(
        ({ value, text }: Tick): JSX.Element => (
          <g
            key={`x${value}`}
            transform={`translate(${Math.round(geometry.x.getPosition(value)) + 0.5},${bottom})`}
          >
            <line class="axis" y2={4} />
            <text y={16} text-anchor="middle">
              {text}
            </text>
          </g>
        ),
      )}
      <line class="axis" x1={left} x2={right} y1={bottom} y2={bottom} />
      <text x={right} y={bottom + 30} text-anchor="end">
        {x.label}
      </text>
      <text y={FIRST_BASELINE}>{y.label}</text>
      {markerPosition >= left && markerPosition <= right && (
        <line class="marker" x1={markerPosition} x2={markerPosition} y1={top - 4} y2={bottom} />
      )}
      {series.map(renderSeries)}
      {geometry.labels.map(
        (label: PositionedText): JSX.Element => (
          <text key={`${label.x} ${label.y}`} class="point-label" x={label.x} y={label.y}>
            {label.text}
          </text>
        ),
      )}
    </g>
  );
}
