// Two estimates of one probability, each with its interval. The test passes if the intervals overlap.

import type { JSX } from "preact";
import type { IntervalComparison, IntervalEstimate, NamedState } from "#core";
import { formatCssPercent, formatFixed, formatStatistic } from "../../lib/format";
import { StateChip } from "./StateChip";

interface IntervalsProps {
  comparison: IntervalComparison;
  /** The red and the blue state. If they are omitted, the comparison is drawn as a single compact row. */
  states?: [NamedState, NamedState];
  isVerdictHidden: boolean;
}

function formatEstimate({ probability, fraction, radius }: IntervalEstimate): string {
  const decimalCount = radius < 0.005 ? 4 : 3;
  return `${fraction ? `${fraction.join("/")} = ` : ""}${formatFixed(probability, decimalCount)} ± ${formatFixed(radius, decimalCount)}`;
}

export function Intervals({ comparison, states, isVerdictHidden }: IntervalsProps): JSX.Element {
  const { subject, red, blue, gap, bound } = comparison;
  const getBounds = ({ probability, radius }: IntervalEstimate): [number, number] => [
    Math.max(0, probability - radius),
    Math.min(1, probability + radius),
  ];
  const [[redLow, redHigh], [blueLow, blueHigh]] = [getBounds(red), getBounds(blue)];
  // The axis limits are rounded outwards, to a power of ten that matches the width of the intervals.
  const tickSize = 10 ** Math.floor(Math.log10(Math.min(0.9, gap + bound)));
  const lowerBound = Math.floor(Math.min(redLow, blueLow) / tickSize) * tickSize;
  const upperBound = Math.min(1, Math.ceil(Math.max(redHigh, blueHigh) / tickSize) * tickSize);
  const toFraction = (value: number): number => (value - lowerBound) / (upperBound - lowerBound);
  const getRangeStyle = (from: number, to: number): Record<string, string> => ({
    left: formatCssPercent(toFraction(Math.min(from, to))),
    width: formatCssPercent(Math.abs(toFraction(to) - toFraction(from))),
  });
  const renderInterval = (estimate: IntervalEstimate, colour: string): JSX.Element => (
    <div class={`interval ${colour}`}>
      <i class="interval-range" style={getRangeStyle(...getBounds(estimate))} />
      <i class="interval-point" style={{ left: formatCssPercent(toFraction(estimate.probability)) }} />
    </div>
  );
  const track = (
    <div class="intervals-track" aria-hidden="true">
      {!isVerdictHidden && (
        <i
          class={`intervals-overlap ${gap < bound ? "tone-success" : "tone-error"}`}
          style={getRangeStyle(Math.max(redLow, blueLow), Math.min(redHigh, blueHigh))}
        />
      )}
      {renderInterval(red, "red")}
      {renderInterval(blue, "blue")}
    </div>
  );
  if (!states) {
    return (
      <div class="comparison-row" title={`${formatEstimate(red)} and ${formatEstimate(blue)}`}>
        <span class="comparison-subject">{subject}</span>
        {track}
        <span>
          {formatFixed(gap, 3)} {isVerdictHidden ? "?" : gap < bound ? "<" : ">"} {formatFixed(bound, 3)}
        </span>
      </div>
    );
  }
  const formatTick = (value: number): string => String(Number(formatStatistic(value)));
  return (
    <figure class="intervals">
      <figcaption>
        Probability of <b>{subject}</b>
      </figcaption>
      <p>
        <StateChip state={states[0]} kind="red" /> {formatEstimate(red)}
      </p>
      {track}
      <div class="scale-labels" aria-hidden="true">
        <span>{formatTick(lowerBound)}</span>
        {!isVerdictHidden && (
          <span>{gap < bound ? "the intervals overlap" : "the intervals do not overlap"}</span>
        )}
        <span>{formatTick(upperBound)}</span>
      </div>
      <p>
        <StateChip state={states[1]} kind="blue" /> {formatEstimate(blue)}
      </p>
    </figure>
  );
}
