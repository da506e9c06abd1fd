// Draws the context tree as an icicle chart, which is readable for any number of contexts.

import type { JSX } from "preact";
import type { ContextBox, ContextSummary } from "#core";
import { formatSymbol } from "../../components/graph/labels";
import { formatCount, formatCssPercent, pluralize } from "../../lib/format";

export type ContextHandler = (context: number) => void;

/** Shows a context. Its first symbol, which distinguishes it from its parent, is bold. */
export function ContextLabel({ context: { head, tail } }: { context: ContextSummary }): JSX.Element {
  return (
    <span class="context">
      {head ? <b>{formatSymbol(head)}</b> : "λ"}
      {tail}
    </span>
  );
}

export function ContextBreadcrumbs({
  path,
  onOpen,
}: {
  path: ContextSummary[];
  onOpen: ContextHandler;
}): JSX.Element {
  const renderBreadcrumb = (context: ContextSummary, depth: number): JSX.Element => (
    <button
      key={context.id}
      type="button"
      aria-current={depth === path.length - 1}
      onClick={(): void => onOpen(context.id)}
    >
      {depth === 0 ? "All" : <ContextLabel context={context} />}
    </button>
  );
  return (
    <nav class="context-breadcrumbs" aria-label="Shorter contexts">
      {path.map(renderBreadcrumb)}
    </nav>
  );
}

/** The chart needs a pointer. `ContextCard` lists the same contexts for the keyboard and for screen readers. */
export function Icicle({ boxes, onOpen }: { boxes: ContextBox[]; onOpen: ContextHandler }): JSX.Element {
  const columnCount = Math.max(2, ...boxes.map(({ depth }: ContextBox): number => depth + 1));
  // The focused context fills the whole height, so its column is narrower than the others.
  const getColumnStart = (depth: number): number => Math.max(0, depth - 0.55) / (columnCount - 0.55);
  const renderBox = ({ depth, offset, fraction, kept, context, groupedCount }: ContextBox): JSX.Element => {
    const name = groupedCount
      ? pluralize(groupedCount, "rarer context")
      : `${context.head + context.tail || "λ"}, seen ${pluralize(context.count, "time")}`;
    return (
      // biome-ignore lint/a11y: ContextCard provides the accessible equivalent
      <div
        key={`${context.id} ${groupedCount}`}
        class={`icicle-box ${kept ? "kept" : "pruned"} ${groupedCount ? "grouped" : ""}`}
        title={`${name}: ${kept ? "kept" : "pruned"}`}
        style={{
          left: formatCssPercent(getColumnStart(depth)),
          width: formatCssPercent(getColumnStart(depth + 1) - getColumnStart(depth)),
          top: formatCssPercent(offset),
          height: formatCssPercent(fraction),
        }}
        onClick={(): void => onOpen(context.id)}
      >
        <p>
          {groupedCount ? `${formatCount(groupedCount)} more` : <ContextLabel context={context} />}
          {!groupedCount && <small>{formatCount(context.count)}</small>}
        </p>
      </div>
    );
  };
  return (
    <div class="icicle" role="img" aria-label="The contexts, by length and frequency">
      {boxes.map(renderBox)}
    </div>
  );
}
