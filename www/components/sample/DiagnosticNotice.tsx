import type { JSX } from "preact";
import type { Diagnostic, ReadOptions } from "#core";
import { Notice } from "../controls";

interface Props {
  diagnostic: Diagnostic;
  /** The read options that the user has set. */
  options: Partial<ReadOptions>;
  onChange: (options: Partial<ReadOptions>) => void;
}

/** Shows a reader's diagnostic, with a button that applies its suggestion to `options`. */
export function DiagnosticNotice({ diagnostic, options, onChange }: Props): JSX.Element {
  const { text, offer: suggestion } = diagnostic;
  return (
    <Notice tone="warning">
      {text}{" "}
      {suggestion && (
        <button
          type="button"
          class="link"
          onClick={(): void => onChange({ ...options, [suggestion.option]: suggestion.value })}
        >
          {suggestion.label}
        </button>
      )}
    </Notice>
  );
}
