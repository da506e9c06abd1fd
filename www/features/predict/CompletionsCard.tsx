// The most probable strings that begin with the prefix.

import type { JSX } from "preact";
import type { Completion, Completions } from "#core";
import { Card, Notice, Select, useQuery } from "../../components/controls";
import { truncateText } from "../../components/graph/labels";
import { offloadToWorker } from "../../engine";
import { formatLog2Probability } from "../../lib/format";
import { COMPLETION_COUNTS, completionCount } from "./fields";
import {
  createCountOptions,
  MAX_VISIBLE_CHARACTERS,
  runDebounced,
  type StringListProps,
} from "./stringLists";

interface Props extends StringListProps {
  onSelect: (string: string) => void;
}

function describeSearch(completions: Completions | undefined, prefix: string): string {
  if (!completions) return "Searching…";
  const sentences: string[] = [];
  if (completions.strings.length === 0) sentences.push("No string was found.");
  else if (prefix) sentences.push("The probabilities are conditional on the prefix.");
  if (!completions.is_exact)
    sentences.push("The search reached its cost limit, so a more probable string may be missing.");
  return sentences.join(" ");
}

export function CompletionsCard({ model, prefix, onSelect }: Props): JSX.Element {
  const count = completionCount.value;
  const setCount = (value: string): void => {
    completionCount.value = Number(value);
  };
  const {
    value: completions,
    error,
    pending,
  } = useQuery(
    (signal: AbortSignal): Promise<Completions> =>
      runDebounced(
        signal,
        (): Promise<Completions> => offloadToWorker(model, signal).findCompletions(prefix, count),
      ),
    [model, prefix, count],
  );
  return (
    <Card
      title={prefix ? "Most probable completions" : "Most probable strings"}
      actions={
        <Select
          label="Number of probable strings"
          value={String(count)}
          options={createCountOptions(...COMPLETION_COUNTS)}
          onChange={setCount}
        />
      }
    >
      {error && <Notice tone="error">{error}</Notice>}
      <ol class="probability-list string-list" aria-busy={pending}>
        {completions?.strings.map(
          ({ string, log2_probability }: Completion): JSX.Element => (
            <li key={string}>
              <button
                type="button"
                title="Use this string as the prefix"
                onClick={(): void => onSelect(string)}
              >
                <span>{truncateText(string, MAX_VISIBLE_CHARACTERS)}</span>
                <span class="probability-value">{formatLog2Probability(log2_probability)}</span>
              </button>
            </li>
          ),
        )}
      </ol>
      <p class="hint">{describeSearch(completions, prefix)}</p>
    </Card>
  );
}
