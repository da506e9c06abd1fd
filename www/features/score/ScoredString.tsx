// A string whose events are coloured by their surprisal, and the legend for the colours.

import type { JSX } from "preact";
import type { ScoreTableEvent, ScoreTableRow } from "#core";
import { formatSymbol } from "../../components/graph/labels";
import { formatFixed } from "../../lib/format";

/** The smallest surprisal, in bits, of each shade. */
const SHADE_LOWER_BOUNDS = [0, 2, 4, 7, 11];

function getShadeIndex(bits: number): number {
  // Rounding can make a surprisal slightly negative, so the first shade matches every value.
  return SHADE_LOWER_BOUNDS.findLastIndex((bound: number): boolean => bits >= bound || bound === 0);
}

function formatTooltip({ kind, name, bits }: ScoreTableEvent): string {
  const note = kind === "unknown" ? " (not in the model’s alphabet)" : "";
  return `${kind === "stop" ? "stop" : formatSymbol(name)}${note}: ${formatFixed(bits)} bits`;
}

/** Shows the events of `row`. If the row is flagged, its least probable event is outlined. */
export function ScoredString({ row }: { row: ScoreTableRow }): JSX.Element {
  return (
    <>
      {row.first_event_index > 0 && "… "}
      {row.events.map((event: ScoreTableEvent, index: number): JSX.Element => {
        const isOutlined = row.score.anomaly && row.first_event_index + index === row.least_probable_index;
        return (
          <span
            key={index}
            class={`event ${event.kind}-kind shade-${getShadeIndex(event.bits)} ${isOutlined ? "least-probable" : ""}`}
            title={formatTooltip(event)}
          >
            {event.kind === "stop" ? "∎" : formatSymbol(event.name)}
          </span>
        );
      })}
      {row.has_more_events && " …"}
    </>
  );
}

export function SurprisalLegend(): JSX.Element {
  return (
    <p class="hint surprisal-legend">
      Surprisal in bits:
      {SHADE_LOWER_BOUNDS.map(
        (bound: number, index: number): JSX.Element => (
          <span key={bound} class={`event shade-${index}`}>
            {index + 1 < SHADE_LOWER_BOUNDS.length
              ? `${bound}–${SHADE_LOWER_BOUNDS[index + 1]}`
              : `${bound}+`}
          </span>
        ),
      )}
      <span>∎ marks the stop.</span>
    </p>
  );
}
