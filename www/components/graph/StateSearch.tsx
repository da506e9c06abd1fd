import type { JSX, TargetedEvent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { StateMatch } from "#core";
import { useQuery } from "../controls";
import { type GraphSource, queryGraph } from "./query";

interface StateSearchProps {
  source: GraphSource;
  /** Called with the selected state, or without an argument if the search is cancelled. */
  onDone: (state?: number) => void;
}

export function StateSearch({ source, onDone }: StateSearchProps): JSX.Element {
  const [text, setText] = useState("");
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect((): void => input.current?.focus(), []);
  const { value: matches = [], pending } = useQuery(
    (): Promise<StateMatch[]> => queryGraph(source, "search", text),
    [source, text],
  );
  const handleKeyDown = async (event: KeyboardEvent): Promise<void> => {
    if (event.key === "Escape") onDone();
    if (event.key !== "Enter") return;
    const [first] = await queryGraph(source, "search", text);
    if (first) onDone(first.id);
  };
  return (
    <search class="state-card left pinned">
      <input
        ref={input}
        type="search"
        aria-label="Find a state"
        placeholder="A name, a prefix or a symbol"
        autocapitalize="off"
        value={text}
        onInput={(event: TargetedEvent<HTMLInputElement>): void => setText(event.currentTarget.value)}
        onKeyDown={handleKeyDown}
      />
      {matches.map(
        ({ id, label, reason }: StateMatch): JSX.Element => (
          <button key={id} type="button" class="menu-item" onClick={(): void => onDone(id)}>
            <span>
              <strong class="math">{label}</strong> <span class="hint">{reason}</span>
            </span>
          </button>
        ),
      )}
      <p class="hint" role="status">
        {text.trim() && matches.length === 0 && !pending ? "No state matches." : ""}
      </p>
    </search>
  );
}
