// The view that scores a second sample. Rows are scored in batches, so that it can show progress and be cancelled.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ModelHandle, ScoreOptions, ScoresHandle } from "#core";
import { Button, Notice, useQuery } from "../../components/controls";
import { SecondSample, useSecondSample } from "../../components/sample/SecondSample";
import { core, offloadToWorker, type Remote, releaseHandle } from "../../engine";
import { importedModel, type LoadedSample, model, run, type Source, source } from "../../state";
import { ScoreResults } from "./ScoreResults";
import { resetSampleState, scoredSource } from "./scoreState";
import "./score.css";

interface ScoreResult {
  scores: Remote<ScoresHandle>;
  defaultOptions: ScoreOptions;
  model: Remote<ModelHandle>;
  sample: LoadedSample;
  /** Whether the model was trained on `sample`. */
  isTraining: boolean;
}

function SampleSuggestions(): JSX.Element {
  const firstSource = source.value;
  const { value: exampleTestText } = useQuery(
    (): Promise<string | undefined> | undefined =>
      firstSource.example ? core.getExampleTestText(firstSource.example) : undefined,
    [firstSource.example],
  );
  const renderSuggestion = (label: string, suggestedSource: Source): JSX.Element => {
    const selectSource = (): void => {
      scoredSource.value = suggestedSource;
    };
    return (
      <Button small onClick={selectSource}>
        {label}
      </Button>
    );
  };
  return (
    <div class="row">
      <span class="hint">The model computes the probability of each string and flags the anomalies.</span>
      {exampleTestText &&
        renderSuggestion("Try new strings with a few anomalies", {
          name: "Synthetic test strings",
          content: exampleTestText,
          options: {},
        })}
      {firstSource.content !== "" && renderSuggestion(`Find anomalies in “${firstSource.name}”`, firstSource)}
    </div>
  );
}

/** Scores `sample` in a worker, and calls `onProgress` with the completed fraction after each batch. */
async function scoreSample(
  modelHandle: Remote<ModelHandle>,
  sample: LoadedSample,
  abortSignal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<ScoreResult> {
  let progress = 0;
  onProgress(progress);
  const trainingSample = importedModel.value ? undefined : run.value?.sample.handle;
  const isTraining =
    !!trainingSample && (await offloadToWorker(sample.handle, abortSignal).hasSameStrings(trainingSample));
  const scores = await offloadToWorker(modelHandle, abortSignal).startScoring(sample.handle, isTraining);
  while (progress < 1 && !abortSignal.aborted) {
    progress = await scores.scoreBatch();
    onProgress(progress);
  }
  if (abortSignal.aborted) releaseHandle(scores);
  return { scores, defaultOptions: await core.defaultScoreOptions(), model: modelHandle, sample, isTraining };
}

export function ScoreView(): JSX.Element {
  const isLearning = !importedModel.value && run.value?.status === "running";
  const currentModel = isLearning ? undefined : model.value;
  const sampleQuery = useSecondSample(currentModel, scoredSource.value);
  const isSampleCurrent = !sampleQuery.pending && sampleQuery.value?.source === scoredSource.value;
  const sample = isSampleCurrent ? sampleQuery.value : undefined;
  const [progress, setProgress] = useState(0);
  const { value: latestResult, error } = useQuery(
    (abortSignal: AbortSignal): Promise<ScoreResult> | undefined =>
      currentModel && sample && scoreSample(currentModel, sample, abortSignal, setProgress),
    [currentModel, sample],
  );
  useEffect((): (() => void) => (): void => releaseHandle(latestResult?.scores), [latestResult]);
  const hasSource = scoredSource.value !== undefined;
  useEffect((): void => {
    if (!hasSource) resetSampleState();
  }, [hasSource]);
  const isResultCurrent = latestResult?.model === currentModel && latestResult?.sample === sample;
  const result = isResultCurrent ? latestResult : undefined;
  return (
    <>
      <SecondSample
        onReplace={resetSampleState}
        title="Strings to score"
        source={scoredSource}
        loaded={sampleQuery}
      >
        <SampleSuggestions />
      </SecondSample>
      {scoredSource.value && isLearning && (
        <p class="empty-state">The strings will be scored when learning ends, or when you stop it.</p>
      )}
      {error && <Notice tone="error">{error}</Notice>}
      {sample && !result && !error && <progress aria-label="Scoring" value={progress} />}
      {result && (
        <ScoreResults
          scores={result.scores}
          defaultOptions={result.defaultOptions}
          isTraining={result.isTraining}
        />
      )}
    </>
  );
}
