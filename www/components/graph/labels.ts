// Formats and measures the labels of states and edges.

import type { GraphView, VisibleArc, VisibleEdge, VisibleState } from "#core";
import { formatCompact, formatFixed, formatProbability } from "../../lib/format";
import { getFontFamily, measureTextWidth } from "../../lib/textMetrics";

export type LabelMode = "counts" | "probabilities";

/** One line of an edge's label. */
export interface LabelLine {
  symbols: string;
  number: string;
}

/** In layout units, like the sizes below. The font sizes must match diagram.css. */
export const LINE_HEIGHT = 16;
const FONT_SIZE = 14;
const STATE_FONT_SIZE = 16;
const MIN_RADIUS = 22;
/** The number of characters above which a symbol name is wrapped or truncated. */
const MAX_LINE_LENGTH = 13;
/** An automaton with at most this many states gets three decimal places and more label lines. */
const MAX_DETAILED_STATES = 4;

/** Replaces a whitespace symbol with a visible character. */
export function formatSymbol(symbol: string): string {
  return symbol.trim() === "" ? "␣" : symbol;
}

export function truncateText(text: string, maxLength: number): string {
  const characters = [...text];
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join("")}…` : text;
}

/** Wraps a long name onto two lines, at the space nearest to its middle. */
function wrapName(name: string): string[] {
  const middle = Math.min(name.length / 2, MAX_LINE_LENGTH);
  const spaces = [...name.matchAll(/ /g)].map((match: RegExpExecArray): number => match.index);
  const [space] = spaces.sort(
    (left: number, right: number): number => Math.abs(left - middle) - Math.abs(right - middle),
  );
  if (name.length <= MAX_LINE_LENGTH || space === undefined) return [truncateText(name, MAX_LINE_LENGTH + 5)];
  return [
    truncateText(name.slice(0, space), MAX_LINE_LENGTH + 3),
    truncateText(name.slice(space + 1), MAX_LINE_LENGTH),
  ];
}

/**
 * Removes the arcs whose probability rounds to 0, unless no arc would remain. The tooltip and the state's
 * table still list them.
 */
function omitNegligibleArcs(edge: VisibleEdge): VisibleEdge {
  const arcs = edge.arcs.filter((arc: VisibleArc): boolean => arc.probability >= 0.005);
  return arcs.length > 0 && edge.omitted_arc_count === 0 ? { ...edge, arcs } : edge;
}

export function hasDetailedLabels(graphView: GraphView): boolean {
  return graphView.total_state_count <= MAX_DETAILED_STATES;
}

export class LabelFormatter {
  private readonly isDetailed: boolean;
  private readonly fonts: Record<"math" | "ui", string> = {
    math: getFontFamily("math"),
    ui: getFontFamily("ui"),
  };

  constructor(
    graphView: GraphView,
    private readonly labelMode: LabelMode,
  ) {
    this.isDetailed = hasDetailedLabels(graphView);
  }

  formatStop(state: VisibleState): string {
    return state.stop > 0
      ? this.formatWeight({ weight: state.stop, probability: state.stop / state.visits })
      : "";
  }

  measureRadius(state: VisibleState): number {
    const nameWidth = measureTextWidth(state.label, `italic ${STATE_FONT_SIZE}px ${this.fonts.math}`);
    const stopWidth = measureTextWidth(this.formatStop(state), `${FONT_SIZE}px ${this.fonts.ui}`);
    const requiredRadius =
      state.stop > 0 ? Math.hypot(Math.max(nameWidth, stopWidth) / 2, 13) + 5 : nameWidth / 2 + 6;
    return Math.max(MIN_RADIUS, 2 * Math.ceil(requiredRadius / 2));
  }

  /**
   * Returns one entry per arc if there are few arcs. Otherwise lists the most frequent symbols with the
   * edge's total.
   */
  formatEdgeLines(fullEdge: VisibleEdge): LabelLine[] {
    const edge = this.isDetailed || this.labelMode === "counts" ? fullEdge : omitNegligibleArcs(fullEdge);
    const names = edge.arcs.map((arc: VisibleArc): string => formatSymbol(arc.symbol));
    const createLines = (parts: string[], number: string): LabelLine[] =>
      parts.map(
        (symbols: string, index: number): LabelLine => ({
          symbols,
          number: index === parts.length - 1 ? number : "",
        }),
      );
    const arcCount = names.length + edge.omitted_arc_count;
    const hasShortNames = names.every((name: string): boolean => name.length <= 3);
    if (arcCount <= (this.isDetailed ? 3 : hasShortNames ? 2 : 1)) {
      // A colon separates a symbol that ends in a digit from the number after it.
      const formatName = (arc: VisibleArc): string => formatSymbol(arc.symbol).replace(/\d$/, "$&:");
      return edge.arcs.flatMap((arc: VisibleArc): LabelLine[] =>
        createLines(wrapName(formatName(arc)), this.formatWeight(arc)),
      );
    }
    const fittingNames = names.filter(
      (_: string, index: number): boolean => names.slice(0, index + 1).join().length <= 8,
    );
    const listedNames = hasShortNames ? fittingNames : names.slice(0, 2);
    const overflowSuffix = arcCount > listedNames.length ? ` +${arcCount - listedNames.length}` : "";
    if (hasShortNames)
      return createLines([listedNames.join(",") + overflowSuffix, ""], this.formatWeight(edge));
    const [first, second] = listedNames.map((name: string): string =>
      truncateText(name, MAX_LINE_LENGTH + 3),
    );
    return createLines([`${first},`, second + overflowSuffix, ""], this.formatWeight(edge));
  }

  /** Returns the width rounded up to a multiple of 8, so that a changed digit rarely changes the layout. */
  measureLabelWidth(lines: LabelLine[]): number {
    const measureLine = (line: LabelLine): number =>
      measureTextWidth(line.symbols, `600 ${FONT_SIZE}px ${this.fonts.ui}`) +
      measureTextWidth(` ${line.number}`, `${FONT_SIZE}px ${this.fonts.ui}`);
    return 8 * Math.ceil((Math.max(0, ...lines.map(measureLine)) + 6) / 8);
  }

  private formatWeight({ weight, probability }: { weight: number; probability: number }): string {
    if (this.labelMode === "probabilities") return formatProbability(probability, this.isDetailed ? 3 : 2);
    return weight < 10_000 ? formatFixed(weight, 0) : formatCompact(weight);
  }
}
