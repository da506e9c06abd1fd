// Compares the learners on one held-out split, with a table and plots of the score against size and time.

import type { JSX } from "preact";
import type { LearnerInfo } from "#core";
import { Button, Card, Checkbox, useQuery } from "../../components/controls";
import { saveCsv } from "../../components/plot/csv";
import { type DataPoint, Plot } from "../../components/plot/Plot";
import { core } from "../../engine";
import { formatCount, formatDuration, formatFixed } from "../../lib/format";
import { defineField, findLearner, learners, recipe, sample, showError, tab } from "../../state";
import {
  type ComparisonEntry,
  comparisonQueue,
  learnerComparison,
  learnerNamesSchema,
  openComparedRun,
  runComparison,
  stopComparison,
} from "./learnerComparison";

type FinishedEntry = ComparisonEntry & Required<Pick<ComparisonEntry, "result">>;

const selectedLearnerNames = defineField<string[] | undefined>({
  key: "comparedLearners",
  scope: "work",
  schema: learnerNamesSchema,
  initial: undefined,
  link: { description: "the learners to compare", isDisplayed: (): boolean => tab.value === "compare" },
});

function getTitle({ learner }: ComparisonEntry): string {
  return findLearner(learner)?.title ?? learner;
}

function rankFinishedEntries(entries: ComparisonEntry[]): FinishedEntry[] {
  return entries
    .filter((entry: ComparisonEntry): entry is FinishedEntry => entry.result !== undefined)
    .sort(
      (left: FinishedEntry, right: FinishedEntry): number =>
        left.result.held_out_bits - right.result.held_out_bits,
    );
}

function openModel({ learner }: FinishedEntry): void {
  openComparedRun(learner).catch(showError);
}

function saveTable(rows: FinishedEntry[]): void {
  const header = ["learner", ...Object.keys(rows[0].result)];
  const formatRow = (row: FinishedEntry): (string | number)[] => [row.learner, ...Object.values(row.result)];
  void saveCsv("learners", [header, ...rows.map(formatRow)]);
}

function ResultsTable({ entries }: { entries: ComparisonEntry[] }): JSX.Element {
  const queue = comparisonQueue.value;
  const renderProgress = (entry: ComparisonEntry): JSX.Element | false =>
    queue?.learners[0] === entry.learner && <progress aria-label={getTitle(entry)} value={queue.progress} />;
  const rankedEntries = rankFinishedEntries(entries);
  const renderFinishedRow = (entry: FinishedEntry, rank: number): JSX.Element => {
    const { held_out_bits, automata, states, seconds } = entry.result;
    const relativeGap = held_out_bits / rankedEntries[0].result.held_out_bits - 1;
    return (
      <tr key={entry.learner}>
        <th scope="row">
          <button type="button" class="link" title="Open this model" onClick={(): void => openModel(entry)}>
            {getTitle(entry)}
          </button>
        </th>
        <td class="number">{formatFixed(held_out_bits, 4)}</td>
        <td class="number">
          {rank === 0 ? <span class="badge tone-success">best</span> : `+${formatFixed(100 * relativeGap)}%`}
        </td>
        <td class="number">
          {formatCount(states)}
          {automata > 1 && <span class="hint"> in {formatCount(automata)} automata</span>}
        </td>
        <td class="number">{renderProgress(entry) || formatDuration(seconds)}</td>
      </tr>
    );
  };
  const renderUnfinishedRow = (entry: ComparisonEntry): JSX.Element => (
    <tr key={entry.learner}>
      <th scope="row">{getTitle(entry)}</th>
      <td colSpan={4} class="hint">
        {renderProgress(entry) ||
          entry.error ||
          (queue?.learners.includes(entry.learner) ? "Waiting" : "Stopped")}
      </td>
    </tr>
  );
  return (
    <table class="table learner-scores" aria-busy={queue !== undefined}>
      <thead>
        <tr>
          <th>Learner</th>
          <th class="number">Held-out bits per symbol</th>
          <th class="number">Gap to best</th>
          <th class="number">States</th>
          <th class="number">Time</th>
        </tr>
      </thead>
      <tbody>
        {rankedEntries.map(renderFinishedRow)}
        {entries.filter((entry: ComparisonEntry): boolean => !entry.result).map(renderUnfinishedRow)}
      </tbody>
    </table>
  );
}

