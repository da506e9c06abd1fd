// Shows a permutation test of whether two samples come from the same source.

import type { JSX } from "preact";
import type { Contrast, SampleComparison } from "#core";
import { Card, Notice, useQuery } from "../../components/controls";
import { truncateText } from "../../components/graph/labels";
import { Plot } from "../../components/plot/Plot";
import { Statistic } from "../../components/Statistic";
import { SecondSample, useSecondSample } from "../../components/sample/SecondSample";
import { offloadToWorker } from "../../engine";
import { formatCount, formatFixed, formatPercent, pluralize } from "../../lib/format";
import { defineSecondSample, recipe, sample, tab, view } from "../../state";

const MAX_LABEL_LENGTH = 200;

const secondSource = defineSecondSample({
  key: "comparedSample",
  description: "the strings of the second sample",
  isDisplayed: (): boolean => tab.value === "compare" && view.value.compare === "samples",
});

function ContrastTable({
  title,
  heading,
  rows,
}: {
  title: string;
  heading: string;
  rows: Contrast[];
}): JSX.Element | null {
  if (rows.length === 0) return null;
  const renderProportion = ({ counts, totals }: Contrast, sampleIndex: number): JSX.Element => (
    <td class="number">
      {formatPercent(counts[sampleIndex] / totals[sampleIndex])}{" "}
      <span class="hint">({formatCount(counts[sampleIndex])})</span>
    </td>
  );
  return (
    <Card title={title}>
      <table class="table contrasts">
        <thead>
          <tr>
            <th>{heading}</th>
            <th class="number">First</th>
            <th class="number">Second</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(
            (row: Contrast, index: number): JSX.Element => (
              <tr key={index}>
                <th scope="row">{truncateText(row.what, MAX_LABEL_LENGTH)}</th>
                {renderProportion(row, 0)}
                {renderProportion(row, 1)}
              </tr>
            ),
          )}
        </tbody>
      </table>
    </Card>
  );
}

function TestReport({ test, histogram }: SampleComparison): JSX.Element {
  return (
    <>
      <div class="columns">
        <Card title="Do the samples have the same source?">
          <p class="test-conclusion">{test.verdict}</p>
          <dl class="statistics">
            <Statistic name="p-value" value={formatFixed(test.p_value, 3)} />
            <Statistic name="Statistic" value={formatFixed(test.statistic, 1)} note="nats" />
            <Statistic name="Mean for a single source" value={formatFixed(test.typical, 1)} note="nats" />
          </dl>
          <p class="hint">
            An automaton of {pluralize(test.states, "state")} was learned from both samples together. The
            statistic is the log evidence gained by giving each sample its own probabilities on that
            automaton. To estimate its distribution for a single source, the strings were randomly reassigned
            to the samples {formatCount(test.permuted.length)} times.
          </p>
          {test.notices.length > 0 && <Notice tone="warning">{test.notices.join(" ")}</Notice>}
        </Card>
        <Card>
          <Plot
            title="Distribution of the statistic for a single source"
            x={{ label: "Statistic, in nats" }}
            y={{ label: "Permutations", min: 0 }}
            series={[
              { name: "Randomly reassigned", points: histogram, style: "bars" },
              { name: "These samples", points: [[test.statistic, 0]], style: "points" },
            ]}
            markerX={test.statistic}
          />
        </Card>
      </div>
      <div class="columns">
        <ContrastTable title="Beginnings and endings that differ most" heading="Affix" rows={test.affixes} />
        <ContrastTable title="Steps that differ most" heading="Context → next symbol" rows={test.steps} />
        <ContrastTable title="Strings that differ most" heading="String" rows={test.strings} />
      </div>
      <p class="hint">
        {test.affixes.length + test.steps.length + test.strings.length > 0
          ? "An ellipsis stands for any symbols, or none. A step’s percentage is of the occurrences of its context. The p-value tests the samples as a whole, not each row."
          : "No single beginning, ending, step or string differs by more than chance explains."}
      </p>
    </>
  );
}

export function SampleComparisonView(): JSX.Element {
  const [firstSample, seed] = [sample.value, recipe.value.seed];
  const sampleQuery = useSecondSample(firstSample?.handle, secondSource.value);
  const secondSample = sampleQuery.pending || !secondSource.value ? undefined : sampleQuery.value;
  const { value, error, pending } = useQuery(
    (abortSignal: AbortSignal): Promise<SampleComparison> | undefined =>
      firstSample &&
      secondSample &&
      offloadToWorker(firstSample.handle, abortSignal).runTwoSampleTest(secondSample.handle, seed),
    [firstSample, secondSample, seed],
  );
  if (!firstSample) return <p class="empty-state">Open a sample to compare another with it.</p>;
  return (
    <>
      <SecondSample title="A second sample" source={secondSource} loaded={sampleQuery}>
        <p class="hint">
          A permutation test checks whether this sample and “{firstSample.source.name}” could come from the
          same source.
        </p>
      </SecondSample>
      {error && <Notice tone="error">{error}</Notice>}
      {secondSample && pending ? (
        <p class="empty-state">Running the permutation test…</p>
      ) : (
        value && <TestReport {...value} />
      )}
    </>
  );
}
