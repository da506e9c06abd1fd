// Computes the positions of a plot's axes, points, legend and labels.

import { getFontFamily, measureTextWidth } from "../../lib/textMetrics";
import { createScale, type Scale } from "./scale";
import type { Axis, DataPoint, Series } from "./series";

/** A data point in SVG coordinates. */
export interface ScreenPoint {
  x: number;
  y: number;
  seriesIndex: number;
  pointIndex: number;
}

export interface PositionedText {
  x: number;
  y: number;
  text: string;
}

export interface PlotGeometry {
  x: Scale;
  y: Scale;
  left: number;
  right: number;
  top: number;
  bottom: number;
  /** One array per series. */
  screenPoints: ScreenPoint[][];
  legend: PositionedText[];
  labels: PositionedText[];
}

const LINE_HEIGHT = 16;
export const FIRST_BASELINE = 10;
export const SWATCH_WIDTH = 17;
const MAX_LEGEND_ENTRIES = 12;
const LEGEND_GAP = 12;

let font: string | undefined;

function measureLabelWidth(text: string): number {
  font ??= `12px ${getFontFamily("ui")}`;
  return measureTextWidth(text, font);
}

/** The legend starts on the same line as the y-axis label, and wraps at `width`. */
function layOutLegend(allSeries: readonly Series[], yLabel: string, width: number): PositionedText[] {
  let [x, y] = [measureLabelWidth(yLabel) + LEGEND_GAP, FIRST_BASELINE];
  return allSeries
    .slice(0, allSeries.length > 1 ? MAX_LEGEND_ENTRIES : 0)
    .map(({ name }: Series): PositionedText => {
      const textWidth = SWATCH_WIDTH + measureLabelWidth(name);
      if (x > 0 && x + textWidth > width) [x, y] = [0, y + LINE_HEIGHT];
      x += textWidth + LEGEND_GAP;
      return { x: x - textWidth - LEGEND_GAP, y, text: name };
    });
}

/** Keeps the first, last, lowest and highest point in each pixel column, which leaves the rendered line unchanged. */
function decimatePoints(screenPoints: ScreenPoint[]): ScreenPoint[] {
  const keptPoints: ScreenPoint[] = [];
  for (let startIndex = 0, endIndex = 0; startIndex < screenPoints.length; startIndex = endIndex) {
    const firstPoint = screenPoints[startIndex] as ScreenPoint;
    let [lowPoint, highPoint] = [firstPoint, firstPoint];
    for (
      let point = screenPoints[endIndex];
      point && Math.abs(point.x - firstPoint.x) < 1;
      point = screenPoints[++endIndex]
    ) {
      if (point.y < lowPoint.y) lowPoint = point;
      if (point.y > highPoint.y) highPoint = point;
    }
    keptPoints.push(
      ...[...new Set([firstPoint, lowPoint, highPoint, screenPoints[endIndex - 1] as ScreenPoint])].sort(
        (a: ScreenPoint, b: ScreenPoint): number => a.pointIndex - b.pointIndex,
      ),
    );
  }
  return keptPoints;
}

/** Places each label right of, left of, above or below its point. A label with no free position is omitted. */
function layOutPointLabels(
  allSeries: readonly Series[],
  screenPoints: ScreenPoint[],
  width: number,
): PositionedText[] {
  const placedLabels: PositionedText[] = [];
  for (const point of screenPoints) {
    const text = allSeries[point.seriesIndex]?.labels?.[point.pointIndex];
    if (!text) continue;
    const textWidth = measureLabelWidth(text);
    const isPositionFree = ({ x, y }: PositionedText): boolean =>
      x >= 0 &&
      x + textWidth <= width &&
      placedLabels.every(
        (other: PositionedText): boolean =>
          Math.abs(other.y - y) > 13 ||
          other.x > x + textWidth ||
          other.x + measureLabelWidth(other.text) < x,
      ) &&
      screenPoints.every(
        (other: ScreenPoint): boolean =>
          Math.abs(other.y - y + 4) > 8 || other.x < x - 3 || other.x > x + textWidth + 3,
      );
    const offsets: DataPoint[] = [
      [8, 4],
      [-8 - textWidth, 4],
      [-textWidth / 2, -9],
      [-textWidth / 2, 17],
    ];
    const freePosition = offsets
      .map(([dx, dy]: DataPoint): PositionedText => ({ x: point.x + dx, y: point.y + dy, text }))
      .find(isPositionFree);
    if (freePosition) placedLabels.push(freePosition);
  }
  return placedLabels;
}

export function computePlotGeometry(
  allSeries: readonly Series[],
  axes: { x: Axis; y: Axis },
  width: number,
  height: number,
): PlotGeometry {
  const legend = layOutLegend(allSeries, axes.y.label, width);
  const [top, bottom, right] = [
    (legend.at(-1)?.y ?? FIRST_BASELINE) + LINE_HEIGHT - 2,
    height - 34,
    width - 14,
  ];
  const finitePoints = allSeries
    .flatMap((series: Series): readonly DataPoint[] => series.points)
    .filter(([, y]: DataPoint): boolean => Number.isFinite(y));
  const hasBars = allSeries.some((series: Series): boolean => series.style === "bars");
  const yValues = finitePoints.map(([, y]: DataPoint): number => y);
  const y = createScale(
    hasBars ? { min: 0, ...axes.y } : axes.y,
    yValues,
    [bottom, top],
    Math.max(3, (bottom - top) / 36),
  );
  const left =
    12 +
    Math.max(
      measureLabelWidth("00"),
      ...y.ticks.map(({ text }: { text: string }): number => measureLabelWidth(text)),
    );
  const inset = hasBars ? (right - left) / (2 * Math.max(2, finitePoints.length)) : 0;
  const xValues = finitePoints.map(([x]: DataPoint): number => x);
  const x = createScale(axes.x, xValues, [left + inset, right - inset], Math.max(2, (right - left) / 75));
  const screenPoints = allSeries.map(
    ({ points, style = "line" }: Series, seriesIndex: number): ScreenPoint[] => {
      const visiblePoints = points
        .map(
          ([dataX, dataY]: DataPoint, pointIndex: number): ScreenPoint => ({
            x: x.getPosition(dataX),
            y: y.getPosition(dataY),
            seriesIndex,
            pointIndex,
          }),
        )
        // This also removes values that have no position on an axis, such as infinity, or 0 on a log scale.
        .filter(
          (point: ScreenPoint): boolean =>
            Number.isFinite(point.x) && point.y >= top - 1 && point.y <= bottom + 1,
        );
      return style === "line" ? decimatePoints(visiblePoints) : visiblePoints;
    },
  );
  return {
    x,
    y,
    left,
    right,
    top,
    bottom,
    screenPoints,
    legend,
    labels: layOutPointLabels(allSeries, screenPoints.flat(), width),
  };
}
