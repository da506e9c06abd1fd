// The SVG elements for the states and edges of a figure. Their sizes and positions come from Rust.

import type { JSX } from "preact";
import type { FigureEdge, FigureLabelLine, FigureState } from "#core";
import { formatSvgPoint } from "../../../lib/format";
import type { WithOpacity } from "../animation";
import { joinClassNames } from "../shapes";

/** In layout units. They must match view/figure/text.rs and export/scene.rs. */
const LINE_HEIGHT = 14;
const BASELINE_OFFSET = 4.2;
const RING_INSET = 2.6;

function getBaseline(index: number, lineCount: number): number {
  return (index - (lineCount - 1) / 2) * LINE_HEIGHT + BASELINE_OFFSET;
}

export function getEdgeKey({ source, target }: FigureEdge): string {
  return `${source ?? "start"}-${target}`;
}

interface EdgeProps {
  edge: WithOpacity<FigureEdge>;
  index: number;
  className?: string;
}

export function EdgeElement({ edge, index, className }: EdgeProps): JSX.Element {
  const { spline, arrowhead } = edge.geometry;
  const path = `M${formatSvgPoint(spline[0])}C${spline.slice(1).map(formatSvgPoint).join(" ")}`;
  const strength = edge.colour === 0 ? edge.darkness : 0.6 + 0.4 * Math.abs(edge.colour);
  return (
    <g
      class={joinClassNames(
        "edge",
        className,
        edge.is_dashed && "dashed",
        edge.colour < 0 && "negative",
        edge.colour > 0 && "positive",
      )}
      style={{
        "--edge-strength": `${Math.round(100 * strength)}%`,
        "--edge-width": `${edge.stroke_width}px`,
      }}
      opacity={edge.opacity}
      data-edge={getEdgeKey(edge)}
      data-edge-index={index}
    >
      <title>{edge.description}</title>
      <path class="edge-hit-area" d={path} />
      <path class="edge-line" d={path} />
      <polygon class="edge-head" points={arrowhead.map(formatSvgPoint).join(" ")} />
    </g>
  );
}

export function EdgeLabelElement({ edge, index, className }: EdgeProps): JSX.Element {
  const { label, label_anchor: anchor } = edge.geometry;
  const x = { start: -1, middle: 0, end: 1 }[anchor] * (label.size.x / 2 - 1);
  const renderLine = ({ symbols, number }: FigureLabelLine, lineIndex: number): JSX.Element => (
    <text key={lineIndex} style={{ textAnchor: anchor }} x={x} y={getBaseline(lineIndex, edge.lines.length)}>
      <tspan class="edge-symbols">{symbols}</tspan>
      {symbols && number ? ` ${number}` : number}
    </text>
  );
  return (
    <g
      class={joinClassNames("edge-label", className)}
      opacity={edge.opacity}
      transform={`translate(${formatSvgPoint(label.centre)})`}
      data-label={getEdgeKey(edge)}
      data-edge-index={index}
    >
      <title>{edge.description}</title>
      {edge.lines.map(renderLine)}
    </g>
  );
}

interface StateProps {
  state: WithOpacity<FigureState>;
  /** The highlight intensity, from 0 to 1. */
  intensity: number;
  isSelected: boolean;
  /** Whether this state is in the tab order. The other states are reached with the arrow keys. */
  isTabStop: boolean;
}

export function StateElement({ state, intensity, isSelected, isTabStop }: StateProps): JSX.Element {
  const { bounds, lines, stop_label: stopLabel } = state;
  const lineCount = lines.length + (stopLabel ? 1 : 0);
  const renderOutline = (className: string, margin: number, opacity?: number): JSX.Element => (
    <rect
      class={className}
      x={-bounds.size.x / 2 - margin}
      y={-bounds.size.y / 2 - margin}
      width={bounds.size.x + 2 * margin}
      height={bounds.size.y + 2 * margin}
      rx={state.corner_radius + margin}
      opacity={opacity}
    />
  );
  const stopDescription =
    stopLabel && `, ${stopLabel}${state.name_style === "textbook" ? " for stopping" : ""}`;
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button
    <g
      class={joinClassNames("state", `${state.name_style}-name`, state.is_final && "final")}
      transform={`translate(${formatSvgPoint(bounds.centre)})`}
      opacity={state.opacity}
      data-state={state.id >= 0 ? state.id : undefined}
      data-ending={stopLabel ? state.stop_weight_fraction : undefined}
      role="button"
      tabindex={isTabStop ? 0 : -1}
      aria-label={`State ${lines.join(" ")}${stopDescription ?? ""}`}
      aria-pressed={isSelected}
    >
      {isSelected && renderOutline("state-glow", 4, 0.35)}
      {intensity > 0 && renderOutline("state-glow", 1.5 + 4 * intensity, 0.25 + 0.45 * intensity)}
      {renderOutline("state-body", 0)}
      {state.is_final && renderOutline("state-ring", -RING_INSET)}
      {lines.map(
        (line: string, index: number): JSX.Element => (
          <text key={index} class="state-name" y={getBaseline(index, lineCount)}>
            {index < lines.length - 1 ? `${line} ` : line}
          </text>
        ),
      )}{" "}
      {stopLabel && (
        <text class="state-stop" y={getBaseline(lineCount - 1, lineCount)}>
          {stopLabel}
        </text>
      )}
      {state.is_pinned && (
        <circle class="state-pin" cx={bounds.size.x / 2 - 3} cy={3 - bounds.size.y / 2} r={3} />
      )}
    </g>
  );
}
