// The view for a typed prefix: the next event, the state path, and strings that begin with the prefix.

import type { ComponentChildren, JSX, TargetedEvent } from "preact";
import { useMemo } from "preact/hooks";
import type { ModelHandle, NamedPath, Prediction } from "#core";
import { Button, Card, Checkbox, Notice, useQuery } from "../../components/controls";
import { EventBars } from "../../components/events/EventBars";
import type { Highlights } from "../../components/graph/highlights";
import { formatSymbol } from "../../components/graph/labels";
import { ModelGraph } from "../../components/graph/ModelGraph";
import type { Remote } from "../../engine";
import { formatCount, formatLog2Probability, pluralize } from "../../lib/format";
import { importedModel, model, run, setView, showError, view } from "../../state";
import { CompletionsCard } from "./CompletionsCard";
import { isPrefixComplete } from "./fields";
import { GeneratedStringsCard } from "./GeneratedStringsCard";
import "./predict.css";

const MAX_LISTED_EVENTS = 200;

interface PrefixResult {
  /** The model that produced this result. */
  model: Remote<ModelHandle>;
  prediction: Prediction;
  path: NamedPath | undefined;
  /** The number of automata in the mixture. */
  memberCount: number;
}

function setPrefix(text: string): void {
  setView("prefix", text || undefined);
}

function StatePath({ prediction, path, memberCount }: PrefixResult): JSX.Element {
  if (!path) return <p class="hint">The automaton in the graph has no path for this string.</p>;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable element must be focusable */}
      <p class="state-path" tabIndex={0}>
        {path.names.map(
          (name: string | undefined, index: number): JSX.Element => (
            <span key={index}>
              {index > 0 && <span class="path-symbol">{formatSymbol(prediction.symbols[index - 1])} →</span>}
              <span class="path-state">{name ?? "fallback"}</span>
            </span>
          ),
        )}
        {path.names.length < path.states.length && "…"}
      </p>
      <p class="hint">
        In the automaton in the graph, this path has probability{" "}
        {formatLog2Probability(path.log2_probability)}.
        {memberCount > 1 &&
          ` The other results use the whole mixture of ${formatCount(memberCount)} automata.`}
      </p>
    </>
  );
}

function NextEvents(props: { prediction: Prediction; onSelect: (name: string) => void }): JSX.Element {
  const { next: events, unknown: unknownNames, log2_prefix_probability, log2_probability } = props.prediction;
  const omittedCount = events.length - MAX_LISTED_EVENTS;
  return (
    <>
      {unknownNames.length > 0 && (
        <Notice tone="warning">The model’s alphabet does not contain “{unknownNames.join("”, “")}”.</Notice>
      )}
      {events.length === 0 && <p class="hint">Under this model, no symbol can follow this prefix.</p>}
      <div class="next-events">
        <EventBars events={events.slice(0, MAX_LISTED_EVENTS)} onSelect={props.onSelect} />
        {omittedCount > 0 && (
          <p class="hint">The list omits {pluralize(omittedCount, "less probable symbol")}.</p>
        )}
      </div>
      <dl class="prefix-probabilities">
        <dt>Probability as a prefix</dt>
        <dd>{formatLog2Probability(log2_prefix_probability)}</dd>
        <dt>Probability as a whole string</dt>
        <dd>{formatLog2Probability(log2_probability)}</dd>
      </dl>
    </>
  );
}

/** `children` are further cards about the prefix. */
export function PredictView({ children }: { children?: ComponentChildren }): JSX.Element {
  const [currentModel, prefix] = [model.value as Remote<ModelHandle>, view.value.prefix ?? ""];
  const isComplete = isPrefixComplete.value;
  const setIsComplete = (isChecked: boolean): void => {
    isPrefixComplete.value = isChecked;
  };
  const { value: result, error } = useQuery(async (): Promise<PrefixResult> => {
    const [prediction, path, summary] = await Promise.all([
      currentModel.predictNext(prefix),
      currentModel.decodePath(prefix, isComplete),
      currentModel.headline(),
    ]);
    return { model: currentModel, prediction, path, memberCount: summary.members };
  }, [currentModel, prefix, isComplete]);
  // Until the query finishes, `result` may belong to the previous model, whose state indices are not valid here.
  const highlights = useMemo(
    (): Highlights =>
      result?.model === currentModel
        ? { intensities: result.prediction.states, path: result.path?.states }
        : {},
    [result, currentModel],
  );
  const appendSymbol = (name: string): void =>
    void currentModel.extendPrefix(prefix, name).then(setPrefix, showError);
  return (
    <>
      <div class="figure-layout predict-view">
        <Card class="graph-card">
          <ModelGraph
            model={currentModel}
            resetKey={importedModel.value ?? run.value?.id}
            highlights={highlights}
          />
        </Card>
        <Card title="Next symbol" class="next-symbol-card">
          <div class="prefix-field">
            <input
              type="text"
              aria-label="Prefix"
              placeholder="Type a prefix"
              autocomplete="off"
              autocapitalize="off"
              spellcheck={false}
              value={prefix}
              onInput={(event: TargetedEvent<HTMLInputElement>): void => setPrefix(event.currentTarget.value)}
            />
            <Button
              variant="quiet"
              icon="close"
              label="Clear the prefix"
              disabled={!prefix}
              onClick={(): void => setPrefix("")}
            />
          </div>
          {error && <Notice tone="error">{error}</Notice>}
          {result && <NextEvents prediction={result.prediction} onSelect={appendSymbol} />}
        </Card>
      </div>
      {prefix && result && (
        <Card
          title="Most probable path"
          actions={<Checkbox label="The string ends here" checked={isComplete} onChange={setIsComplete} />}
        >
          <StatePath {...result} />
        </Card>
      )}
      <div class="columns">
        {children}
        <CompletionsCard model={currentModel} prefix={prefix} onSelect={setPrefix} />
        <GeneratedStringsCard model={currentModel} prefix={prefix} />
      </div>
    </>
  );
}
