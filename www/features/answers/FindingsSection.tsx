// The commonest routes, branch points, loops and endings of the automaton on screen.

import { type ComponentChildren, Fragment, type JSX } from "preact";
import type { BranchChoice, BranchFinding, EndingFinding, Findings, LoopFinding, RouteFinding } from "#core";
import { Notice, useQuery } from "../../components/controls";
import { formatCount, formatDecimal, formatIntegerPercent } from "../../lib/format";
import { setView, view } from "../../state";
import type { AnswerContext } from "./context";
import { formatEvent, PathItem, selectElement } from "./PathItem";

const MAX_FINDINGS = 8;
/** The numbers of items that are listed until the user asks for more. */
const INITIAL_COUNTS = { routes: 2, branches: 2, loops: 2, endings: 4 };

/** Lists `items` so that a line breaks between them rather than inside one. */
function renderItems(items: string[], separator: string): JSX.Element[] {
  return items.map(
    (text: string, index: number): JSX.Element => (
      <Fragment key={index}>
        <span class="unbroken">{index + 1 < items.length ? text + separator : text}</span>{" "}
      </Fragment>
    ),
  );
}

function renderSteps(symbols: string[]): JSX.Element[] {
  return renderItems(symbols.map(formatEvent), "\u00a0→");
}

function FindingList(props: {
  title: string;
  help: string;
  children: ComponentChildren[];
}): JSX.Element | null {
  if (props.children.length === 0) return null;
  return (
    <section aria-label={props.title}>
      <h3 title={props.help}>{props.title}</h3>
      <ul class="answer-list">{props.children}</ul>
    </section>
  );
}

function formatChoice({ symbol, probability }: BranchChoice): string {
  return `${formatEvent(symbol)}\u00a0${formatIntegerPercent(probability)}`;
}

function FindingLists({ findings, context }: { findings: Findings; context: AnswerContext }): JSX.Element {
  const { nouns, getStateName } = context;
  const isExpanded = view.value.findings === "all";
  const limitItems = <T,>(items: T[], count: number): T[] => (isExpanded ? items : items.slice(0, count));
  const formatFraction = (count: number): string => formatIntegerPercent(count / findings.strings);
  const kinds = Object.keys(INITIAL_COUNTS) as (keyof typeof INITIAL_COUNTS)[];
  const hasMore = kinds.some(
    (kind: keyof typeof INITIAL_COUNTS): boolean => findings[kind].length > INITIAL_COUNTS[kind],
  );
  return (
    <>
      <FindingList
        title="Commonest routes"
        help="A route is a path from the start to an end, without its loops."
      >
        {limitItems(findings.routes, INITIAL_COUNTS.routes).map(
          ({ symbols, states, count }: RouteFinding, index: number): JSX.Element => (
            <PathItem key={index} path={states} value={formatFraction(count)}>
              {symbols.length > 0 ? renderSteps(symbols) : "Stopping in the start state"}
            </PathItem>
          ),
        )}
      </FindingList>
      <FindingList title="Endings" help={`The last ${nouns.symbol} of each ${nouns.string}.`}>
        {limitItems(findings.endings, INITIAL_COUNTS.endings).map(
          ({ symbol, count, edges: [edge] }: EndingFinding, index: number): JSX.Element => (
            <PathItem
              key={index}
              path={edge ?? []}
              value={formatFraction(count)}
              onClick={edge && ((): void => selectElement(...edge))}
            >
              {symbol === undefined ? `The empty ${nouns.string}` : formatEvent(symbol)}
            </PathItem>
          ),
        )}
      </FindingList>
      <FindingList
        title="Branch points"
        help={`The states in which the most ${nouns.strings} go different ways.`}
      >
        {limitItems(findings.branches, INITIAL_COUNTS.branches).map(
          ({ state, choices }: BranchFinding): JSX.Element => (
            <PathItem key={state} path={[state]} onClick={(): void => selectElement(state, undefined)}>
              {getStateName(state)}
              <span class="item-detail">then {renderItems(choices.map(formatChoice), ",")}</span>
            </PathItem>
          ),
        )}
      </FindingList>
      <FindingList title="Loops" help="A loop is a path that returns to its first state.">
        {limitItems(findings.loops, INITIAL_COUNTS.loops).map(
          ({ symbols, states, count, mean_repeats }: LoopFinding, index: number): JSX.Element => (
            <PathItem key={index} path={states} value={formatFraction(count)}>
              {renderSteps(symbols)}
              <span class="item-detail">
                {mean_repeats < 1.05 ? "usually once" : `${formatDecimal(mean_repeats, 1)} times on average`}
              </span>
            </PathItem>
          ),
        )}
      </FindingList>
      <p class="hint">
        Percentages on the right are of {formatCount(findings.strings)}{" "}
        {findings.is_simulated && "simulated "}
        {nouns.strings}. A route ignores the loops along it.{" "}
        {hasMore && (
          <button
            type="button"
            class="link"
            onClick={(): void => setView("findings", isExpanded ? undefined : "all")}
          >
            {isExpanded ? "Show fewer" : "Show more"}
          </button>
        )}
      </p>
    </>
  );
}

export function FindingsSection({ context }: { context: AnswerContext }): JSX.Element {
  const { model, paths } = context;
  const { value, error, pending } = useQuery(
    (): Promise<Findings> => paths?.listFindings(MAX_FINDINGS) ?? model.simulateFindings(MAX_FINDINGS),
    [model, paths],
  );
  return (
    <section class="answer-section" aria-label="Findings" aria-busy={pending}>
      {error && <Notice tone="error">{error}</Notice>}
      {value && <FindingLists findings={value} context={context} />}
    </section>
  );
}
