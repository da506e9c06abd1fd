import type { JSX } from "preact";
import "./statistic.css";

interface Props {
  name: string;
  value: string;
  /** Smaller text after the value, such as "of 300". */
  note?: string;
}

/** A prominent named value. It must be a child of `<dl class="statistics">`. */
export function Statistic({ name, value, note }: Props): JSX.Element {
  return (
    <div>
      <dt>{name}</dt>
      <dd>
        {value} {note && <span class="hint">{note}</span>}
      </dd>
    </div>
  );
}
