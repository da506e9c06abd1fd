// Figures for the tests that score a trial fold.

import type { JSX } from "preact";
import type { TestStatistic } from "#core";
import { formatCssPercent, formatSigned, formatStatistic } from "../../lib/format";

/** Shows a statistic on an axis that its limit divides into a merge region and a reject region. */
export function Gauge({ statistic, caption }: { statistic: TestStatistic; caption: string }): JSX.Element {
  const { name, value, limit, limitName, mergesAbove } = statistic;
  const halfRange = Math.max(2 * Math.abs(value - limit), 1.3 * Math.abs(limit)) || 1;
  // A statistic that merges below its limit is never negative, so a positive limit needs no negative axis.
  const lowerBound = mergesAbove
    ? limit - halfRange
    : Math.max(limit - halfRange, limit > 0 ? 0 : -halfRange / 3);
  const toFraction = (number: number): number => (number - lowerBound) / (limit + halfRange - lowerBound);
  const renderRegion = (isMergeRegion: boolean, fraction: number): JSX.Element => (
    <span class={isMergeRegion ? "tone-success" : "tone-error"} style={{ width: formatCssPercent(fraction) }}>
      {fraction > 0.2 && (isMergeRegion ? "merge" : "reject")}
    </span>
  );
  const renderMarker = (number: number, text: string, kind: string): JSX.Element => (
    <span
      class={`gauge-marker ${kind}`}
      style={{ left: formatCssPercent(toFraction(number)), "--offset": formatCssPercent(toFraction(number)) }}
    >
      <span>
        {text} {formatStatistic(number)}
      </span>
    </span>
  );
  return (
    <figure class="gauge">
      <div class="gauge-track" aria-hidden="true">
        {renderRegion(!mergesAbove, toFraction(limit))}
        {renderRegion(mergesAbove, 1 - toFraction(limit))}
        {renderMarker(limit, limitName, "limit")}
        {renderMarker(value, name, "value")}
      </div>
      <figcaption class="hint">{caption}</figcaption>
    </figure>
  );
}

type Gain = [pair: string, nats: number];

/** Shows the gain or loss of each pair of a trial fold as a bar. */
export function PairGains({ gains }: { gains: Gain[] }): JSX.Element {
  const values = gains.map(([, nats]: Gain): number => nats);
  const [lowerBound, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const toFraction = (nats: number): number => (nats - lowerBound) / (high - lowerBound || 1);
  return (
    <div class="comparison-list">
      <p class="hint">Gain of each folded pair, in nats</p>
      {gains.map(
        ([pair, nats]: Gain, index: number): JSX.Element => (
          <div key={index} class="comparison-row">
            <span class="comparison-subject math">{pair}</span>
            <div class="gain-track" aria-hidden="true">
              <i
                class={nats < 0 ? "tone-error" : "tone-success"}
                style={{
                  left: formatCssPercent(toFraction(Math.min(0, nats))),
                  width: formatCssPercent(Math.abs(toFraction(nats) - toFraction(0))),
                }}
              />
            </div>
            <span>{formatSigned(nats)}</span>
          </div>
        ),
      )}
    </div>
  );
}
