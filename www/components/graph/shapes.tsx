// The SVG elements for states, edges and collapsed-state badges, in the textbook's style.

import type { JSX } from "preact";
import type { VisibleArc, VisibleEdge } from "#core";
import { formatProbability, formatSvgPoint } from "../../lib/format";
import type { AnimationFrame, WithOpacity } from "./animation";
import { CONNECTOR_LABEL_HALF_SIZE, type ConnectorRoute, getConnectorCurve } from "./connector";
import { evaluateSpline, type Point } from "./geometry";
import { type LabelLine, LINE_HEIGHT } from "./labels";
import type { PositionedEdge, PositionedState } from "./layoutTypes";

export function joinClassNames(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}

export function EdgeLine({
  item,
  className,
}: {
  item: WithOpacity<PositionedEdge>;
  className?: string;
}): JSX.Element {
  const { spline, tip, width, edge } = item;
  const base = spline.at(-1) as Point;
  const angle = (Math.atan2(tip.y - base.y, tip.x - base.x) * 180) / Math.PI;
  const arrowheadHalfWidth = 3 + width * 0.6;
  return (
    <g
      class={joinClassNames("edge", className, edge?.arcs.length === 0 && "elided")}
      opacity={item.opacity}
      data-edge={item.key}
    >
      <path
        class="edge-line"
        d={`M${formatSvgPoint(spline[0] as Point)}C${spline.slice(1).map(formatSvgPoint).join(" ")}`}
        stroke-width={width}
      />
      <path
        class="edge-head"
        d={`M0,0L-11.5,${arrowheadHalfWidth}L-10,0L-11.5,${-arrowheadHalfWidth}z`}
        transform={`translate(${formatSvgPoint(tip)}) rotate(${angle})`}
      />
    </g>
  );
}

function formatEdgeTooltip(edge: VisibleEdge): string {
  const lines = edge.arcs.map(
    (arc: VisibleArc): string => `${arc.symbol}  ${formatProbability(arc.probability, 3)}`,
  );
  return [...lines, ...(edge.omitted_arc_count > 0 ? [`and ${edge.omitted_arc_count} more`] : [])].join("\n");
}

export function EdgeLabel({
  item,
  className,
}: {
  item: WithOpacity<PositionedEdge>;
  className?: string;
}): JSX.Element {
  const { label, lines, edge } = item;
  return (
    <g
      class={joinClassNames("edge-label", className)}
      opacity={item.opacity}
      transform={`translate(${formatSvgPoint(label)})`}
      data-label={item.key}
    >
      {edge && <title>{formatEdgeTooltip(edge)}</title>}
      {lines.map(
        (line: LabelLine, index: number): JSX.Element => (
          <text key={index} y={(index - (lines.length - 1) / 2) * LINE_HEIGHT + 5}>
            <tspan class="edge-symbols">{line.symbols}</tspan>
            {line.symbols && line.number ? ` ${line.number}` : line.number}
          </text>
        ),
      )}
    </g>
  );
}

interface StateShapeProps {
  item: WithOpacity<PositionedState>;
  /** The highlight intensity, from 0 to 1. */
  intensity: number;
  hasHalo: boolean;
  /** Whether this state is in the tab order. The other states are reached with the arrow keys. */
  isTabStop: boolean;
}

export function StateShape({ item, intensity, hasHalo, isTabStop }: StateShapeProps): JSX.Element {
  const { state, radius, stop } = item;
  const role = state.role === "plain" ? "State" : `${state.role} state`;
  // The accessible name contains the visible texts in order, so that voice-control users can say what they
  // see.
  const nameParts = [
    `${role} ${state.label}`,
    stop && `${stop} for stopping`,
    state.collapsed && `${state.collapsed.state_count} collapsed after it`,
  ];
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button
    <g
      class={`state ${state.role}`}
      transform={`translate(${formatSvgPoint(item)})`}
      opacity={item.opacity}
      data-state={state.id}
      role="button"
      tabindex={isTabStop ? 0 : -1}
      aria-label={nameParts.filter(Boolean).join(", ")}
    >
      {hasHalo && <circle class="state-halo" r={radius + 5} />}
      {intensity > 0 && (
        <circle class="state-glow" r={radius + 2 + 6 * intensity} opacity={0.25 + 0.45 * intensity} />
      )}
      <circle class="state-body" r={radius} />
      {intensity > 0 && <circle class="state-tint" r={radius - 1} opacity={0.1 + 0.2 * intensity} />}
      {stop && <circle class="state-ring" r={radius - 3.5} />}
      <text class="state-name" y={stop ? -2 : 5}>
        {state.label}
      </text>{" "}
      {stop && (
        <text class="state-stop" y={13}>
          {stop}
        </text>
      )}
    </g>
  );
}

