// Computes layouts with Graphviz's dot engine, in a worker.

import { wrap } from "comlink";
import type { Point } from "./geometry";
import type { Graphviz } from "./graphviz.worker";
import GraphvizWorker from "./graphviz.worker?worker&inline";
import { hasDetailedLabels, LINE_HEIGHT } from "./labels";
import type {
  GraphLayout,
  LayoutInput,
  MeasuredEdge,
  MeasuredState,
  PositionedEdge,
  PositionedState,
} from "./layoutTypes";

/** The fields of Graphviz's JSON output that are used. */
interface GraphvizOutput {
  bb: string;
  objects: { name: string; pos: string }[];
  edges?: { id: string; pos?: string; lp?: string }[];
}

const POINTS_PER_INCH = 72;
const MAX_CACHED_LAYOUTS = 200;

const graphviz = wrap<Graphviz>(new GraphvizWorker());
/**
 * Keyed by DOT source. Most replay steps change numbers and highlights but no sizes, so they hit the cache.
 */
const layoutCache = new Map<string, GraphvizOutput>();

function formatDot({ graphView, states, edges, direction }: LayoutInput): string {
  const formatNode = ({ state, radius }: MeasuredState): string =>
    `${state.id} [shape=circle, width=${(2 * radius + 3) / POINTS_PER_INCH}]`;
  const formatEdge = ({ key, target, edge, lines, labelWidth }: MeasuredEdge): string => {
    const size = `width="${labelWidth}" height="${lines.length * LINE_HEIGHT + 6}"`;
    const box = `<<table border="0" cellspacing="0" cellpadding="0" fixedsize="true" ${size}><tr><td></td></tr></table>>`;
    const weight = !edge || (edge.is_tree_edge && graphView.hidden_edge_count > 0) ? 4 : 1;
    return `${edge?.source ?? `start${target}`} -> ${target} [id="${key}", weight=${weight}${lines.length > 0 ? `, label=${box}` : ""}]`;
  };
  // Graphviz reserves no horizontal space for a wide self-loop label, so a flat spacer node in the same rank
  // does.
  const formatSpacer = ({ edge, target, labelWidth }: MeasuredEdge): string => {
    const inches = labelWidth / POINTS_PER_INCH;
    if (edge?.source !== target || direction === "TB" || inches < 1) return "";
    return `{rank=same; ${target}; spacer${target} [shape=box, height=0.01, width=${inches - 0.3}]}`;
  };
  return `digraph {
    rankdir=${direction}; ${hasDetailedLabels(graphView) ? "nodesep=0.5; ranksep=0.7" : "nodesep=0.28; ranksep=0.4"}
    mclimit=2; nslimit=20; nslimit1=20
    node [label="", fixedsize=true, shape=point, width=0.01]
    ${[...states.map(formatNode), ...edges.map(formatEdge), ...edges.map(formatSpacer)].join("\n")}
  }`;
}

function parsePoint(text: string): Point {
  const [x, y] = text.replace("e,", "").split(",").map(Number);
  return { x, y };
}

export async function layOutWithGraphviz(input: LayoutInput): Promise<GraphLayout> {
  const dot = formatDot(input);
  const output = layoutCache.get(dot) ?? ((await graphviz.computeLayout(dot)) as GraphvizOutput);
  if (layoutCache.size >= MAX_CACHED_LAYOUTS) layoutCache.clear();
  layoutCache.set(dot, output);

  const edges = input.edges.flatMap((edge: MeasuredEdge): PositionedEdge[] => {
    const positionedElement = output.edges?.find(({ id }: { id: string }): boolean => id === edge.key);
    const [tip, ...spline] = positionedElement?.pos?.split(" ").map(parsePoint) ?? [];
    return tip
      ? [{ ...edge, spline, tip, label: positionedElement?.lp ? parsePoint(positionedElement.lp) : tip }]
      : [];
  });
  const states = input.states.map((measured: MeasuredState): PositionedState => {
    const positionedElement = output.objects.find(
      ({ name }: { name: string }): boolean => name === String(measured.state.id),
    );
    return { ...measured, ...parsePoint(positionedElement?.pos ?? "0,0") };
  });
  const [left, top, right, bottom] = output.bb.split(",").map(Number);
  return { ...input, states, edges, width: Math.abs(right - left), height: Math.abs(bottom - top) };
}
