import type { ComponentChildren, JSX, TargetedEvent } from "preact";
import { useId, useState } from "preact/hooks";
import type { Setting } from "#core";
import { Button } from "../../components/controls";
import { formatDecimal } from "../../lib/format";

interface SettingRowProps {
  label: string;
  help: string;
  /** Renders the control, given its element id and the id of its help text. */
  children: (id: string, helpId: string) => ComponentChildren;
}

/** A label and a control, with help text that expands below them. */
export function SettingRow({ label, help, children }: SettingRowProps): JSX.Element {
  const id = useId();
  const [isHelpOpen, setHelpOpen] = useState(false);
  return (
    <div class="setting">
      <span class="setting-name" title={help}>
        <label for={id}>{label}</label>
        <Button
          variant="quiet"
          small
          icon="info"
          label="What is this?"
          aria-describedby={`${id}-help`}
          aria-expanded={isHelpOpen}
          onClick={(): void => setHelpOpen(!isHelpOpen)}
        />
      </span>
      {children(id, `${id}-help`)}
      <p id={`${id}-help`} class="hint" hidden={!isHelpOpen}>
        {help}
      </p>
    </div>
  );
}

interface SettingFieldProps {
  setting: Setting;
  value: string | undefined;
  /** The value that the learner selected in the last run, if the setting was unset. */
  chosenValue: string | undefined;
  isInvalid: boolean;
  onChange: (value: string | undefined) => void;
}

function describeRange({ kind }: Setting): string {
  return kind.type === "real" || kind.type === "integer"
    ? ` The allowed range is ${kind.min} to ${formatDecimal(kind.max, 3)}.`
    : "";
}

/** The control for a setting's type. If it is left empty, the default applies or the learner selects a value. */
export function SettingField({
  setting,
  value,
  chosenValue,
  isInvalid,
  onChange,
}: SettingFieldProps): JSX.Element {
  const { kind } = setting;
  const handleChange = (
    event: TargetedEvent<HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement>,
  ): void => onChange(event.currentTarget.value || undefined);
  const placeholder = setting.default ?? (chosenValue ? `auto: ${chosenValue}` : "auto");
  const renderControl = (id: string, helpId: string): JSX.Element => {
    const commonProps = { id, name: setting.name, "aria-describedby": helpId, "aria-invalid": isInvalid };
    if (kind.type === "choice") {
      return (
        <select {...commonProps} value={value ?? setting.default ?? ""} onChange={handleChange}>
          {setting.default === undefined && <option value="">{placeholder}</option>}
          {kind.options.map(
            (option: string): JSX.Element => (
              <option key={option}>{option}</option>
            ),
          )}
        </select>
      );
    }
    if (kind.type === "text") {
      return (
        <textarea
          {...commonProps}
          class="mono"
          rows={2}
          spellcheck={false}
          value={value ?? ""}
          onInput={handleChange}
        />
      );
    }
    const inputMode = kind.type === "real" ? "decimal" : "numeric";
    return (
      <input
        {...commonProps}
        inputMode={inputMode}
        autocomplete="off"
        placeholder={placeholder}
        value={value ?? ""}
        onInput={handleChange}
      />
    );
  };
  return (
    <SettingRow label={setting.label} help={setting.help + describeRange(setting)}>
      {renderControl}
    </SettingRow>
  );
}