function ScorePlot({
  rows,
  metric,
  label,
}: {
  rows: FinishedEntry[];
  metric: "states" | "seconds";
  label: string;
}): JSX.Element {
  const points = rows.map(
    ({ result }: FinishedEntry): DataPoint => [Math.max(result[metric], 0.001), result.held_out_bits],
  );
  const labels = rows.map(({ learner }: FinishedEntry): string => learner);
  return (
    <Card>
      <Plot
        title={`Held-out score against ${metric === "states" ? "size" : "time"}`}
        x={{ label, log: true }}
        y={{ label: "Held-out bits per symbol" }}
        series={[{ name: "Learner", points, labels, style: "points" }]}
        height={240}
        onSelectPoint={(_x: number, _seriesIndex: number, pointIndex: number): void =>
          openModel(rows[pointIndex])
        }
      />
    </Card>
  );
}

export function LearnerComparisonView(): JSX.Element {
  const defaultNames = useQuery((): Promise<string[]> => core.listDefaultLearners(), []);
  const [loadedSample, comparison, names] = [
    sample.value,
    learnerComparison.value,
    selectedLearnerNames.value ?? defaultNames.value ?? [],
  ];
  if (!loadedSample) return <p class="empty-state">Open a sample to compare the learners on it.</p>;
  const selectedLearners = learners.value
    .map(({ name }: LearnerInfo): string => name)
    .filter((name: string): boolean => names.includes(name));
  const isRunning = comparisonQueue.value !== undefined;
  const startComparison = (): void =>
    void runComparison(loadedSample, selectedLearners, recipe.peek().seed).catch(showError);
  const renderCheckbox = ({ name, title }: LearnerInfo): JSX.Element => {
    const toggleLearner = (isChecked: boolean): void => {
      selectedLearnerNames.value = isChecked
        ? [...names, name]
        : names.filter((other: string): boolean => other !== name);
    };
    return <Checkbox key={name} label={title} checked={names.includes(name)} onChange={toggleLearner} />;
  };
  const rankedEntries = rankFinishedEntries(comparison?.entries ?? []);
  return (
    <>
      <Card
        title="Which learner predicts this sample best?"
        actions={
          <>
            {rankedEntries.length > 0 && (
              <Button variant="quiet" icon="download" onClick={(): void => saveTable(rankedEntries)}>
                CSV
              </Button>
            )}
            <Button
              variant={comparison ? undefined : "primary"}
              icon={isRunning ? "stop" : "play"}
              disabled={selectedLearners.length === 0}
              onClick={isRunning ? stopComparison : startComparison}
            >
              {isRunning ? "Stop comparing" : "Compare the learners"}
            </Button>
          </>
        }
      >
        <p class="hint">
          {comparison?.splitDescription ??
            "Each learner is trained on the same 90% of the sample, and is scored on the remaining 10%."}{" "}
          Every learner uses its default settings. Fewer bits mean a better prediction.
        </p>
        {comparison && <ResultsTable entries={comparison.entries} />}
        {rankedEntries.some((entry: FinishedEntry): boolean => !entry.run) && (
          <p class="hint shared-figures-note">
            These figures came with the link. Opening a model, or comparing again, computes them on this
            computer.
          </p>
        )}
        <details open={!comparison}>
          <summary>Learners to run</summary>
          <div class="learner-options">{learners.value.map(renderCheckbox)}</div>
        </details>
      </Card>
      {rankedEntries.length > 0 && (
        <div class="columns">
          <ScorePlot rows={rankedEntries} metric="states" label="States" />
          <ScorePlot rows={rankedEntries} metric="seconds" label="Seconds" />
        </div>
      )}
    </>
  );
}
