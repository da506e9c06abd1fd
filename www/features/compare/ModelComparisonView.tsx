// Two models side by side, with the distances between them.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Distances, Measurement, ModelHandle, StringDifference } from "#core";
import {
  Button,
  Card,
  FileButton,
  Notice,
  Select,
  type SelectOption,
  useQuery,
} from "../../components/controls";
import { truncateText } from "../../components/graph/labels";
import { ModelGraph } from "../../components/graph/ModelGraph";
import { core, offloadToWorker, type Remote } from "../../engine";
import { formatCount, formatSignificant } from "../../lib/format";
import { importedModel, model, run, showError, showMessage } from "../../state";
import { type ComparisonEntry, learnerComparison } from "./learnerComparison";

const SEED = 1;
const MAX_LABEL_LENGTH = 200;

interface ModelOption extends SelectOption<string> {
  handle: Remote<ModelHandle>;
}

/** Models that the user kept or opened in this view. */
const savedModels = signal<ModelOption[]>([]);
/** The option values that are selected as models A and B. */
const selectedValues = signal<[string?, string?]>([]);

function selectModel(modelIndex: number, value: string): void {
  selectedValues.value =
    modelIndex === 0 ? [value, selectedValues.value[1]] : [selectedValues.value[0], value];
}

function saveModel(modelIndex: number, label: string, handle: Remote<ModelHandle>): void {
  const value = `saved  ${savedModels.value.length}`;
  savedModels.value = [...savedModels.value, { value, label, handle }];
  selectModel(modelIndex, value);
}

function getCurrentModelName(): string {
  return importedModel.value?.name ?? run.value?.learner.title ?? "";
}

function listModelOptions(): ModelOption[] {
  const isIdle = importedModel.value || run.value?.status !== "running";
  const currentOptions =
    model.value && isIdle
      ? [{ value: "current", label: `Current: ${getCurrentModelName()}`, handle: model.value }]
      : [];
  const toOptions = ({ learner, result }: ComparisonEntry): ModelOption[] =>
    result
      ? [{ value: `comparison  ${learner.name}`, label: `Compared: ${learner.title}`, handle: result.model }]
      : [];
  return [
    ...currentOptions,
    ...savedModels.value,
    ...(learnerComparison.value?.entries.flatMap(toOptions) ?? []),
  ];
}

function ModelCard({
  modelIndex,
  modelOptions,
  selectedOption,
}: {
  modelIndex: number;
  modelOptions: ModelOption[];
  selectedOption?: ModelOption;
}): JSX.Element {
  const name = modelIndex === 0 ? "A" : "B";
  const openModelFile = async (file: File): Promise<void> => {
    await core.checkFileSize(file.size);
    const handle = await core.readModel(await new Response(file.stream()).blob());
    saveModel(modelIndex, file.name, handle);
    const notices = await handle.notices();
    if (notices.length > 0) showMessage({ topic: "action", tone: "warning", text: notices.join(" ") });
  };
  const saveCurrentModel = (): void =>
    model.value &&
    saveModel(modelIndex, `Kept ${savedModels.value.length + 1}: ${getCurrentModelName()}`, model.value);
  const options = selectedOption ? modelOptions : [{ value: "", label: "Choose a model" }, ...modelOptions];
  return (
    <Card
      title={`Model ${name}`}
      class="model-card"
      actions={
        <>
          <Select
            label={`Model ${name}`}
            value={selectedOption?.value ?? ""}
            options={options}
            onChange={(value: string): void => selectModel(modelIndex, value)}
          />
          {selectedOption?.value === "current" && (
            <Button
              variant="quiet"
              title="Keep this model for comparison while you learn another one"
              onClick={saveCurrentModel}
            >
              Keep
            </Button>
          )}
          <FileButton
            variant="quiet"
            label={`Open a file as model ${name}`}
            onFile={(file: File): void => void openModelFile(file).catch(showError)}
          />
        </>
      }
    >
      {selectedOption ? (
        <ModelGraph model={selectedOption.handle} title={`Model ${name}`} />
      ) : (
        <div class="empty-state">
          <p>Keep the current model here and then change a setting or the learner, or open a model file.</p>
          <Button disabled={!model.value} onClick={saveCurrentModel}>
            Keep the current model
          </Button>
        </div>
      )}
    </Card>
  );
}

function describeAccuracy({ accuracy }: Measurement): string {
  if (accuracy.type === "exact") return "Exact";
  if (accuracy.type === "bounded") return `A lower bound; at most ${formatSignificant(accuracy.at_most)}`;
  const truncationNote = accuracy.cut_off > 0 ? `, ${formatCount(accuracy.cut_off)} of them truncated` : "";
  return `Estimate, ± ${formatSignificant(accuracy.standard_error)} (standard error), from ${formatCount(accuracy.strings)} strings${truncationNote}`;
}

function DistanceReport({ kl, reverse_kl, l2, l_infinity, differences, notices }: Distances): JSX.Element {
  const distances: [string, Measurement][] = [
    ["KL(A ‖ B)", kl],
    ["KL(B ‖ A)", reverse_kl],
    ["L2", l2],
    ["L∞", l_infinity],
  ];
  return (
    <div class="columns">
      <Card title="Distances">
        <table class="table model-distances">
          <tbody>
            {distances.map(
              ([name, distance]: [string, Measurement]): JSX.Element => (
                <tr key={name}>
                  <th scope="row">{name}</th>
                  <td class="number">{formatSignificant(distance.value)}</td>
                  <td class="hint">{describeAccuracy(distance)}</td>
                </tr>
              ),
            )}
          </tbody>
        </table>
        <p class="hint">
          KL(A ‖ B) is the expected number of extra bits that B needs to encode a string generated by A. L∞ is
          the largest difference in the probability of a single string. {notices.join(" ")}
        </p>
      </Card>
      <Card title="Strings that differ most">
        {differences.length === 0 ? (
          <p class="hint">No string was found to which the models give different probabilities.</p>
        ) : (
          <table class="table contrasts">
            <thead>
              <tr>
                <th>String</th>
                <th class="number">A</th>
                <th class="number">B</th>
              </tr>
            </thead>
            <tbody>
              {differences.map(
                ({ string, first, second }: StringDifference): JSX.Element => (
                  <tr key={string}>
                    <th scope="row">{truncateText(string, MAX_LABEL_LENGTH)}</th>
                    <td class="number">{formatSignificant(first)}</td>
                    <td class="number">{formatSignificant(second)}</td>
                  </tr>
                ),
              )}
            </tbody>
          </table>
        )}
      </Card>
    </div>
  );
}

export function ModelComparisonView(): JSX.Element {
  const modelOptions = listModelOptions();
  const findOption = (value?: string): ModelOption | undefined =>
    modelOptions.find((option: ModelOption): boolean => option.value === value);
  const first = findOption(selectedValues.value[0] ?? "current");
  const second =
    findOption(selectedValues.value[1]) ??
    modelOptions.find((option: ModelOption): boolean => option !== first);
  const { value, error, pending } = useQuery(
    (abortSignal: AbortSignal): Promise<Distances> | undefined =>
      first && second && offloadToWorker(first.handle, abortSignal).computeDistances(second.handle, SEED),
    [first?.handle, second?.handle],
  );
  return (
    <>
      <div class="columns">
        <ModelCard modelIndex={0} modelOptions={modelOptions} selectedOption={first} />
        <ModelCard modelIndex={1} modelOptions={modelOptions} selectedOption={second} />
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      {first && second && pending ? (
        <p class="empty-state">Computing the distances…</p>
      ) : (
        value && <DistanceReport {...value} />
      )}
    </>
  );
}
