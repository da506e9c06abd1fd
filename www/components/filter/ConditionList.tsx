// The conditions that a string must satisfy to be kept.

import type { JSX, TargetedEvent } from "preact";
import { useId } from "preact/hooks";
import type { ColumnSummary, NameCount, SampleFields } from "#core";
import type { Nouns } from "../../lib/nouns";
import { Button, Select, type SelectOption } from "../controls";
import type { ConditionRow } from "./conditions";

const COLUMN_PREFIX = "column:";
const OPERATOR_LABELS: Record<string, string> = {
  "=": "is",
  "!=": "is not",
  ">=": "is at least",
  "<=": "is at most",
  ">": "is more than",
  "<": "is less than",
  with: "contains",
  without: "does not contain",
};

function createRow(subject: string, { columns, symbols }: SampleFields): ConditionRow {
  if (subject === "length") return { subject, operator: ">=", value: "" };
  const column = columns.find(({ name }: ColumnSummary): boolean => COLUMN_PREFIX + name === subject);
  if (!column) return { subject: "symbol", operator: "with", value: symbols[0]?.name ?? "" };
  const [operator, value] =
    column.threshold === undefined ? ["=", column.values[0].name] : [">=", column.threshold];
  return { subject: "column", column: column.name, operator, value: String(value) };
}

interface RowProps {
  row: ConditionRow;
  fields: SampleFields;
  nouns: Nouns;
  onChange: (row: ConditionRow | undefined) => void;
}

function ConditionEditor({ row, fields, nouns, onChange }: RowProps): JSX.Element {
  const suggestionsId = useId();
  const columnName = row.subject === "column" ? row.column : undefined;
  const column = fields.columns.find(({ name }: ColumnSummary): boolean => name === columnName);
  const columnNames = new Set(
    [...fields.columns.map(({ name }: ColumnSummary): string => name), columnName ?? []].flat(),
  );
  const subjects: SelectOption<string>[] = [
    { value: "symbol", label: `The ${nouns.string}` },
    { value: "length", label: "Its length" },
    ...[...columnNames].map(
      (name: string): SelectOption<string> => ({ value: COLUMN_PREFIX + name, label: name }),
    ),
  ];
  const columnOperators =
    column && column.threshold === undefined ? ["=", "!="] : ["=", "!=", ">=", "<=", ">", "<"];
  const operators = { symbol: ["with", "without"], length: [">=", "<="], column: columnOperators }[
    row.subject
  ];
  const names = (row.subject === "symbol" ? fields.symbols : (column?.values ?? [])).map(
    ({ name }: NameCount): string => name,
  );
  const isListComplete =
    row.subject === "symbol" || (column?.threshold === undefined && column?.distinct_count === names.length);
  const changeValue = (value: string): void => onChange({ ...row, value });
  return (
    <li class="condition">
      <Select
        label="Subject"
        value={columnName === undefined ? row.subject : COLUMN_PREFIX + columnName}
        options={subjects}
        onChange={(subject: string): void => onChange(createRow(subject, fields))}
      />
      <Select
        label="Comparison"
        value={row.operator}
        options={operators.map(
          (value: string): SelectOption<string> => ({ value, label: OPERATOR_LABELS[value] }),
        )}
        onChange={(operator: string): void => onChange({ ...row, operator } as ConditionRow)}
      />
      {isListComplete ? (
        <Select
          label="Value"
          value={row.value}
          options={[...new Set([...names, row.value])].map(
            (value: string): SelectOption<string> => ({ value, label: value }),
          )}
          onChange={changeValue}
        />
      ) : (
        <input
          type="text"
          inputMode={row.subject === "length" ? "numeric" : undefined}
          aria-label="Value"
          list={suggestionsId}
          value={row.value}
          onInput={({ currentTarget }: TargetedEvent<HTMLInputElement>): void =>
            changeValue(
              row.subject === "length" ? currentTarget.value.replace(/\D/g, "") : currentTarget.value,
            )
          }
        />
      )}
      <Button
        variant="quiet"
        icon="close"
        label="Remove the condition"
        onClick={(): void => onChange(undefined)}
      />
      <datalist id={suggestionsId}>
        {!isListComplete && names.map((name: string): JSX.Element => <option key={name} value={name} />)}
      </datalist>
    </li>
  );
}

interface Props {
  rows: ConditionRow[];
  fields: SampleFields;
  nouns: Nouns;
  onChange: (rows: ConditionRow[]) => void;
}

export function ConditionList({ rows, fields, nouns, onChange }: Props): JSX.Element {
  const firstColumn = fields.columns.find(({ is_id }: ColumnSummary): boolean => !is_id);
  const addRow = (): void =>
    onChange([...rows, createRow(firstColumn ? COLUMN_PREFIX + firstColumn.name : "symbol", fields)]);
  const renderRow = (row: ConditionRow, index: number): JSX.Element => (
    <ConditionEditor
      key={index}
      row={row}
      fields={fields}
      nouns={nouns}
      onChange={(changed: ConditionRow | undefined): void =>
        onChange(changed ? rows.with(index, changed) : rows.toSpliced(index, 1))
      }
    />
  );
  return (
    <section class="filter-section" aria-label={`${nouns.strings} to keep`}>
      <div class="card-header">
        <h3>{rows.length > 0 ? `Keep a ${nouns.string} if` : `All ${nouns.strings} are kept`}</h3>
        <Button small icon="plus" onClick={addRow}>
          Add a condition
        </Button>
      </div>
      {rows.length > 0 && <ul class="conditions">{rows.map(renderRow)}</ul>}
      {rows.length > 1 && (
        <p class="hint">
          All conditions must hold, but several “is” conditions on one column are alternatives.
        </p>
      )}
    </section>
  );
}
