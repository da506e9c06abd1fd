// The fields of the read options that need more than one list of choices.

import type { JSX, TargetedEvent } from "preact";
import { useState } from "preact/hooks";
import { Button, Field, Select, type SelectOption } from "../controls";
import { SEPARATOR_LABELS } from "./optionLabels";

export const DETECT_CHOICE: SelectOption<string> = { value: "", label: "Detect automatically" };
/** A value of the separator list that no separator has, because a sample cannot contain NUL. */
const OTHER_SEPARATOR = "\0";

export function createChoices(labels: Record<string, string>): SelectOption<string>[] {
  return Object.entries(labels).map(
    ([value, label]: [string, string]): SelectOption<string> => ({ value, label }),
  );
}

export function createNameChoices(names: string[]): SelectOption<string>[] {
  return names.map((name: string): SelectOption<string> => ({ value: name, label: name }));
}

interface ValueProps {
  value: string | undefined;
  onChange: (value: string | undefined) => void;
}

export function TextField({
  label,
  placeholder,
  value,
  onChange,
}: ValueProps & { label: string; placeholder: string }): JSX.Element {
  return (
    <Field label={label}>
      <input
        type="text"
        placeholder={placeholder}
        spellcheck={false}
        autocapitalize="off"
        // The key resets the field when the option changes, but not when the form renders while the user types.
        key={value}
        defaultValue={value ?? ""}
        onChange={(event: TargetedEvent<HTMLInputElement>): void =>
          onChange(event.currentTarget.value || undefined)
        }
      />
    </Field>
  );
}

/** A list of the named separators, and a text field for any other. */
export function SeparatorField({ value, onChange }: ValueProps): JSX.Element {
  const [isOtherSelected, setIsOtherSelected] = useState(false);
  const otherText = value !== undefined && !Object.hasOwn(SEPARATOR_LABELS, value) ? value : undefined;
  const isOther = isOtherSelected || otherText !== undefined;
  const handleSelect = (choice: string): void => {
    setIsOtherSelected(choice === OTHER_SEPARATOR);
    if (choice !== OTHER_SEPARATOR) onChange(choice || undefined);
  };
  return (
    <>
      <Field label="Split at">
        <Select
          label="Split at"
          value={isOther ? OTHER_SEPARATOR : (value ?? "")}
          options={[
            DETECT_CHOICE,
            ...createChoices(SEPARATOR_LABELS),
            { value: OTHER_SEPARATOR, label: "Other text" },
          ]}
          onChange={handleSelect}
        />
      </Field>
      {isOther && (
        <TextField label="Separator" placeholder="such as ->" value={otherText} onChange={onChange} />
      )}
    </>
  );
}

/** Returns the first and the last column of the range `FIRST:LAST`, whose names may contain colons. */
function parseColumnRange(range: string, columns: string[]): [string, string] | undefined {
  const first = columns.find(
    (name: string): boolean => range.startsWith(`${name}:`) && columns.includes(range.slice(name.length + 1)),
  );
  return first === undefined ? undefined : [first, range.slice(first.length + 1)];
}

/** The time steps of a wide table: a range of columns, or a list if they are not adjacent. */
export function StepColumnsField({
  columns,
  value,
  onChange,
}: ValueProps & { columns: string[] }): JSX.Element {
  const range = value === undefined ? undefined : parseColumnRange(value, columns);
  if (value !== undefined && !range) {
    return <TextField label="Time steps" placeholder="first:last" value={value} onChange={onChange} />;
  }
  const [first, last] = range ?? ["", ""];
  const choices = [...(range ? [] : [DETECT_CHOICE]), ...createNameChoices(columns)];
  return (
    <>
      <Field label="First time step">
        <Select
          label="First time step"
          value={first}
          options={choices}
          onChange={(name: string): void => onChange(`${name}:${last || columns.at(-1)}`)}
        />
      </Field>
      <Field label="Last time step">
        <Select
          label="Last time step"
          value={last}
          options={choices}
          onChange={(name: string): void => onChange(`${first || columns[0]}:${name}`)}
        />
      </Field>
    </>
  );
}

interface ActivityProps {
  columns: string[];
  activities: string[];
  onChange: (activities: string[]) => void;
}

/** The column that names an event, and any further columns that are joined to it. */
export function ActivityFields({ columns, activities, onChange }: ActivityProps): JSX.Element {
  const renderRemoveButton = (name: string): JSX.Element => (
    <Button
      key={name}
      small
      icon="close"
      title="Remove this column"
      onClick={(): void => onChange(activities.filter((other: string): boolean => other !== name))}
    >
      {name}
    </Button>
  );
  const otherColumns = columns.filter((name: string): boolean => !activities.includes(name));
  return (
    <>
      <Field label="Activity column">
        <Select
          label="Activity column"
          value={activities[0] ?? ""}
          options={[...(activities.length > 0 ? [] : [DETECT_CHOICE]), ...createNameChoices(columns)]}
          onChange={(name: string): void => onChange([name])}
        />
      </Field>
      {activities.length > 0 && (
        <Field label="Join to the activity">
          <Select
            label="Join to the activity"
            value=""
            options={[{ value: "", label: "Add a column…" }, ...createNameChoices(otherColumns)]}
            onChange={(name: string): void => onChange([...activities, name])}
          />
        </Field>
      )}
      {activities.length > 1 && <div class="row">{activities.map(renderRemoveButton)}</div>}
    </>
  );
}
