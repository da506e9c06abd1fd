// The controls that divide the sample into two groups.

import type { JSX, TargetedEvent } from "preact";
import type { ColumnSummary, NameCount } from "#core";
import { Field, Select, type SelectOption } from "../../components/controls";
import { formatCount } from "../../lib/format";
import { type GroupChoice, groupChoice } from "./fields";

/** A value is never empty, so the empty string can stand for no column and for all other values. */
const NONE = "";

function createDefaultChoice({ name, threshold, values }: ColumnSummary): GroupChoice {
  return { column: name, isNumeric: threshold !== undefined, value: threshold?.toString() ?? values[0].name };
}

function createValueOption({ name, count }: NameCount): SelectOption<string> {
  return { value: name, label: `${name} (${formatCount(count)})` };
}

export function GroupForm({ columns }: { columns: ColumnSummary[] }): JSX.Element {
  const findColumn = (name: string | undefined): ColumnSummary | undefined =>
    columns.find((column: ColumnSummary): boolean => column.name === name);
  const [choice, column] = [groupChoice.value, findColumn(groupChoice.value?.column)];
  const changeChoice = (change: Partial<GroupChoice>): void => {
    groupChoice.value = choice && { ...choice, ...change };
  };
  const selectColumn = (name: string): void => {
    const selectedColumn = findColumn(name);
    groupChoice.value = selectedColumn && createDefaultChoice(selectedColumn);
  };
  const valueOptions = column?.values.map(createValueOption) ?? [];
  return (
    <div class="group-form">
      <Field label="Split by">
        <Select
          label="Split by"
          value={column?.name ?? NONE}
          options={[
            { value: NONE, label: "Choose a column" },
            ...columns.map(({ name }: ColumnSummary): SelectOption<string> => ({ value: name, label: name })),
          ]}
          onChange={selectColumn}
        />
      </Field>
      {column && choice?.isNumeric && (
        <Field label="Threshold">
          <input
            type="number"
            step="any"
            value={choice.value}
            onChange={({ currentTarget }: TargetedEvent<HTMLInputElement>): void =>
              changeChoice({ value: currentTarget.value || choice.value })
            }
          />
        </Field>
      )}
      {column && choice && !choice.isNumeric && column.distinct_count > 2 && (
        <>
          <Field label="First group">
            <Select
              label="First group"
              value={choice.value}
              options={valueOptions}
              onChange={(value: string): void =>
                changeChoice({
                  value,
                  otherValue: value === choice.otherValue ? undefined : choice.otherValue,
                })
              }
            />
          </Field>
          <Field label="Second group">
            <Select
              label="Second group"
              value={choice.otherValue ?? NONE}
              options={[
                { value: NONE, label: "All other values" },
                ...valueOptions.filter(({ value }: SelectOption<string>): boolean => value !== choice.value),
              ]}
              onChange={(value: string): void => changeChoice({ otherValue: value || undefined })}
            />
          </Field>
        </>
      )}
    </div>
  );
}
