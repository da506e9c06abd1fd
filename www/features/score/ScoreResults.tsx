// The results for a scored sample: the summary, the options, the table and the plots.

import type { JSX } from "preact";
import type { PautomacScore, ScoreOptions, ScoreOverview, ScoreSummary, ScoresHandle } from "#core";
import {
  Card,
  Checkbox,
  FileButton,
  Notice,
  Select,
  type SelectOption,
  useQuery,
} from "../../components/controls";
import { Plot } from "../../components/plot/Plot";
import { Statistic } from "../../components/Statistic";
import type { Remote } from "../../engine";
import { formatBits, formatCount, formatFixed, formatPercent, pluralize } from "../../lib/format";
import { showError } from "../../state";
import { BaseRateInput, LabelMetrics, MetricStatistics, useMetrics } from "./LabelMetrics";
import { ScoreTable } from "./ScoreTable";
import { baseRate, pautomacSolution, type SolutionFile, selectedOptions } from "./scoreState";
import type { ScoresProps } from "./scoresProps";

const RATE_OPTIONS = [0.0001, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2].map(
  (rate: number): SelectOption<string> => ({ value: String(rate), label: formatPercent(rate) }),
);
const MAX_LISTED_UNKNOWN_SYMBOLS = 20;

function openSolution(file: File): void {
  file.text().then((text: string): void => {
    pautomacSolution.value = { name: file.name, text };
  }, showError);
}

function PautomacResult({
  scores,
  options,
  solution,
}: ScoresProps & { solution: SolutionFile }): JSX.Element | null {
  const { value: result, error } = useQuery(
    (): Promise<PautomacScore> =>
      scores.computePautomacScore({ ...options, prefixes: false }, new Blob([solution.text])),
    [scores, solution],
  );
  if (!result) return error ? <Notice tone="error">{`${solution.name}: ${error}`}</Notice> : null;
  return (
    <dl class="statistics">
      <Statistic name="PAutomaC score" value={formatFixed(result.score, 4)} />
      <Statistic name="True model’s score" value={formatFixed(result.floor, 4)} />
      <Statistic name="Excess" value={`${formatFixed(100 * Math.max(0, result.excess), 3)}%`} />
    </dl>
  );
}

function ScoreWarnings({ summary }: { summary: ScoreSummary }): JSX.Element | null {
  const { unknown: unknownNames, impossible: impossibleCount } = summary;
  if (unknownNames.length === 0 && impossibleCount === 0) return null;
  const listedNames = unknownNames.slice(0, MAX_LISTED_UNKNOWN_SYMBOLS);
  const omittedCount = unknownNames.length - listedNames.length;
  const omittedText = omittedCount > 0 ? ` and ${pluralize(omittedCount, "other symbol")}` : "";
  return (
    <Notice tone="warning">
      {listedNames.length > 0 &&
        `The model’s alphabet does not contain “${listedNames.join("”, “")}”${omittedText}. `}
      {impossibleCount > 0 && `The model assigns probability 0 to ${pluralize(impossibleCount, "string")}.`}
    </Notice>
  );
}

interface Props {
  scores: Remote<ScoresHandle>;
  defaultOptions: ScoreOptions;
  /** Whether the model was trained on the sample. If so, the rate is the fraction of the sample that is flagged. */
  isTraining: boolean;
}

export function ScoreResults({ scores, defaultOptions, isTraining }: Props): JSX.Element {
  const options = selectedOptions.value ?? defaultOptions;
  const solution = pautomacSolution.value;
  const { value: overview, error } = useQuery(
    (): Promise<ScoreOverview> => scores.getOverview(options),
    [scores, options],
  );
  const metricsQuery = useMetrics({ scores, options }, overview);
  if (!overview)
    return error ? <Notice tone="error">{error}</Notice> : <progress aria-label="Scoring" value={1} />;
  const { summary, histogram } = overview;
  const thresholdText = formatFixed(summary.threshold.score);
  const rateText = formatPercent(summary.threshold.false_alarms);
  const rateLabel = isTraining ? "Fraction to flag" : "False-alarm rate";
  const updateOptions = (changes: Partial<ScoreOptions>): void => {
    selectedOptions.value = { ...options, ...changes };
  };
  const metrics = metricsQuery.value;
  return (
    <>
      <Card class="score-summary">
        <dl class="statistics">
          <Statistic
            name="Flagged"
            value={formatCount(summary.flagged)}
            note={`of ${formatCount(summary.strings)}`}
          />
          <MetricStatistics
            metrics={metrics}
            falseAlarmRate={isTraining ? undefined : options.false_alarms}
          />
          <Statistic name="Bits per symbol" value={formatBits(summary.bits_per_symbol)} />
          <Statistic name="Perplexity" value={formatFixed(summary.perplexity, 3)} />
        </dl>
        <div class="row score-options">
          <span class="row">
            {rateLabel}
            <Select
              label={rateLabel}
              value={String(options.false_alarms)}
              options={RATE_OPTIONS}
              onChange={(rate: string): void => updateOptions({ false_alarms: Number(rate) })}
            />
          </span>
          {(metrics || !isTraining) && (
            <BaseRateInput sampleRate={baseRate.value ? undefined : metrics?.base_rate} />
          )}
          <Checkbox
            label="Strings are unfinished"
            checked={options.prefixes}
            onChange={(prefixes: boolean): void => updateOptions({ prefixes })}
          />
          <FileButton small variant="quiet" onFile={openSolution}>
            PAutomaC solution
          </FileButton>
        </div>
        <p class="hint">
          {isTraining
            ? `The highest-scoring ${rateText} of the strings are flagged. Their anomaly scores are above ${thresholdText}.`
            : `Strings with an anomaly score above ${thresholdText} are flagged. At most about ${rateText} of normal strings score that high.`}{" "}
          {summary.threshold.basis}
        </p>
        <ScoreWarnings summary={summary} />
        {solution && <PautomacResult scores={scores} options={options} solution={solution} />}
      </Card>
      <ScoreTable scores={scores} options={options} sampleRowCount={summary.rows} />
      <div class="columns">
        <Card>
          <Plot
            title="Anomaly scores and the threshold"
            x={{ label: "Anomaly score (the last bar includes all higher scores)" }}
            height={overview.default_label_rule ? 280 : undefined}
            y={{ label: "Strings", min: 0 }}
            series={[{ name: "Strings", points: histogram, style: "bars" }]}
            markerX={summary.threshold.score}
          />
        </Card>
        {overview.label_rules.length > 0 && <LabelMetrics overview={overview} query={metricsQuery} />}
      </div>
    </>
  );
}
