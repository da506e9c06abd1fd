// The words for the strings and the symbols of a sample, which depend on its kind.

import type { ParseReport } from "#core";

export interface Nouns {
  string: string;
  strings: string;
  symbol: string;
  symbols: string;
}

const EVENT_LOG_NOUNS: Nouns = {
  string: "case",
  strings: "cases",
  symbol: "activity",
  symbols: "activities",
};
const DEFAULT_NOUNS: Nouns = { string: "string", strings: "strings", symbol: "symbol", symbols: "symbols" };

export function selectNouns(report: ParseReport | undefined): Nouns {
  const format = report?.options.format;
  return format === "events" || format === "xes" ? EVENT_LOG_NOUNS : DEFAULT_NOUNS;
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
