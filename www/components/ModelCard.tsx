import type { JSX } from "preact";
import { importedModel, model, run } from "../state";
import { Card } from "./controls";
import type { Highlights } from "./graph/highlights";
import { ModelGraph } from "./graph/ModelGraph";

/** Shows the graph of the current model. The zoom is preserved while a run updates the model. */
export function ModelCard({ highlights }: { highlights?: Highlights }): JSX.Element {
  return (
    <Card class="graph-card">
      {model.value ? (
        <ModelGraph
          model={model.value}
          highlights={highlights}
          resetKey={importedModel.value ?? run.value?.id}
        />
      ) : (
        <p class="empty-state">The automaton appears after the first round.</p>
      )}
    </Card>
  );
}
