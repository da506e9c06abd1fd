// Number formatting for the whole page. The page is in English, so every format uses the `en` locale.

const MINUS_SIGN = "−";
/** A probability within this distance of 1 is treated as exactly 1, to absorb floating-point error. */
const PROBABILITY_TOLERANCE = 1e-9;

/** `Intl.NumberFormat` is slow to construct, so instances are cached by their serialised options. */
const numberFormats = new Map<string, Intl.NumberFormat>();

function formatWithOptions(value: number, options: Intl.NumberFormatOptions): string {
  const key = JSON.stringify(options);
  const numberFormat = numberFormats.get(key) ?? new Intl.NumberFormat("en", options);
  numberFormats.set(key, numberFormat);
  return numberFormat.format(value);
}

/** Formats with thousands separators and at most `maxDecimals` decimal places: "1,050.25". */
export function formatDecimal(value: number, maxDecimals: number): string {
  return formatWithOptions(value, { maximumFractionDigits: maxDecimals });
}

/** Rounds to an integer and adds thousands separators: "1,050". */
export function formatCount(count: number): string {
  return formatDecimal(count, 0);
}

/** Formats a count with its noun: "1 state", "2 states". */
export function pluralize(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Abbreviates with a magnitude suffix: "12.3K". */
export function formatCompact(value: number, maxSignificantDigits = 3): string {
  return formatWithOptions(value, { notation: "compact", maximumSignificantDigits: maxSignificantDigits });
}

/** Formats with `significantDigits` digits, using an exponent for magnitudes below 1e-3 or from 1e6. */
export function formatSignificant(value: number, significantDigits = 3): string {
  if (!Number.isFinite(value)) return value < 0 ? `${MINUS_SIGN}∞` : "∞";
  if (value === 0) return "0";
  const magnitude = Math.abs(value);
  let text: string;
  if (magnitude < 1e-3 || magnitude >= 1e6) text = value.toExponential(significantDigits - 1);
  else if (Math.round(magnitude) >= 10 ** significantDigits) text = value.toFixed(0);
  else text = value.toPrecision(significantDigits);
  return text.replaceAll("-", MINUS_SIGN);
}

/** Formats with exactly `decimals` decimal places. An infinite value is written "∞" or "−∞". */
export function formatFixed(value: number, decimals = 2): string {
  return Number.isFinite(value) ? value.toFixed(decimals).replace("-", MINUS_SIGN) : formatSignificant(value);
}

/** Formats like `formatFixed`, with an explicit sign: "+0.25". */
export function formatSigned(value: number, decimals = 2): string {
  return `${value < 0 ? MINUS_SIGN : "+"}${formatFixed(Math.abs(value), decimals)}`;
}

/** Formats a cross-entropy in bits, without the unit: "1.234". */
export function formatBits(bits: number): string {
  return formatFixed(bits, 3);
}

/** Formats a test statistic with four decimal places, fewer for large values and more for very small ones. */
export function formatStatistic(value: number): string {
  const magnitude = Math.abs(value);
  if (magnitude > 1e-12 && magnitude < 0.002) return value.toPrecision(3).replace("-", MINUS_SIGN);
  if (Number.isInteger(value)) return formatFixed(value, 0);
  return formatFixed(value, magnitude >= 100 ? 1 : magnitude >= 2 ? 2 : 4);
}

/** Formats a data value for a tooltip or a table: integers in full, other values with five significant digits. */
export function formatDataValue(value: number): string {
  const magnitude = Math.abs(value);
  if (Number.isInteger(value) || magnitude >= 1e5) return formatCount(value);
  return magnitude < 1e-4
    ? value.toExponential(2)
    : formatWithOptions(value, { maximumSignificantDigits: 5 });
}

/** Formats with `decimals` decimal places. A value strictly between 0 and 1 is never shown as 0 or 1. */
export function formatProbability(probability: number, decimals = 2): string {
  if (probability === 0) return "0";
  if (probability > 1 - PROBABILITY_TOLERANCE) return probability.toFixed(decimals);
  const step = 10 ** -decimals;
  if (probability < step / 2) return `<${step.toFixed(decimals)}`;
  return probability >= 1 - step / 2 ? `>${(1 - step).toFixed(decimals)}` : probability.toFixed(decimals);
}

/** Formats a probability given as its base-2 logarithm, including one that would underflow a double. */
export function formatLog2Probability(log2Probability: number): string {
  if (log2Probability > -1000 || log2Probability === -Infinity)
    return formatSignificant(2 ** log2Probability);
  const log10Probability = log2Probability * Math.log10(2);
  const exponent = Math.floor(log10Probability);
  return `${(10 ** (log10Probability - exponent)).toFixed(2)}e${MINUS_SIGN}${-exponent}`;
}

/** Formats a fraction as a percentage with at most three significant digits: "12.3%". */
export function formatPercent(fraction: number): string {
  return `${fraction > 0 && fraction < 1e-5 ? "<0.001" : Number((100 * fraction).toPrecision(3))}%`;
}

/** Formats a fraction as an integer percentage. A value strictly between 0 and 1 is never "0%" or "100%". */
export function formatIntegerPercent(fraction: number): string {
  if (fraction > 0 && fraction < 0.005) return "<1%";
  return fraction >= 0.995 && fraction < 1 - PROBABILITY_TOLERANCE
    ? ">99%"
    : `${Math.round(fraction * 100)}%`;
}

/** Formats a fraction as a CSS percentage, clamped to the range from 0% to 100%. */
export function formatCssPercent(fraction: number): string {
  return `${(100 * Math.max(0, Math.min(1, fraction))).toFixed(2)}%`;
}

/** Formats a point as an SVG coordinate pair: "1.5,2.0". */
export function formatSvgPoint({ x, y }: { x: number; y: number }): string {
  return `${x.toFixed(1)},${y.toFixed(1)}`;
}

/** Formats a duration in milliseconds, seconds, minutes or hours, depending on its magnitude. */
export function formatDuration(seconds: number): string {
  if (seconds < 1) return `${Math.max(1, Math.round(seconds * 1000))} ms`;
  if (seconds < 90) return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** Formats a size in decimal kilobytes or megabytes. */
export function formatBytes(byteCount: number): string {
  return byteCount < 1e6 ? `${Math.ceil(byteCount / 1e3)} kB` : `${(byteCount / 1e6).toFixed(1)} MB`;
}
