import type { ComponentChildren, JSX, TargetedEvent } from "preact";
import { useId } from "preact/hooks";

/** One input, with a label above it and optional help text below it. */
export function Field(props: {
  label: string;
  help?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class="field">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label class="field">
        <span class="field-label">{props.label}</span>
        {props.children}
      </label>
      {props.help && <p class="hint">{props.help}</p>}
    </div>
  );
}

export interface SelectOption<T extends string> {
  value: T;
  label: string;
}

interface SelectProps<T extends string> {
  /** The accessible name. It is not displayed. */
  label: string;
  value: T;
  options: readonly SelectOption<T>[];
  onChange: (value: T) => void;
}

export function Select<T extends string>({ label, value, options, onChange }: SelectProps<T>): JSX.Element {
  const handleChange = (event: TargetedEvent<HTMLSelectElement>): void =>
    onChange(event.currentTarget.value as T);
  return (
    <select aria-label={label} value={value} onChange={handleChange}>
      {options.map(
        (option: SelectOption<T>): JSX.Element => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ),
      )}
    </select>
  );
}

/** A radio group that displays its options as adjacent buttons. */
export function SegmentedControl<T extends string>({
  label,
  value,
  options,
  onChange,
}: SelectProps<T>): JSX.Element {
  const groupName = useId();
  return (
    <fieldset class="segmented" aria-label={label}>
      {options.map(
        (option: SelectOption<T>): JSX.Element => (
          <label key={option.value}>
            <input
              type="radio"
              name={groupName}
              checked={option.value === value}
              onChange={(): void => onChange(option.value)}
            />
            {option.label}
          </label>
        ),
      )}
    </fieldset>
  );
}

export function Checkbox(props: {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}): JSX.Element {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={props.checked} onChange={(): void => props.onChange(!props.checked)} />
      {props.label}
    </label>
  );
}
