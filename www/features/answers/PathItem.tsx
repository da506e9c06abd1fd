// A list item that highlights its path in the figure while it has the pointer or the focus.

import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { formatSymbol } from "../../components/graph/labels";
import { exploreSelection } from "../../state/explore";
import { previewedPath } from "./fields";

const STOP_NAME = "<stop>";

interface Props {
  path: readonly number[];
  /** The number that is shown to the right of `children`. */
  value?: string;
  isPressed?: boolean;
  onClick?: () => void;
  children: ComponentChildren;
}

export function PathItem({ path, value, isPressed, onClick, children }: Props): JSX.Element {
  const showPath = (): void => {
    previewedPath.value = path;
  };
  const hidePath = (): void => {
    previewedPath.value = undefined;
  };
  // An item that is removed gets no event for the pointer that leaves it.
  useEffect((): (() => void) => hidePath, []);
  return (
    <li>
      <button
        type="button"
        class="path-item"
        aria-pressed={isPressed}
        onPointerEnter={showPath}
        onPointerLeave={hidePath}
        onFocus={showPath}
        onBlur={hidePath}
        onClick={onClick ?? showPath}
      >
        <span>{children}</span>
        {value && <span class="probability-value">{value}</span>}
      </button>
    </li>
  );
}

/** Selects the edge from `source` to `target`, or the state `source` if there is no target. */
export function selectElement(source: number, target: number | undefined): void {
  exploreSelection.value =
    target === undefined ? { type: "state", state: source } : { type: "edge", source, target };
}

export function formatEvent(name: string): string {
  return name === STOP_NAME ? "end" : formatSymbol(name);
}
