import type { JSX } from "preact";
import { type SubView, SubViews } from "../../components/SubViews";
import { LearnerComparisonView } from "./LearnerComparisonView";
import { ModelComparisonView } from "./ModelComparisonView";
import { SampleComparisonView } from "./SampleComparisonView";
import "./compare.css";

const VIEWS: SubView[] = [
  { value: "learners", label: "Learners", View: LearnerComparisonView },
  { value: "models", label: "Two models", View: ModelComparisonView },
  { value: "samples", label: "Two samples", View: SampleComparisonView },
];

export function CompareTab(): JSX.Element {
  return <SubViews name="compare" label="What to compare" views={VIEWS} />;
}
