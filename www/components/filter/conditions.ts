// Converts between a `CaseFilter` and the rows of the form that edits it.

import type { CaseFilter } from "#core";

export type ConditionRow =
  | { subject: "column"; column: string; operator: string; value: string }
  | { subject: "symbol"; operator: "with" | "without"; value: string }
  | { subject: "length"; operator: ">=" | "<="; value: string };

const OPERATOR_PATTERN = /^\s*(!=|<=|>=|=|<|>)\s*(.*)$/s;

/** A column name may contain an operator, so the known names are tried first, and longer ones before shorter ones. */
function parseColumnCondition(text: string, columnNames: string[]): ConditionRow {
  const column =
    columnNames
      .filter(
        (name: string): boolean => text.startsWith(name) && OPERATOR_PATTERN.test(text.slice(name.length)),
      )
      .sort((left: string, right: string): number => right.length - left.length)[0] ??
    text.split(/[!<=>]/)[0];
  const [, operator = "=", value = ""] = OPERATOR_PATTERN.exec(text.slice(column.length)) ?? [];
  return { subject: "column", column: column.trim(), operator, value };
}

export function listConditionRows(filter: Partial<CaseFilter>, columnNames: string[]): ConditionRow[] {
  const listSymbolRows = (operator: "with" | "without", names: string[] = []): ConditionRow[] =>
    names.map((value: string): ConditionRow => ({ subject: "symbol", operator, value }));
  const listLengthRows = (operator: ">=" | "<=", length?: number | null): ConditionRow[] =>
    typeof length === "number" ? [{ subject: "length", operator, value: String(length) }] : [];
  return [
    ...(filter.where ?? []).map((text: string): ConditionRow => parseColumnCondition(text, columnNames)),
    ...listSymbolRows("with", filter.with_symbols),
    ...listSymbolRows("without", filter.without_symbols),
    ...listLengthRows(">=", filter.min_length),
    ...listLengthRows("<=", filter.max_length),
  ];
}

/** Returns the integer in `text`, clamped to the range of a `u32`, or `undefined` if it has no number. */
export function parseCount(text: string): number | undefined {
  const number = Number.parseFloat(text);
  return Number.isNaN(number) ? undefined : Math.min(Math.max(Math.round(number), 0), 2 ** 32 - 1);
}

/** Returns the filter of `rows`, or `undefined` if it has no condition. A row without a value is ignored. */
export function buildFilter(rows: ConditionRow[]): CaseFilter | undefined {
  const completeRows = rows.filter(({ value }: ConditionRow): boolean => value !== "");
  const filter = { where: [], with_symbols: [], without_symbols: [] } as unknown as Required<CaseFilter>;
  for (const row of completeRows) {
    if (row.subject === "column") filter.where.push(`${row.column}${row.operator}${row.value}`);
    else if (row.subject === "symbol") filter[`${row.operator}_symbols`].push(row.value);
    else if (row.operator === ">=")
      filter.min_length = Math.max(filter.min_length ?? 0, parseCount(row.value) ?? 0);
    else filter.max_length = Math.min(filter.max_length ?? Infinity, parseCount(row.value) ?? 0);
  }
  return completeRows.length > 0 ? filter : undefined;
}
