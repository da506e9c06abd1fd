import type { JSX, TargetedEvent } from "preact";
import { useState } from "preact/hooks";

export const MAX_SEED = 2 ** 32 - 1;

interface Props {
  value: number;
  onChange: (seed: number) => void;
  id?: string;
  name?: string;
  class?: string;
  "aria-describedby"?: string;
}

/** An input for a seed. While it has the focus it keeps the typed text, which may be empty or invalid for a moment. */
export function SeedInput({ value, onChange, ...inputProps }: Props): JSX.Element {
  const [typedText, setTypedText] = useState<string>();
  const handleInput = ({ currentTarget: input }: TargetedEvent<HTMLInputElement>): void => {
    setTypedText(input.validity.valid ? undefined : input.value);
    if (input.validity.valid) onChange(input.valueAsNumber);
  };
  return (
    <input
      {...inputProps}
      type="number"
      required
      min={0}
      max={MAX_SEED}
      value={typedText ?? value}
      onInput={handleInput}
      onBlur={(): void => setTypedText(undefined)}
    />
  );
}
