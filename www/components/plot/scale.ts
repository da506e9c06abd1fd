// Maps the values of an axis to pixel positions, and chooses its ticks.

import { ticks } from "d3-array";
import { formatCompact } from "../../lib/format";
import type { Axis } from "./series";

export interface Tick {
  value: number;
  text: string;
}

export interface Scale {
  getPosition: (value: number) => number;
  ticks: Tick[];
}

const PADDING_FRACTION = 0.04;

function computeLogTicks(low: number, high: number, tickCount: number): number[] {
  const [firstExponent, lastExponent] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
  const multiples = Math.log10(high / low) * 3 <= tickCount + 1 ? [1, 2, 5] : [1];
  const powers = ticks(firstExponent, lastExponent, Math.min(lastExponent - firstExponent, tickCount + 1));
  const values = powers.flatMap((power: number): number[] =>
    multiples.map((multiple: number): number => Number(`${multiple}e${power}`)),
  );
  const valuesInRange = values.filter((value: number): boolean => value >= low && value <= high);
  return valuesInRange.length >= 2 ? valuesInRange : ticks(low, high, tickCount);
}

function formatTick(value: number, tickValues: number[], isLogarithmic: boolean): string {
  const maxMagnitude = isLogarithmic ? Math.abs(value) : Math.max(...tickValues.map(Math.abs));
  if (value !== 0 && maxMagnitude < 1e-4) return value.toExponential();
  if (maxMagnitude >= 1e4) return formatCompact(value, 6);
  const getDecimalCount = (tick: number): number => String(tick).split(".")[1]?.length ?? 0;
  return value.toFixed(Math.min(8, Math.max(...(isLogarithmic ? [value] : tickValues).map(getDecimalCount))));
}

/** Creates a scale that maps the range of `values` to the pixels `from` to `to`, with about `tickCount` ticks. */
export function createScale(
  axis: Axis,
  values: readonly number[],
  [from, to]: [number, number],
  tickCount: number,
): Scale {
  const isRepresentable = (value: number): boolean => Number.isFinite(value) && (!axis.log || value > 0);
  const transformValue = (value: number): number => (axis.log ? Math.log10(value) : value);
  const invertValue = (value: number): number => (axis.log ? 10 ** value : value);
  let [minimum, maximum, hasOnlyIntegers] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, true];
  for (const value of [...values, axis.min ?? Number.NaN, axis.max ?? Number.NaN].filter(isRepresentable)) {
    minimum = Math.min(minimum, transformValue(value));
    maximum = Math.max(maximum, transformValue(value));
    hasOnlyIntegers &&= Number.isInteger(value);
  }
  if (minimum > maximum) [minimum, maximum] = [0, 1];
  const margin =
    maximum - minimum > 1e-9 * Math.abs(maximum)
      ? (maximum - minimum) * PADDING_FRACTION
      : Math.abs(maximum) * 0.1 || 1;
  const lowerBound = axis.min === undefined ? minimum - margin : transformValue(axis.min);
  const upperBound = axis.max === undefined ? maximum + margin : transformValue(axis.max);
  const candidateTicks = axis.log
    ? computeLogTicks(invertValue(lowerBound), invertValue(upperBound), tickCount)
    : ticks(lowerBound, upperBound, tickCount);
  // Integer data, such as step or state counts, gets integer ticks. An axis whose maximum is 1 shows fractions.
  const tickValues =
    hasOnlyIntegers && axis.max !== 1 ? candidateTicks.filter(Number.isInteger) : candidateTicks;
  return {
    getPosition: (value: number): number =>
      from + ((transformValue(value) - lowerBound) / (upperBound - lowerBound)) * (to - from),
    ticks: tickValues.map(
      (value: number): Tick => ({
        value,
        text: formatTick(value, tickValues, !!axis.log).replace("-", "−"),
      }),
    ),
  };
}
