// How a string ends from a state or after a prefix.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ModelHandle, OutcomeOptions, Outcomes, SymbolOutcome } from "#core";
import { Card, Notice, useQuery } from "../../components/controls";
import type { Remote } from "../../engine";
import {
  formatCount,
  formatCssPercent,
  formatDecimal,
  formatIntegerPercent,
  formatPercent,
} from "../../lib/format";
import { capitalize, type Nouns, selectNouns } from "../../lib/nouns";
import { importedModel, model, run, view } from "../../state";
import type { AnswerContext } from "./context";
import { formatEvent } from "./PathItem";
import "./answers.css";

const DEFAULT_OPTIONS = {} as OutcomeOptions;
const UNKNOWN_NAME = "<unknown>";
const INITIAL_ROW_COUNT = 6;
const MAX_ROW_COUNT = 200;
/** A smaller probability of an empty or an endless string is not mentioned. */
const MIN_MENTIONED_PROBABILITY = 0.005;

function ProbabilityCell({ probability }: { probability: number }): JSX.Element {
  return (
    <td
      class="number bar-cell"
      style={{ "--fraction": formatCssPercent(probability) }}
      title={formatPercent(probability)}
    >
      {formatIntegerPercent(probability)}
    </td>
  );
}

function describeOutcomes({ outcomes, nouns, origin }: TableProps): string {
  const { estimate, expected_steps, probability_empty, probability_unfinished } = outcomes;
  const stepsError = estimate ? ` ± ${formatDecimal(2 * estimate.steps_standard_error, 2)}` : "";
  const sentences = [
    Number.isFinite(expected_steps) &&
      `On average, ${formatDecimal(expected_steps, 1)}${stepsError} steps are left${origin ? ` after ${origin}` : ""}.`,
    probability_unfinished >= MIN_MENTIONED_PROBABILITY || !Number.isFinite(expected_steps)
      ? `${formatIntegerPercent(probability_unfinished)} of ${nouns.strings} do not end.`
      : false,
    probability_empty >= MIN_MENTIONED_PROBABILITY &&
      `${formatIntegerPercent(probability_empty)} of ${nouns.strings} are empty.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

interface TableProps {
  outcomes: Outcomes;
  nouns: Nouns;
  /** The name of the state that the outcomes start from. */
  origin?: string;
}

function OutcomeTable({ outcomes, nouns, origin }: TableProps): JSX.Element {
  const [isExpanded, setIsExpanded] = useState(false);
  const { symbols, estimate } = outcomes;
  const rows = symbols.filter(
    ({ probability_last, probability_occurs }: SymbolOutcome): boolean =>
      probability_last + probability_occurs > 0,
  );
  return (
    <>
      <p>{describeOutcomes({ outcomes, nouns, origin })}</p>
      <table class="table outcome-table">
        <thead>
          <tr>
            <th>{capitalize(nouns.symbol)}</th>
            <th
              class="number"
              title={`The probability that it is the last ${nouns.symbol} of the ${nouns.string}`}
            >
              Is last
            </th>
            <th class="number" title="The probability that it occurs at least once from here on">
              Occurs
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, isExpanded ? MAX_ROW_COUNT : INITIAL_ROW_COUNT).map(
            ({ symbol, probability_last, probability_occurs }: SymbolOutcome): JSX.Element => (
              <tr key={symbol}>
                <td>{symbol === UNKNOWN_NAME ? <i>any other</i> : formatEvent(symbol)}</td>
                <ProbabilityCell probability={probability_last} />
                <ProbabilityCell probability={probability_occurs} />
              </tr>
            ),
          )}
        </tbody>
      </table>
      <p class="hint">
        {estimate
          ? `These are estimates from ${formatCount(estimate.simulations)} simulated ${nouns.strings}, accurate to about ±${formatDecimal(200 * estimate.standard_error, 1)} percentage points.`
          : "These are exact under the model."}{" "}
        {rows.length > INITIAL_ROW_COUNT && (
          <button type="button" class="link" onClick={(): void => setIsExpanded(!isExpanded)}>
            {isExpanded
              ? "Show fewer"
              : `Show ${rows.length > MAX_ROW_COUNT ? MAX_ROW_COUNT : `all ${rows.length}`}`}
          </button>
        )}
      </p>
    </>
  );
}

/** The outcomes from `state` of the automaton on screen. */
export function StateOutcomes({ context, state }: { context: AnswerContext; state: number }): JSX.Element {
  const { value, error, pending } = useQuery(
    (): Promise<Outcomes> => context.model.predictStateOutcomes(state, DEFAULT_OPTIONS),
    [context.model, state],
  );
  return (
    <section class="answer-section" aria-label="Outcomes" aria-busy={pending}>
      {error && <Notice tone="error">{error}</Notice>}
      {value && (
        <OutcomeTable outcomes={value} nouns={context.nouns} origin={`“${context.getStateName(state)}”`} />
      )}
    </section>
  );
}

/** The outcomes of the whole model after the prefix of the Use tab. */
export function PrefixOutcomes(): JSX.Element {
  const [currentModel, prefix] = [model.value as Remote<ModelHandle>, view.value.prefix ?? ""];
  const { value, error, errorCode, pending } = useQuery(
    (): Promise<Outcomes> => currentModel.predictOutcomes(prefix, DEFAULT_OPTIONS),
    [currentModel, prefix],
  );
  const nouns = selectNouns(importedModel.value ? undefined : run.value?.sample.reading);
  return (
    <Card title={prefix ? "Outcomes after the prefix" : "Outcomes"}>
      <div class="answer-section" aria-busy={pending}>
        {errorCode === "impossible-prefix" ? (
          <p class="hint">The prefix has probability 0, so it has no outcomes.</p>
        ) : (
          error && <Notice tone="error">{error}</Notice>
        )}
        {value && <OutcomeTable outcomes={value} nouns={nouns} />}
      </div>
    </Card>
  );
}
