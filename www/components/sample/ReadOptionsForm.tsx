import type { JSX, TargetedEvent } from "preact";
import type { LabelCount, ParseReport, ReadChoices, ReadOptions, SampleFormat } from "#core";
import { formatCount } from "../../lib/format";
import { Button, Field, Select, type SelectOption } from "../controls";
import {
  ActivityFields,
  createChoices,
  createNameChoices,
  DETECT_CHOICE,
  SeparatorField,
  StepColumnsField,
  TextField,
} from "./optionFields";
import * as labels from "./optionLabels";
import "./sample-parsing.css";

type PartialOptions = Partial<ReadOptions>;
type TextOption = {
  [Option in keyof ReadOptions]-?: NonNullable<ReadOptions[Option]> extends string ? Option : never;
}[keyof ReadOptions];

const NO_COLUMN_CHOICE: SelectOption<string> = { value: "none", label: "None" };
const LINE_ID_CHOICES: SelectOption<string>[] = [
  { value: "1", label: "Is an id" },
  { value: "none", label: "Is a symbol" },
];

interface Props {
  /** The options that the user has set. */
  options: PartialOptions;
  /** The parse report, or `undefined` if the sample could not be parsed. */
  reading: ParseReport | undefined;
  /** What the error offers, if the sample could not be parsed. */
  choices?: ReadChoices;
  /** Whether the content is bytes rather than text, so that it has an encoding. */
  hasEncoding?: boolean;
  onChange: (options: PartialOptions) => void;
}

