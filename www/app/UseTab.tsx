import type { JSX } from "preact";
import { type SubView, SubViews } from "../components/SubViews";
import { BatchView } from "../features/answers/BatchView";
import { PrefixOutcomes } from "../features/answers/OutcomeTable";
import { PredictView } from "../features/predict/PredictView";
import { ScoreView } from "../features/score/ScoreView";
import { model } from "../state";

function PrefixView(): JSX.Element {
  return (
    <PredictView>
      <PrefixOutcomes />
    </PredictView>
  );
}

const USE_VIEWS: SubView[] = [
  { value: "predict", label: "Predict and generate", View: PrefixView },
  { value: "score", label: "Score and find anomalies", View: ScoreView },
  { value: "batch", label: "Predict for many", View: BatchView },
];

export function UseTab(): JSX.Element {
  if (!model.value) return <p class="empty-state">Learn a model, or open a model file, to use it here.</p>;
  return <SubViews name="use" label="Model operations" views={USE_VIEWS} />;
}
