// A list of possible next events, with a bar for each probability.

import type { JSX } from "preact";
import type { NextEvent } from "#core";
import { formatCssPercent, formatPercent } from "../../lib/format";
import { formatSymbol } from "../graph/labels";
import "./eventBars.css";

interface Props {
  events: NextEvent[];
  /** If given, each symbol is a button that calls it with the symbol's name. */
  onSelect?: (name: string) => void;
}

function formatEventName({ kind, name }: NextEvent): string {
  if (kind === "stop") return "stop";
  return kind === "unknown" ? "any other" : formatSymbol(name);
}

export function EventBars({ events, onSelect }: Props): JSX.Element {
  const renderBar = (event: NextEvent): JSX.Element => {
    const content = (
      <>
        <span class={`event-name ${event.kind}-kind`} title={formatEventName(event)}>
          {formatEventName(event)}
        </span>
        <span class="event-bar">
          <span style={{ width: formatCssPercent(event.probability) }} />
        </span>
        <span class="probability-value">{formatPercent(event.probability)}</span>
      </>
    );
    return (
      <li key={`${event.kind} ${event.name}`}>
        {onSelect && event.kind === "symbol" ? (
          <button type="button" title={`Append ${event.name}`} onClick={(): void => onSelect(event.name)}>
            {content}
          </button>
        ) : (
          <div>{content}</div>
        )}
      </li>
    );
  };
  return <ul class="probability-list event-bars">{events.map(renderBar)}</ul>;
}
