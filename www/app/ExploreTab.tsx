import type { JSX } from "preact";
import { AnswersPanel } from "../features/answers/AnswersPanel";
import { panel } from "../features/answers/fields";
import { ExploreView } from "../features/explore/ExploreView";

/** The children of `ExploreView` are the sections of its side panel. */
export function ExploreTab(): JSX.Element {
  return (
    <ExploreView fillsPanel={panel.value !== "findings"}>
      <AnswersPanel />
    </ExploreView>
  );
}
