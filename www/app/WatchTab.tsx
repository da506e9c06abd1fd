import type { ComponentType, JSX } from "preact";
import type { LearnerFamily } from "#core";
import { ModelCard } from "../components/ModelCard";
import { AutoView } from "../features/auto/AutoView";
import { BaumWelchView } from "../features/baum-welch/BaumWelchView";
import { CompactView } from "../features/compact/CompactView";
import { GibbsView } from "../features/gibbs/GibbsView";
import { MergeView } from "../features/merge/MergeView";
import { NgramView } from "../features/ngram/NgramView";
import { TargetView } from "../features/targets/TargetView";
import { type DisplayedRun, importedModel, isReading, run, sample } from "../state";
import { isStarting } from "../state/learning";

const LEARNER_VIEWS: Record<LearnerFamily, ComponentType<{ run: DisplayedRun }>> = {
  auto: AutoView,
  compact: CompactView,
  merging: MergeView,
  grams: NgramView,
  sampling: GibbsView,
  fitting: BaumWelchView,
};

function getPlaceholderText(): string {
  if (isReading.value) return "Reading the sample…";
  if (isStarting.value) return "Learning…";
  return sample.value ? "Choose a learner, and press Learn." : "Paste some strings, or drop a file.";
}

export function WatchTab(): JSX.Element {
  if (importedModel.value) return <ModelCard />;
  if (!run.value) return <p class="empty-state">{getPlaceholderText()}</p>;
  if (run.value.status === "failed" && !run.value.result) {
    return <p class="empty-state">No model was learned.</p>;
  }
  const LearnerView = LEARNER_VIEWS[run.value.learner.family];
  return (
    <>
      <LearnerView run={run.value} />
      <TargetView />
    </>
  );
}
