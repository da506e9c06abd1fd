// Random strings that begin with the prefix.

import type { JSX } from "preact";
import type { GeneratedFile, GeneratedStrings } from "#core";
import { Button, Card, Select, useQuery } from "../../components/controls";
import { truncateText } from "../../components/graph/labels";
import { MAX_SEED, SeedInput } from "../../components/SeedInput";
import { offloadToWorker } from "../../engine";
import { downloadFile } from "../../lib/download";
import { formatCount, pluralize } from "../../lib/format";
import { importedModel, run, showError } from "../../state";
import { GENERATED_COUNTS, generatedCount, generationSeed } from "./fields";
import {
  createCountOptions,
  MAX_VISIBLE_CHARACTERS,
  MAX_VISIBLE_STRINGS,
  runDebounced,
  type StringListProps,
} from "./stringLists";

/** How often each of the visible strings of `generated` occurs in the training sample. */
interface TrainingOccurrences {
  generated: GeneratedStrings;
  counts: Float64Array;
}

export function GeneratedStringsCard({ model, prefix }: StringListProps): JSX.Element {
  const [count, seed] = [generatedCount.value, generationSeed.value];
  const setCount = (value: string): void => {
    generatedCount.value = Number(value);
  };
  const setSeed = (value: number): void => {
    generationSeed.value = value;
  };
  const {
    value: generated,
    error,
    pending,
  } = useQuery(
    (signal: AbortSignal): Promise<GeneratedStrings> =>
      runDebounced(
        signal,
        (): Promise<GeneratedStrings> => offloadToWorker(model, signal).generateStrings(prefix, count, seed),
      ),
    [model, prefix, count, seed],
  );
  const [strings, truncatedCount] = [generated?.strings ?? [], generated?.truncated_count ?? 0];
  const trainingSample = importedModel.value ? undefined : run.value?.sample.handle;
  const { value: occurrences } = useQuery(
    (): Promise<TrainingOccurrences> | undefined =>
      generated &&
      trainingSample
        ?.countOccurrences(generated.strings.slice(0, MAX_VISIBLE_STRINGS))
        .then((counts: Float64Array): TrainingOccurrences => ({ generated, counts })),
    [generated, trainingSample],
  );
  const trainingCounts = occurrences?.generated === generated ? occurrences?.counts : undefined;
  const saveFile = ({ text, extension }: GeneratedFile): void =>
    downloadFile(`generated.${extension}`, text, "text/plain");
  const saveStrings = (): void =>
    void offloadToWorker(model, new AbortController().signal)
      .generateFile(prefix, count, seed)
      .then(saveFile, showError);
  return (
    <Card
      title="Generated strings"
      actions={
        <>
          <Select
            label="Number of generated strings"
            value={String(count)}
            options={createCountOptions(...GENERATED_COUNTS)}
            onChange={setCount}
          />
          <label class="row hint" for="generation-seed">
            Seed
            <SeedInput id="generation-seed" class="seed-input" value={seed} onChange={setSeed} />
          </label>
          <Button
            variant="quiet"
            icon="shuffle"
            label="Generate new strings"
            onClick={(): void => setSeed((seed + 1) % MAX_SEED)}
          />
          <Button
            variant="quiet"
            icon="download"
            label="Save the strings"
            disabled={!generated || pending}
            onClick={saveStrings}
          />
        </>
      }
    >
      {error && <p class="hint">No strings can be generated: {error}.</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable element must be focusable */}
      <ol class="probability-list string-list" aria-busy={pending} tabIndex={0}>
        {strings.slice(0, MAX_VISIBLE_STRINGS).map(
          (string: string, index: number): JSX.Element => (
            <li key={index}>
              <div>
                <span>{truncateText(string, MAX_VISIBLE_CHARACTERS)}</span>
                {!!trainingCounts?.[index] && (
                  <span
                    class="badge"
                    title={`It occurs ${pluralize(trainingCounts[index], "time")} in the training sample.`}
                  >
                    In the sample
                  </span>
                )}
              </div>
            </li>
          ),
        )}
      </ol>
      <p class="hint">
        {strings.length > MAX_VISIBLE_STRINGS &&
          `The first ${MAX_VISIBLE_STRINGS} strings are shown. The saved file contains all ${formatCount(strings.length)}. `}
        {truncatedCount > 0 && `${pluralize(truncatedCount, "string")} did not stop and had to be truncated.`}
      </p>
    </Card>
  );
}
