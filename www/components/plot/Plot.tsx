// A line, scatter or bar plot, with a table of its values and downloads as PNG, SVG and CSV.

import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { formatCount, formatDataValue } from "../../lib/format";
import { useElementSize } from "../../lib/useElementSize";
import { Button, Menu, MenuItem } from "../controls";
import { Chart } from "./Chart";
import { saveCsv } from "./csv";
import { computePlotGeometry, type PlotGeometry, type ScreenPoint } from "./geometry";
import { type ImageFormat, saveImage } from "./image";
import { type Axis, buildTableRows, type PlotTableRow, type Series } from "./series";
import "./plot.css";

export type { Axis, DataPoint, Series } from "./series";

const MAX_TABLE_ROWS = 500;

export interface PlotProps {
  title: string;
  x: Axis;
  y: Axis;
  series: readonly Series[];
  /** The x value at which a vertical line is drawn, such as the current step. */
  markerX?: number;
  onSelectPoint?: (x: number, seriesIndex: number, pointIndex: number) => void;
  /** The height in pixels at the default font size. It scales with the root font size. */
  height?: number;
}

function ValueTable({ title, x, y, series }: PlotProps): JSX.Element {
  const rows = buildTableRows(series);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the table must be scrollable by keyboard
    <section class="plot-table" aria-label={`Table of ${title}`} tabIndex={0}>
      <table class="table">
        <thead>
          <tr>
            <th>Series</th>
            <th class="number">{x.label}</th>
            <th class="number">{y.label}</th>
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, MAX_TABLE_ROWS).map(
            (row: PlotTableRow, index: number): JSX.Element => (
              <tr key={index}>
                <td>{row[0]}</td>
                <td class="number">{formatDataValue(row[1])}</td>
                <td class="number">{formatDataValue(row[2])}</td>
              </tr>
            ),
          )}
        </tbody>
      </table>
      {rows.length > MAX_TABLE_ROWS && (
        <p class="hint">The CSV file contains all {formatCount(rows.length)} rows.</p>
      )}
    </section>
  );
}

function findNearestPoint(geometry: PlotGeometry, x: number, y: number): ScreenPoint | undefined {
  // Horizontal distance has triple weight, so that hovering above or below a line selects the point at that x.
  const measureDistance = (screenPoint: ScreenPoint): number =>
    Math.hypot(3 * (screenPoint.x - x), screenPoint.y - y);
  const selectCloser = (best: ScreenPoint | undefined, screenPoint: ScreenPoint): ScreenPoint =>
    best && measureDistance(best) <= measureDistance(screenPoint) ? best : screenPoint;
  return geometry.screenPoints.flat().reduce(selectCloser, undefined);
}

export function Plot(props: PlotProps): JSX.Element {
  const { title, x, y, series, markerX, onSelectPoint, height = 180 } = props;
  const areaRef = useRef<HTMLDivElement>(null);
  const size = useElementSize(areaRef);
  const [isTableVisible, setTableVisible] = useState(false);
  const [pointer, setPointer] = useState<{ x: number; y: number }>();
  const width = size ? size.width / size.fontScale : 0;
  const geometry = useMemo(
    (): PlotGeometry => computePlotGeometry(series, { x, y }, width, height),
    [series, JSON.stringify([x, y]), width, height],
  );

  const getPointerPosition = (event: MouseEvent): { x: number; y: number } => {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    return {
      x: ((event.clientX - box.left) * width) / box.width,
      y: ((event.clientY - box.top) * height) / box.height,
    };
  };
  const handleClick = (event: MouseEvent): void => {
    const position = getPointerPosition(event);
    const screenPoint = findNearestPoint(geometry, position.x, position.y);
    const point = screenPoint && series[screenPoint.seriesIndex]?.points[screenPoint.pointIndex];
    if (screenPoint && point) onSelectPoint?.(point[0], screenPoint.seriesIndex, screenPoint.pointIndex);
  };
  const screenPoint = pointer && findNearestPoint(geometry, pointer.x, pointer.y);
  const hoveredSeries = screenPoint && series[screenPoint.seriesIndex];
  const point = screenPoint && hoveredSeries?.points[screenPoint.pointIndex];

  const fileName = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  const saveAsImage = (format: ImageFormat): void =>
    void saveImage(areaRef.current?.querySelector(".chart") as SVGGElement, fileName, format);
  const saveTable = (): void =>
    void saveCsv(fileName, [["series", x.label, y.label], ...buildTableRows(series)]);

  return (
    <figure class="plot" aria-label={title}>
      <figcaption>
        <h3>{title}</h3>
        <Button
          variant="quiet"
          small
          icon="table"
          label={`Show the table of ${title}`}
          aria-pressed={isTableVisible}
          onClick={(): void => setTableVisible(!isTableVisible)}
        />
        <Menu small label="Save">
          <MenuItem onSelect={(): void => saveAsImage("png")}>Image as PNG</MenuItem>
          <MenuItem onSelect={(): void => saveAsImage("svg")}>Image as SVG</MenuItem>
          <MenuItem onSelect={saveTable}>Numbers as CSV</MenuItem>
        </Menu>
      </figcaption>
      <div ref={areaRef} class="plot-area" style={{ height: `${height / 16}rem` }}>
        {size && (
          // biome-ignore lint/a11y/useKeyWithClickEvents: selecting a point duplicates keyboard-accessible controls next to the plot
          <svg
            viewBox={`0 0 ${width} ${height}`}
            class={onSelectPoint ? "selectable" : undefined}
            role="img"
            aria-label={`${y.label} against ${x.label}`}
            onPointerMove={(event: PointerEvent): void => setPointer(getPointerPosition(event))}
            onPointerLeave={(): void => setPointer(undefined)}
            onClick={handleClick}
          >
            <Chart geometry={geometry} series={series} x={x} y={y} markerX={markerX} />
            {screenPoint && <circle class="plot-cursor" cx={screenPoint.x} cy={screenPoint.y} r={5.5} />}
          </svg>
        )}
        {screenPoint && hoveredSeries && point && (
          <p class={`plot-tooltip ${screenPoint.x > width / 2 ? "left" : "right"}`}>
            <strong>{hoveredSeries.labels?.[screenPoint.pointIndex] || hoveredSeries.name}</strong>{" "}
            {formatDataValue(point[1])}
            <br />
            {x.label} {formatDataValue(point[0])}
          </p>
        )}
        {isTableVisible && <ValueTable {...props} />}
      </div>
    </figure>
  );
}
