// Shows the target next to the learned model, with the distances between them.

import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Distances, Measurement, ModelHandle } from "#core";
import { Card, Notice, useQuery } from "../../components/controls";
import { ModelGraph } from "../../components/graph/ModelGraph";
import { core, offloadToWorker, type Remote } from "../../engine";
import { formatSignificant } from "../../lib/format";
import { type DisplayedRun, run } from "../../state";
import {
  isTargetScrollRequested,
  TARGET_PRESETS,
  type TargetOrigin,
  targetOrigin,
} from "../../state/targets";
import { ErrorCurve } from "./ErrorCurve";

function DistanceRow({
  name,
  description,
  measurement,
}: {
  name: string;
  description: string;
  measurement?: Measurement;
}): JSX.Element {
  const { value, accuracy } = measurement ?? {};
  return (
    <div>
      <dt>{name}</dt>
      <dd>
        <strong>{value === undefined ? "…" : formatSignificant(value)}</strong>
        {accuracy?.type === "estimated" && ` ± ${formatSignificant(accuracy.standard_error, 2)}, estimated`}
        {accuracy?.type === "bounded" && ` to ${formatSignificant(accuracy.at_most)}`}
      </dd>
      <dd class="hint">{description}</dd>
    </div>
  );
}

function TargetComparison({
  sampleOrigin,
  currentRun,
}: {
  sampleOrigin: TargetOrigin;
  currentRun: DisplayedRun;
}): JSX.Element {
  const section = useRef<HTMLElement>(null);
  const learnedModel = currentRun.result?.model;
  const target = useQuery(
    (): Promise<Remote<ModelHandle>> => core.buildTargetModel(sampleOrigin.target),
    [sampleOrigin],
  );
  const finalModel = currentRun.status === "running" ? undefined : learnedModel;
  const distances = useQuery(
    (abortSignal: AbortSignal): Promise<Distances> | undefined =>
      finalModel &&
      offloadToWorker(core, abortSignal).computeTargetDistances(sampleOrigin.target, finalModel),
    [sampleOrigin, finalModel],
  );
  useEffect((): void => {
    if (!isTargetScrollRequested.value || !distances.value) return;
    isTargetScrollRequested.value = false;
    section.current?.scrollIntoView({ block: "start" });
  }, [isTargetScrollRequested.value, distances.value]);

  if (target.error) return <Notice tone="error">The target cannot be shown: {target.error}</Notice>;
  const largestDifference = distances.value?.differences[0];
  return (
    <section ref={section} class="stack target-view" aria-label="Target and result">
      <div class="columns">
        <Card title={`Target: ${TARGET_PRESETS[sampleOrigin.target.type].name}`} class="target-card">
          {target.value && <ModelGraph model={target.value} title="The target" />}
        </Card>
        <Card title={`Result: ${currentRun.learner.title}`} class="target-card">
          {learnedModel && <ModelGraph model={learnedModel} resetKey={currentRun.id} title="The result" />}
        </Card>
      </div>
      <div class="columns">
        <Card title="Distance from the target">
          <dl class="distances" aria-busy={distances.pending}>
            <DistanceRow
              name="KL"
              description="The expected number of extra bits per string when the result is used to encode the target's strings."
              measurement={distances.value?.kl}
            />
            <DistanceRow
              name="L2"
              description="The square root of the sum of the squared differences in probability, over all strings."
              measurement={distances.value?.l2}
            />
            <DistanceRow
              name="L∞"
              description={`The largest difference in probability for a single string${largestDifference ? `, which is ${largestDifference.string}` : ""}.`}
              measurement={distances.value?.l_infinity}
            />
          </dl>
          {distances.error && <Notice tone="error">{distances.error}</Notice>}
        </Card>
        <ErrorCurve key={currentRun.id} sampleOrigin={sampleOrigin} currentRun={currentRun} />
      </div>
    </section>
  );
}

export function TargetView(): JSX.Element | null {
  return targetOrigin.value && run.value ? (
    <TargetComparison sampleOrigin={targetOrigin.value} currentRun={run.value} />
  ) : null;
}