/** Candidate badge angles in order of preference, as multiples of 45 degrees clockwise from the right. */
const BADGE_OCTANTS = [2, 6, 1, 3, 7, 5, 0, 4];
const BADGE_CLEARANCE = 12;

/**
 * Finds the position on the circle of `owner` where a badge has the most clearance from edges, labels and
 * states.
 */
function findBadgePosition(
  owner: PositionedState,
  halfWidth: number,
  { states, edges }: AnimationFrame,
): Point {
  const { x, y, radius } = owner;
  const positions = BADGE_OCTANTS.map((octant: number): Point => {
    const angle = (octant * Math.PI) / 4;
    return { x: x + (radius + halfWidth - 6) * Math.cos(angle), y: y + (radius + 5) * Math.sin(angle) };
  });
  const getClearance = (position: Point): number => {
    const getDistance = (other: Point, width = 0, height = 0): number =>
      Math.max(
        Math.abs(other.x - position.x) - halfWidth - width / 2,
        Math.abs(other.y - position.y) - 9 - height / 2,
      );
    const getEdgeDistances = ({ spline, tip, label, labelWidth, lines }: PositionedEdge): number[] => [
      // The tail of an edge is less important than its arrowhead, so it needs less clearance.
      getDistance(spline[0]) + BADGE_CLEARANCE / 2,
      getDistance(tip),
      getDistance(spline[spline.length - 1]),
      getDistance(label, labelWidth, lines.length * LINE_HEIGHT),
    ];
    // A badge near another state could appear to belong to that state, so states need more clearance.
    const getStateDistance = (other: PositionedState): number =>
      other === owner
        ? BADGE_CLEARANCE
        : getDistance(other, 2 * other.radius, 2 * other.radius) - BADGE_CLEARANCE;
    return Math.min(BADGE_CLEARANCE, ...edges.flatMap(getEdgeDistances), ...states.map(getStateDistance));
  };
  return positions.reduce(
    (best: Point, position: Point): Point => (getClearance(position) > getClearance(best) ? position : best),
  );
}

/** A badge on a state's circle that shows the number of collapsed states after it. */
export function CollapsedBadge({
  item,
  frame,
}: {
  item: WithOpacity<PositionedState>;
  frame: AnimationFrame;
}): JSX.Element | null {
  const { state } = item;
  if (!state.collapsed) return null;
  const text = state.collapsed.is_lower_bound
    ? `${state.collapsed.state_count}+`
    : `+${state.collapsed.state_count}`;
  const halfWidth = 5 + 4.2 * text.length;
  const centre = findBadgePosition(item, halfWidth, frame);
  return (
    <g
      class="collapsed-badge"
      transform={`translate(${formatSvgPoint(centre)})`}
      opacity={item.opacity}
      data-collapsed={state.id}
    >
      <title>{`Show the collapsed states after ${state.label}`}</title>
      <rect x={-halfWidth} y={-9} width={2 * halfWidth} height={18} rx={9} />
      <text y={4.5}>{text}</text>
    </g>
  );
}

interface PairConnectorProps {
  from: PositionedState;
  to: PositionedState;
  route: ConnectorRoute;
  kind: "test" | "fold";
}

/** Marks the pair of states being tested or folded. The label distinguishes it from an edge. */
export function PairConnector({ from, to, route, kind }: PairConnectorProps): JSX.Element {
  const curve = getConnectorCurve(from, to, route.bends);
  const { x, y } = CONNECTOR_LABEL_HALF_SIZE;
  return (
    <g class={`connector connector-${kind}`}>
      <path d={`M${formatSvgPoint(from)}C${curve.slice(1).map(formatSvgPoint).join(" ")}`} />
      <g transform={`translate(${formatSvgPoint(evaluateSpline(curve, route.labelPosition))})`}>
        <rect x={-x} y={-y} width={2 * x} height={2 * y} rx={y} />
        <text y={4.5}>{kind}</text>
      </g>
    </g>
  );
}
