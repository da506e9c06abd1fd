// Validation of the API's arguments. WebAssembly does not check types: it traps on a number that should be a string,
// and converts −1 to 4,294,967,295.

/** Returns `value`, or throws an error that names the argument `name`. */
export type Validator<T> = (name: string, value: unknown) => T;

/** A validator for every key of `Options`, so that an option cannot be added without one. */
export type OptionValidators<Options> = { [Key in keyof Options]-?: Validator<NonNullable<Options[Key]>> };

/** Returns the built-in type of `value`, such as `Uint8Array`. Unlike `instanceof`, it works across realms. */
export function getTypeTag(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

export function createTypeError(name: string, expected: string, value: unknown): TypeError {
  const receivedType = typeof value === "object" && value !== null ? getTypeTag(value) : typeof value;
  return new TypeError(`${name} must be ${expected} (received ${value === null ? "null" : receivedType})`);
}

function createTypeValidator<T>(expected: string, isValid: (value: unknown) => boolean): Validator<T> {
  return (name: string, value: unknown): T => {
    if (!isValid(value)) throw createTypeError(name, expected, value);
    return value as T;
  };
}

export const validateString: Validator<string> = createTypeValidator(
  "a string",
  (value: unknown): boolean => typeof value === "string",
);

export const validateBoolean: Validator<boolean> = createTypeValidator(
  "a boolean",
  (value: unknown): boolean => typeof value === "boolean",
);

export const validateNumber: Validator<number> = createTypeValidator(
  "a number",
  (value: unknown): boolean => typeof value === "number",
);

export const validateFunction: Validator<() => void> = createTypeValidator(
  "a function",
  (value: unknown): boolean => typeof value === "function",
);

export const validateAbortSignal: Validator<AbortSignal> = createTypeValidator(
  "an AbortSignal",
  (value: unknown): boolean => getTypeTag(value) === "AbortSignal",
);

export const validateObject: Validator<Record<string, unknown>> = createTypeValidator(
  "an object",
  (value: unknown): boolean => getTypeTag(value) === "Object",
);

export function validateUint32(name: string, value: unknown): number {
  const number = validateNumber(name, value);
  if (number >>> 0 !== number) {
    throw new RangeError(`${name} must be an integer between 0 and 4294967295 (${name}=${number})`);
  }
  return number;
}

/** Returns the entries of an object, except those that are `undefined` or `null`, which mean the default. */
export function listDefinedEntries(name: string, value: unknown): [string, unknown][] {
  return Object.entries(validateObject(name, value ?? {})).filter(
    ([, item]: [string, unknown]): boolean => item !== undefined && item !== null,
  );
}

/** Returns the validated `options` of `functionName`. The error for an unknown key ends with `hint`. */
export function validateOptions<Options extends object>(
  functionName: string,
  options: Options | undefined,
  validators: OptionValidators<Options>,
  hint: string = "",
): Options {
  const validateEntry = ([key, value]: [string, unknown]): [string, unknown] => {
    if (Object.hasOwn(validators, key)) return [key, validators[key as keyof Options](key, value)];
    const validKeys = Object.keys(validators).join(", ");
    throw new TypeError(`unknown option ${key} of ${functionName}: expected one of ${validKeys}${hint}`);
  };
  return Object.fromEntries(
    listDefinedEntries(`the options of ${functionName}`, options).map(validateEntry),
  ) as Options;
}
