import type { JSX } from "preact";
import type { NamedState } from "#core";
import { formatSymbol } from "../../components/graph/labels";

interface StateChipProps {
  state: Pick<NamedState, "label">;
  kind: "red" | "blue" | "tree";
}

/** Shows a state's name inline, styled like its node in the graph. */
export function StateChip({ state, kind }: StateChipProps): JSX.Element {
  return <span class={`state-chip ${kind}`}>{formatSymbol(state.label)}</span>;
}
