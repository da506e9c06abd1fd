// Plots the distance from the target as the current learner is run on samples of increasing size.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import * as v from "valibot";
import type { Recipe } from "#core";
import { Button, Card, Notice, useQuery } from "../../components/controls";
import { type DataPoint, Plot, type Series } from "../../components/plot/Plot";
import { core, learnModel, offloadToWorker, releaseHandle } from "../../engine";
import { formatCount, pluralize } from "../../lib/format";
import { type DisplayedRun, defineField, run, tab } from "../../state";
import { removeOverrules, toFormRecipe } from "../../state/recipes";
import { generateSample, type TargetOrigin } from "../../state/targets";

const SAMPLE_SIZES = [30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000];
/** The largest sample for iterative learners, for which a larger one would take minutes. */
const MAX_ITERATIVE_SAMPLE_SIZE = 10_000;

const trialSchema = v.object({
  stringCount: v.picklist(SAMPLE_SIZES),
  stateCount: v.number(),
  kl: v.number(),
  l2: v.number(),
  lInfinity: v.number(),
});
type Trial = v.InferOutput<typeof trialSchema>;

const completedTrials = defineField<Trial[]>({
  key: "errorCurve",
  scope: "model",
  schema: v.pipe(v.array(trialSchema), v.maxLength(SAMPLE_SIZES.length)),
  initial: [],
  resultLabel: "error plot",
  link: {
    description: "the plot of the error by sample size",
    isDisplayed: (): boolean => tab.value === "watch",
  },
});

async function runTrial(
  stringCount: number,
  sampleOrigin: TargetOrigin,
  recipe: Recipe,
  signal: AbortSignal,
): Promise<Trial> {
  const { content, options } = await generateSample(sampleOrigin, stringCount, signal);
  const sample = await core.readSample(new Blob([content]), options);
  try {
    const { model } = await learnModel(sample, recipe, { signal });
    const distances = await offloadToWorker(core, signal).computeTargetDistances(sampleOrigin.target, model);
    const [kl, l2, lInfinity] = [distances.kl.value, distances.l2.value, distances.l_infinity.value];
    return { stringCount, stateCount: (await model.headline()).states, kl, l2, lInfinity };
  } finally {
    releaseHandle(sample);
  }
}

export function ErrorCurve({
  sampleOrigin,
  currentRun,
}: {
  sampleOrigin: TargetOrigin;
  currentRun: DisplayedRun;
}): JSX.Element {
  const [isRunning, setIsRunning] = useState(false);
  const trials = completedTrials.value;
  const isCountBased = currentRun.learner.family === "merging" || currentRun.learner.family === "grams";
  const sizes = SAMPLE_SIZES.filter(
    (size: number): boolean => isCountBased || size <= MAX_ITERATIVE_SAMPLE_SIZE,
  );

  const runRemainingTrials = async (signal: AbortSignal): Promise<void> => {
    const recipe = removeOverrules(toFormRecipe(currentRun.recipe));
    for (const stringCount of sizes.slice(trials.length)) {
      const trial = await runTrial(stringCount, sampleOrigin, recipe, signal);
      if (signal.aborted || run.peek()?.id !== currentRun.id) return;
      completedTrials.value = [...completedTrials.peek(), trial];
    }
  };
  const { error } = useQuery(
    (signal: AbortSignal): Promise<void> | undefined => (isRunning ? runRemainingTrials(signal) : undefined),
    [isRunning],
  );

  const createSeries = (name: string, key: "kl" | "l2" | "lInfinity"): Series => ({
    name,
    style: "both",
    points: trials.map((trial: Trial): DataPoint => [trial.stringCount, trial[key]]),
  });
  const hasRemainingTrials = trials.length < sizes.length && !error;
  const action = hasRemainingTrials && (
    <Button small onClick={(): void => setIsRunning(!isRunning)}>
      {isRunning ? "Stop" : trials.length > 0 ? "Continue" : "Plot the error"}
    </Button>
  );
  return (
    <Card title="Error by sample size" actions={action}>
      {trials.length > 0 ? (
        <>
          <Plot
            title="Error against sample size"
            x={{
              label: "strings",
              log: true,
              min: 0.8 * SAMPLE_SIZES[0],
              max: 1.25 * sizes[sizes.length - 1],
            }}
            y={{ label: "distance from the target", log: true }}
            series={[createSeries("KL", "kl"), createSeries("L2", "l2"), createSeries("L∞", "lInfinity")]}
          />
          <p class="hint">
            States learned: {trials.map((trial: Trial): string => formatCount(trial.stateCount)).join(" → ")}.
            {trials.some((trial: Trial): boolean => !Number.isFinite(trial.kl)) &&
              " KL is infinite, and is not plotted, when the result gives probability 0 to a string that the target can generate."}
          </p>
        </>
      ) : (
        <p class="hint">
          This runs {currentRun.learner.title} with these settings on samples of {SAMPLE_SIZES[0]} to{" "}
          {pluralize(sizes[sizes.length - 1], "string")}, and measures each result against the target.
        </p>
      )}
      {error && <Notice tone="error">{error}</Notice>}
    </Card>
  );
}
