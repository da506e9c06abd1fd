// Precision and recall of the anomaly flags against a label column, at the sample's or a given base rate.

import type { JSX, TargetedEvent } from "preact";
import type { ClassificationMetrics, LabelRule, PrecisionRecallPoint, ScoreOverview } from "#core";
import { Card, Notice, type Query, Select, type SelectOption, useQuery } from "../../components/controls";
import { type DataPoint, Plot } from "../../components/plot/Plot";
import { Statistic } from "../../components/Statistic";
import { core } from "../../engine";
import { formatCount, formatFixed, formatPercent } from "../../lib/format";
import { baseRate, labelRuleKey } from "./scoreState";
import type { ScoresProps } from "./scoresProps";

/** Returns a string that identifies `rule` among the options of the select element. */
function getRuleKey(rule: LabelRule): string {
  return JSON.stringify([rule.column, rule.normal_value]);
}

function createRuleOption(rule: LabelRule): SelectOption<string> {
  return { value: getRuleKey(rule), label: `Normal if ${rule.column} = ${rule.normal_value}` };
}

/** Returns the rule that the user selected if the sample has it, and otherwise the detected rule. */
function findSelectedRule(overview: ScoreOverview | undefined): LabelRule | undefined {
  if (labelRuleKey.value === "") return undefined;
  const isSelected = (rule: LabelRule): boolean => getRuleKey(rule) === labelRuleKey.value;
  return overview?.label_rules.find(isSelected) ?? overview?.default_label_rule;
}

export function useMetrics(
  { scores, options }: ScoresProps,
  overview: ScoreOverview | undefined,
): Query<ClassificationMetrics> {
  const [rule, rate] = [findSelectedRule(overview), baseRate.value];
  return useQuery(
    (): Promise<ClassificationMetrics> | undefined => rule && scores.computeMetrics(options, rule, rate),
    [scores, options, rule && getRuleKey(rule), rate],
  );
}

/** Shows precision, recall and F1. Without `metrics`, it shows the upper bound on precision at the base rate. */
export function MetricStatistics({
  metrics,
  falseAlarmRate,
}: {
  metrics?: ClassificationMetrics;
  falseAlarmRate?: number;
}): JSX.Element | null {
  const rate = metrics ? undefined : baseRate.value;
  const { value: maxPrecision } = useQuery(
    (): Promise<number> | undefined =>
      rate && falseAlarmRate ? core.computeMaxPrecision(rate, falseAlarmRate) : undefined,
    [rate, falseAlarmRate],
  );
  if (!metrics) {
    return maxPrecision === undefined ? null : (
      <Statistic name="Precision" value={formatFixed(maxPrecision, 3)} note="at most" />
    );
  }
  return (
    <>
      <Statistic name="Precision" value={formatFixed(metrics.precision, 3)} />
      <Statistic name="Recall" value={formatFixed(metrics.recall, 3)} />
      <Statistic name="F1" value={formatFixed(metrics.f1, 3)} />
    </>
  );
}

function formatPercentage(rate: number, digitCount: number): string {
  return String(Number((100 * rate).toPrecision(digitCount)));
}

/** The input for the base rate. While it is empty, it shows `sampleRate`, which then applies. */
export function BaseRateInput({ sampleRate }: { sampleRate?: number }): JSX.Element {
  const handleInput = ({ currentTarget: input }: TargetedEvent<HTMLInputElement>): void => {
    const rate = input.valueAsNumber / 100;
    if (input.reportValidity()) baseRate.value = Number.isNaN(rate) ? undefined : rate;
  };
  return (
    <label
      class="row"
      title="The percentage of anomalous strings where the model will be used. Precision depends on it."
    >
      Base rate
      <span>
        <input
          class="base-rate-input"
          type="number"
          min={0.0001}
          max={99.9999}
          step="any"
          placeholder={sampleRate === undefined ? "" : formatPercentage(sampleRate, 2)}
          defaultValue={baseRate.value === undefined ? "" : formatPercentage(baseRate.value, 10)}
          onChange={handleInput}
        />{" "}
        %
      </span>
    </label>
  );
}

export function LabelMetrics({
  overview,
  query,
}: {
  overview: ScoreOverview;
  query: Query<ClassificationMetrics>;
}): JSX.Element {
  const [selectedRule, { value: metrics, error }] = [findSelectedRule(overview), query];
  const selectRule = (key: string): void => {
    labelRuleKey.value = key;
  };
  return (
    <Card
      title="Comparison with the labels"
      actions={
        <Select
          label="Labels"
          value={selectedRule ? getRuleKey(selectedRule) : ""}
          options={[{ value: "", label: "No labels" }, ...overview.label_rules.map(createRuleOption)]}
          onChange={selectRule}
        />
      }
    >
      {error && <Notice tone="error">{error}</Notice>}
      {!selectedRule && (
        <p class="hint">
          If a column indicates which strings are normal, select it to see precision and recall.
        </p>
      )}
      {metrics && (
        <>
          <p class="hint">
            The model flagged {formatCount(metrics.true_positive_count)} of{" "}
            {formatCount(metrics.anomalous_count)} anomalous strings and{" "}
            {formatCount(metrics.false_positive_count)} of {formatCount(metrics.normal_count)} normal strings.
            Precision is given for a base rate of {formatPercent(metrics.base_rate)}, the fraction of strings
            that are anomalous. The labels do not affect the threshold.
          </p>
          <Plot
            title="Precision-recall curve"
            x={{ label: "Recall", min: 0, max: 1 }}
            y={{ label: "Precision", min: 0, max: 1 }}
            series={[
              {
                name: "All thresholds",
                points: metrics.curve.map(
                  (point: PrecisionRecallPoint): DataPoint => [point.recall, point.precision],
                ),
              },
              { name: "Current threshold", points: [[metrics.recall, metrics.precision]], style: "points" },
            ]}
          />
        </>
      )}
    </Card>
  );
}
