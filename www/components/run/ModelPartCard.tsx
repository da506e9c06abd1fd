import type { JSX } from "preact";
import type { ModelHandle } from "#core";
import type { Remote } from "../../engine";
import { model } from "../../state";
import { Card, Notice, useQuery } from "../controls";
import { ModelGraph } from "../graph/ModelGraph";
import { ModelCard } from "../ModelCard";

type Model = Remote<ModelHandle>;

/** One automaton of the current model, such as a member of its mixture. */
export interface ModelPart {
  /** The title of the graph, which also identifies the part. */
  title: string;
  /** Returns the model whose only automaton is the part, or undefined if `fullModel` has no such part. */
  select: (fullModel: Model) => Promise<Model | undefined>;
}

/** Shows the graph of `part`, or that of the current model's display automaton if there is no part. */
export function ModelPartCard({ part }: { part?: ModelPart }): JSX.Element {
  const fullModel = model.value;
  const { value, error } = useQuery(
    (): Promise<{ title: string; handle?: Model }> | undefined =>
      fullModel && part?.select(fullModel).then((handle?: Model) => ({ title: part.title, handle })),
    [fullModel, part?.title],
  );
  if (error) return <Notice tone="error">The automaton could not be drawn: {error}</Notice>;
  if (!part || !value?.handle) return <ModelCard />;
  return (
    <Card class="graph-card">
      <ModelGraph model={value.handle} title={value.title} resetKey={value.title} />
    </Card>
  );
}
