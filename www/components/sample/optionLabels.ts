// The captions of the values of read options.

import type {
  BlankLines,
  DateOrder,
  Header,
  Lifecycle,
  MissingValues,
  RowOrder,
  SampleFormat,
  Spells,
  Splitting,
} from "#core";

export const FORMAT_LABELS: Record<SampleFormat, string> = {
  strings: "One string per line",
  tokens: "Tokens per line",
  counts: "Strings with counts",
  symbols: "One symbol per line",
  words: "One string per word",
  sequences: "Table: one sequence per row",
  wide: "Table: one column per step",
  events: "Table: one event per row",
  xes: "XES event log",
  pautomac: "PAutomaC or SPiCe",
  abbadingo: "Abbadingo",
  spmf: "SPMF",
  fasta: "FASTA",
  fastq: "FASTQ",
  json: "JSON",
};

/** The command and the APIs accept every label of the WHATWG Encoding Standard. */
export const ENCODING_LABELS: Record<string, string> = {
  "utf-8": "UTF-8",
  "windows-1252": "Western (Windows-1252)",
  macintosh: "Western (Mac OS Roman)",
  "windows-1250": "Central European (Windows-1250)",
  "windows-1251": "Cyrillic (Windows-1251)",
  "windows-1253": "Greek (Windows-1253)",
  "windows-1254": "Turkish (Windows-1254)",
  "windows-1255": "Hebrew (Windows-1255)",
  "windows-1256": "Arabic (Windows-1256)",
  "windows-1257": "Baltic (Windows-1257)",
  shift_jis: "Japanese (Shift JIS)",
  gb18030: "Simplified Chinese (GB 18030)",
  big5: "Traditional Chinese (Big5)",
  "euc-kr": "Korean (EUC-KR)",
  "utf-16le": "UTF-16",
};

export const SEPARATOR_LABELS: Record<string, string> = {
  space: "Spaces",
  tab: "Tabs",
  comma: "Commas",
  semicolon: "Semicolons",
};

export const HEADER_LABELS: Record<Header, string> = { present: "Is a header", absent: "Is data" };
export const SPLITTING_LABELS: Record<Splitting, string> = { characters: "Characters", tokens: "Tokens" };
export const BLANK_LINE_LABELS: Record<BlankLines, string> = {
  skip: "Are skipped",
  empty: "Are empty strings",
};

export const SPELL_LABELS: Record<Spells, string> = {
  expand: "Repeat the state",
  once: "Are dropped",
  literal: "Are a part of the name",
};

export const MISSING_VALUE_LABELS: Record<MissingValues, string> = {
  trim: "Are removed at the ends",
  skip: "Are all removed",
  keep: "Are the symbol NA",
};

export const DATE_ORDER_LABELS: Record<DateOrder, string> = {
  "day-first": "Day first",
  "month-first": "Month first",
  "year-first": "Year first",
};

export const ROW_ORDER_LABELS: Record<RowOrder, string> = {
  "oldest-first": "Oldest event first",
  "newest-first": "Newest event first",
};

export const LIFECYCLE_LABELS: Record<Lifecycle, string> = {
  keep: "Keep every event",
  join: "Append to the name",
  complete: "Keep only completions",
};
