// The details of one scored string: its missing and surplus symbols, its least probable event, and the most probable
// alternatives.

import type { JSX } from "preact";
import type { CountDeviation, RowDetail } from "#core";
import { Card, Notice, useQuery } from "../../components/controls";
import { EventBars } from "../../components/events/EventBars";
import { formatSymbol } from "../../components/graph/labels";
import {
  formatCount,
  formatFixed,
  formatLog2Probability,
  formatSignificant,
  pluralize,
} from "../../lib/format";
import { ScoredString } from "./ScoredString";
import type { ScoresProps } from "./scoresProps";

function CountDeviations({ deviations }: { deviations: CountDeviation[] }): JSX.Element {
  return (
    <div class="count-deviations">
      {deviations.map(
        ({ name, expected_count: expectedCount, actual_count: actualCount }: CountDeviation): JSX.Element => (
          <p key={name}>
            Expected {formatCount(expectedCount)} of <span class="event shade-0">{formatSymbol(name)}</span>,
            found {formatCount(actualCount)}.
          </p>
        ),
      )}
    </div>
  );
}

export function RowDetails({
  scores,
  options,
  rowIndex,
}: ScoresProps & { rowIndex: number }): JSX.Element | null {
  const { value: detail, error } = useQuery(
    (): Promise<RowDetail> => scores.getRowDetail(options, rowIndex),
    [scores, options, rowIndex],
  );
  if (!detail) return error ? <Notice tone="error">{error}</Notice> : null;
  const {
    table_row: row,
    anomaly_location: location,
    unknown_names: unknownNames,
    count_deviations: deviations,
  } = detail;
  const { score } = row;
  const event = location && row.events[location.event_index - row.first_event_index];
  const countReason = deviations.length > 0 && <CountDeviations deviations={deviations} />;
  const isCountDominant = score.count_score > score.order_score;
  return (
    <Card
      class="row-details"
      title={row.id === undefined ? `Row ${formatCount(row.row_index + 1)}` : `Case ${row.id}`}
      actions={
        <span class={`badge ${score.anomaly ? "tone-error" : ""}`}>
          {score.anomaly ? "Flagged" : "Not flagged"}
        </span>
      }
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable element must be focusable */}
      <p class="detail-string" tabIndex={0}>
        <ScoredString row={row} />
      </p>
      {isCountDominant && countReason}
      {location && event && (
        <div>
          <p>
            The least probable event is {event.kind === "stop" ? "the stop" : `“${formatSymbol(event.name)}”`}{" "}
            at position {formatCount(location.event_index + 1)}, with probability{" "}
            {formatSignificant(location.probability)}. The model expected:
          </p>
          <EventBars events={location.expected} />
        </div>
      )}
      {!isCountDominant && score.anomaly && countReason}
      <p class="hint">
        The string has {pluralize(row.length, "symbol")} and probability{" "}
        {formatLog2Probability(score.log2_probability)}, which is {formatFixed(score.bits_per_symbol)} bits
        per symbol, or a perplexity of {formatSignificant(2 ** score.bits_per_symbol)}.
        {unknownNames.length > 0 && ` The model’s alphabet does not contain “${unknownNames.join("”, “")}”.`}
      </p>
    </Card>
  );
}