/** A form for the options that apply to the sample's format. An unset option shows its detected value. */
export function ReadOptionsForm({ options, reading, choices, hasEncoding, onChange }: Props): JSX.Element {
  const effectiveOptions: PartialOptions = reading?.options ?? options;
  const { columns = [], sheets = [], classifiers = [] } = reading ?? choices ?? {};
  const columnChoices = createNameChoices(columns);
  const optionalColumnChoices = [...columnChoices, NO_COLUMN_CHOICE];
  const labelChoices = (reading?.labels ?? []).map(
    ({ label, strings }: LabelCount): SelectOption<string> => ({
      value: label,
      label: `${label} (${formatCount(strings)})`,
    }),
  );
  // Without a parse report or a format, the kind of table is unknown, so the options of every kind are shown.
  const { format } = effectiveOptions;
  const isTable = (kind: SampleFormat): boolean =>
    format === kind || (format === undefined && columns.length > 0);
  const hasLines =
    format === "strings" || format === "tokens" || (format === undefined && columns.length === 0);
  const hasRowPerString = format === "sequences" || format === "wide";
  const hasEvents = format === "events" || format === "xes";

  const setOption = (change: PartialOptions): void => onChange({ ...options, ...change });
  // A new format or sheet resets the options of the old one. The file's encoding and the preprocessing remain.
  const resetFormat = (change: PartialOptions): void => {
    const { encoding, sheet, filter, recode, preprocessed } = options;
    onChange({ encoding, sheet, filter, recode, preprocessed, ...change });
  };

  const renderSelect = (
    option: TextOption,
    label: string,
    optionChoices: SelectOption<string>[],
    isApplicable = false,
    unsetLabel: string = DETECT_CHOICE.label,
  ): JSX.Element | false => {
    // A column may have been given by its number, and the report has its name.
    const value = effectiveOptions[option] ?? options[option];
    const isListed = optionChoices.some((choice: SelectOption<string>): boolean => choice.value === value);
    const canUnset = value === undefined || options[option] !== undefined;
    const handleChange = (newValue: string): void => {
      const change = { [option]: newValue || undefined };
      if (option === "format" || option === "sheet") resetFormat(change);
      else setOption(option === "classifier" ? { ...change, activity_columns: undefined } : change);
    };
    return (
      (isApplicable || value !== undefined) && (
        <Field label={label}>
          <Select
            label={label}
            value={value ?? ""}
            options={[
              ...(canUnset ? [{ value: "", label: unsetLabel }] : []),
              ...optionChoices,
              ...(value === undefined || isListed ? [] : createNameChoices([value])),
            ]}
            onChange={handleChange}
          />
        </Field>
      )
    );
  };

  const renderLengthInput = (
    option: "window" | "stride",
    label: string,
    placeholder: string,
  ): JSX.Element => {
    const handleChange = ({ currentTarget: input }: TargetedEvent<HTMLInputElement>): void => {
      if (!input.reportValidity()) return;
      setOption({ stride: undefined, [option]: input.value === "" ? undefined : input.valueAsNumber });
    };
    return (
      <Field label={label}>
        <input
          type="number"
          min={1}
          max={1e9}
          placeholder={String(effectiveOptions[option] ?? placeholder)}
          value={options[option] ?? ""}
          onChange={handleChange}
        />
      </Field>
    );
  };

  const activities = effectiveOptions.activity_columns ?? [];
  const hasMissingValues = format === "wide" || effectiveOptions.missing !== undefined;
  return (
    <div class="read-options">
      {sheets.length > 1 &&
        renderSelect("sheet", "Sheet", createNameChoices(sheets), true, "Choose a sheet…")}
      {sheets.length === 0 &&
        renderSelect("encoding", "Encoding", createChoices(labels.ENCODING_LABELS), hasEncoding, "Default")}
      {renderSelect("format", "Format", createChoices(labels.FORMAT_LABELS), true)}
      {renderSelect("header", "The first line", createChoices(labels.HEADER_LABELS), !reading)}
      {hasLines && renderSelect("id_column", "The first field", LINE_ID_CHOICES)}
      {format !== "words" && renderSelect("splitting", "Symbols are", createChoices(labels.SPLITTING_LABELS))}
      {(hasLines ||
        format === "counts" ||
        format === "sequences" ||
        effectiveOptions.separator !== undefined) && (
        <SeparatorField
          value={effectiveOptions.separator}
          onChange={(separator: string | undefined): void => setOption({ separator, splitting: undefined })}
        />
      )}
      {renderSelect("spells", "Durations", createChoices(labels.SPELL_LABELS))}
      {renderSelect("blank_lines", "Blank lines", createChoices(labels.BLANK_LINE_LABELS))}
      {renderSelect("sequence_column", "Sequence column", columnChoices, isTable("sequences"))}
      {isTable("wide") && (
        <StepColumnsField
          columns={columns}
          value={effectiveOptions.step_columns}
          onChange={(step_columns: string | undefined): void => setOption({ step_columns })}
        />
      )}
      {renderSelect(
        "missing",
        "Missing values",
        createChoices(labels.MISSING_VALUE_LABELS),
        hasMissingValues,
      )}
      {hasMissingValues && (
        <TextField
          label="A missing value is"
          placeholder="empty, NA, NaN, *, %"
          value={options.missing_value}
          onChange={(missing_value: string | undefined): void => setOption({ missing_value })}
        />
      )}
      {!hasLines && renderSelect("id_column", "Id column", optionalColumnChoices, hasRowPerString)}
      {renderSelect(
        "count_column",
        "Count column",
        optionalColumnChoices,
        isTable("sequences") || hasRowPerString,
      )}
      {renderSelect("case_column", "Case column", optionalColumnChoices, isTable("events"))}
      {classifiers.length > 0 &&
        renderSelect("classifier", "Classifier", createNameChoices(classifiers), true, "None")}
      {(isTable("events") || hasEvents) && (
        <ActivityFields
          columns={columns}
          activities={activities}
          onChange={(activity_columns: string[]): void =>
            setOption({ activity_columns, classifier: undefined })
          }
        />
      )}
      {renderSelect("time_column", "Time column", optionalColumnChoices, isTable("events"))}
      {renderSelect("date_order", "Dates", createChoices(labels.DATE_ORDER_LABELS))}
      {renderSelect("row_order", "Rows", createChoices(labels.ROW_ORDER_LABELS))}
      {renderSelect(
        "lifecycle_column",
        "Lifecycle column",
        optionalColumnChoices,
        format === "events" || options.lifecycle !== undefined,
        "None",
      )}
      {renderSelect("lifecycle", "Lifecycle events", createChoices(labels.LIFECYCLE_LABELS))}
      {renderSelect(
        "label_column",
        "Label column",
        optionalColumnChoices,
        isTable("events") || hasRowPerString,
      )}
      {renderSelect("keep_label", "Keep the label", labelChoices, labelChoices.length > 1, "All labels")}
      {renderLengthInput("window", "Window length", "whole strings")}
      {options.window !== undefined && renderLengthInput("stride", "Window stride", String(options.window))}
      {Object.values(options).some((value: unknown): boolean => value !== undefined) && (
        <Button small icon="undo" onClick={(): void => onChange({})}>
          Reset to the detected options
        </Button>
      )}
    </div>
  );
}
