// The parts of `AppState` that features declare. A field is a signal whose value is saved, is restored by Back and
// Recent, is reset when its scope ends, and is carried in links and run files.

import { batch, type Signal, signal } from "@preact/signals";
import * as v from "valibot";

/** From the longest lifetime to the shortest. The end of a scope also ends the scopes after it. */
const SCOPES = ["session", "work", "sample", "model"] as const;

/**
 * When a field is reset to its initial value:
 * - `session`: never. A newly opened sample inherits the value, and restored work has its own.
 * - `work`: when another sample is opened.
 * - `sample`: also when the sample is edited, or is read with other options.
 * - `model`: also when the displayed model is replaced by that of another recipe, or by an imported model.
 */
export type FieldScope = (typeof SCOPES)[number];

/** How a link or a run file carries a field. A field that has its initial value is never carried. */
export interface LinkPolicy<T> {
  /** A noun phrase for Share's list of contents, such as "the names of the states". Equal phrases are listed once. */
  description: string;
  /** Whether the value affects the current screen. If not, the link omits it. The default is true. */
  isDisplayed?: () => boolean;
  /** Whether the value contains or needs case ids or other columns, which are shared only on request. */
  needsColumns?: (value: T) => boolean;
  /** Whether `encode` may remove case ids or other columns from the value, so that Share must offer to keep them. */
  mayContainColumns?: boolean;
  /** Returns the form of `value` for a link, which `schema` must accept. The default is `value` itself. */
  encode?: (value: T, includesColumns: boolean) => T | Promise<T>;
}

export interface FieldDefinition<T> {
  /** The key in stored work and in links. It must never change. If the value's shape changes, `schema` converts it. */
  key: string;
  scope: FieldScope;
  /**
   * Validates values from storage and from links, which are untrusted. An invalid value is replaced by `initial`.
   * A value consists of plain objects, arrays and primitives, and may contain attachments (see attachments.ts).
   */
  schema: v.GenericSchema<unknown, T>;
  initial: T;
  /**
   * Marks a value that would take time to recreate, with a noun such as "comparison". Recent shows the label, and
   * the work is forked before the field is reset.
   */
  resultLabel?: string;
  /** If omitted, the field stays in this browser, as a draft does. */
  link?: LinkPolicy<T>;
}

export interface Field<T = unknown> extends FieldDefinition<T> {
  signal: Signal<T>;
}

/** The values that differ from their field's initial value, by key. */
export type FieldValues = Readonly<Record<string, unknown>>;

export const fields = signal<readonly Field[]>([]);
/** Values without a field, which a module that is not loaded yet, or a later release, may define. */
const undeclaredValues = signal<FieldValues>({});

function parseValue<T>({ key, schema, initial }: FieldDefinition<T>, values: FieldValues): T {
  if (!Object.hasOwn(values, key) || values[key] === initial) return initial;
  const result = v.safeParse(schema, values[key]);
  return result.success ? result.output : initial;
}

/** Declares a part of `AppState`. Call it at module level, and assign immutable values to the returned signal. */
export function defineField<T>(definition: FieldDefinition<T>): Signal<T> {
  if (fields.peek().some(({ key }: Field): boolean => key === definition.key)) {
    throw new Error(`defineField was called twice with key="${definition.key}"`);
  }
  const field: Field<T> = { ...definition, signal: signal(parseValue(definition, undeclaredValues.peek())) };
  const { [definition.key]: _, ...otherValues } = undeclaredValues.peek();
  batch((): void => {
    undeclaredValues.value = otherValues;
    fields.value = [...fields.peek(), field as Field];
  });
  return field.signal;
}

/** Returns the values of all fields. An effect that calls this function runs again whenever one changes. */
export function getFieldValues(): FieldValues {
  const values = { ...undeclaredValues.value };
  for (const field of fields.value) {
    if (field.signal.value !== field.initial) values[field.key] = field.signal.value;
  }
  return values;
}

/** Returns the values of the fields with the scope `session`. */
export function getSessionValues(): FieldValues {
  const sessionFields = fields.peek().filter(({ scope }: Field): boolean => scope === "session");
  return Object.fromEntries(sessionFields.map(({ key, signal }: Field): unknown[] => [key, signal.peek()]));
}

/** Validates `values` and assigns them. Every field that they omit is reset. */
export function setFieldValues(values: FieldValues): void {
  const otherValues = { ...values };
  batch((): void => {
    for (const field of fields.peek()) {
      field.signal.value = parseValue(field, values);
      delete otherValues[field.key];
    }
    undeclaredValues.value = otherValues;
  });
}

function listFieldsInScope(scope: FieldScope): Field[] {
  return fields
    .peek()
    .filter((field: Field): boolean => SCOPES.indexOf(field.scope) >= SCOPES.indexOf(scope));
}

/** Resets the fields of `scope`, and those of every shorter scope. */
export function resetFields(scope: FieldScope): void {
  batch((): void => {
    for (const field of listFieldsInScope(scope)) field.signal.value = field.initial;
    if (scope === "work") undeclaredValues.value = {};
  });
}

/** Lists the fields that have a `resultLabel` and a value that `resetFields(scope)` would discard. */
export function listResultFields(scope: FieldScope): Field[] {
  return listFieldsInScope(scope).filter(
    (field: Field): boolean => field.resultLabel !== undefined && field.signal.peek() !== field.initial,
  );
}
