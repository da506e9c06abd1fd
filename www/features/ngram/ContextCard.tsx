import type { JSX } from "preact";
import type { ContextDetail, ContextSummary } from "#core";
import { Card } from "../../components/controls";
import { formatSymbol } from "../../components/graph/labels";
import { formatCount, formatCssPercent, formatDecimal, formatProbability, pluralize } from "../../lib/format";

import { type ContextHandler, ContextLabel } from "./Icicle";

type NextEvent = ContextDetail["next"][number];

function explainPruning({ gain, children, path }: ContextDetail): string {
  if (!path.at(-1)?.kept)
    return "This context was pruned. The model predicts with its longest suffix that was kept.";
  if (children.length === 0) return "No longer context was counted.";
  if (gain === undefined) return "An n-gram model keeps every context up to its order.";
  const nats = `${formatDecimal(Math.abs(gain), 1)} nats`;
  return children[0]?.kept
    ? `Longer contexts raise the score by ${nats}, so they are kept.`
    : `Longer contexts would lower the score by ${nats}, so they are pruned.`;
}

/** Shows the events that follow a context, why it was or was not split, and its child contexts. */
export function ContextCard({
  detail,
  onOpen,
}: {
  detail: ContextDetail;
  onOpen: ContextHandler;
}): JSX.Element {
  const { path, next, children, childCount } = detail;
  const [context, parent] = [path.at(-1) as ContextSummary, path.at(-2)];
  const maxFrequency = Math.max(
    ...next.flatMap(([, frequency, parentFrequency]: NextEvent): number[] => [frequency, parentFrequency]),
  );
  const renderEvent = ([name, frequency, parentFrequency]: NextEvent, index: number): JSX.Element => (
    <tr key={index}>
      <th scope="row">{formatSymbol(name)}</th>
      <td class="frequency-bar">
        <i style={{ width: formatCssPercent(frequency / maxFrequency) }} />
        {parent && <b style={{ left: formatCssPercent(parentFrequency / maxFrequency) }} />}
      </td>
      <td class="number">{formatProbability(frequency)}</td>
      {parent && <td class="number hint">{formatProbability(parentFrequency)}</td>}
    </tr>
  );
  const renderChild = (child: ContextSummary): JSX.Element => (
    <button
      key={child.id}
      type="button"
      class={child.kept ? "kept" : "pruned"}
      onClick={(): void => onOpen(child.id)}
    >
      <ContextLabel context={child} /> <small>{formatCount(child.count)}</small>
    </button>
  );
  return (
    <Card title="This context" class="context-card">
      <p class="context-summary">
        {parent ? "After " : "With no context, "}
        {parent && <ContextLabel context={context} />}
        {parent && ", "}
        {pluralize(context.count, "event")} {context.count === 1 ? "was" : "were"} seen.
      </p>
      <table class="table">
        <thead>
          <tr>
            <th colSpan={2}>Next</th>
            <th class="number">Here</th>
            {parent && <th class="number">Shorter</th>}
          </tr>
        </thead>
        <tbody>{next.map(renderEvent)}</tbody>
      </table>
      <p>{explainPruning(detail)}</p>
      <nav class="child-contexts" aria-label="Longer contexts">
        {children.map(renderChild)}
        {childCount > children.length && (
          <span class="hint">and {formatCount(childCount - children.length)} more</span>
        )}
      </nav>
    </Card>
  );
}
