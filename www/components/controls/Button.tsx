import type { ButtonHTMLAttributes, JSX } from "preact";
import { useRef } from "preact/hooks";
import { Icon, type IconName } from "./Icon";

export interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  variant?: "primary" | "quiet";
  small?: boolean;
  icon?: IconName;
  /** The accessible name and tooltip of a button that shows only an icon. */
  label?: string;
  class?: string;
}

export function Button({
  variant,
  small,
  icon,
  label,
  class: extraClass,
  children,
  ...rest
}: ButtonProps): JSX.Element {
  const classes = ["button", variant, small && "small", !children && "icon-only", extraClass];
  return (
    <button
      type="button"
      class={classes.filter(Boolean).join(" ")}
      aria-label={label}
      title={label}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

/** A button that opens the file picker. */
export function FileButton({ onFile, ...rest }: ButtonProps & { onFile: (file: File) => void }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const handleChange = (): void => {
    const file = input.current?.files?.[0];
    if (file) onFile(file);
    // Reset the input, so that selecting the same file again fires another change event.
    if (input.current) input.current.value = "";
  };
  return (
    <>
      <Button icon="file" {...rest} onClick={(): void => input.current?.click()} />
      <input ref={input} type="file" hidden onChange={handleChange} />
    </>
  );
}
