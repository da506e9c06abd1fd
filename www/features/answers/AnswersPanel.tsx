// The Explore tab's side panel: findings, groups and checks, or the answers about the selected state or edge.

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Case, CasePathsHandle, ModelHandle } from "#core";
import { Notice, SegmentedControl, type SelectOption, useQuery } from "../../components/controls";
import { type Remote, releaseHandle } from "../../engine";
import { capitalize, selectNouns } from "../../lib/nouns";
import { importedModel, type LoadedSample, run, setView, view } from "../../state";
import {
  exploredAutomaton,
  exploreSelection,
  type GraphSelection,
  highlightedPath,
} from "../../state/explore";
import { CaseDetails, CasesSection } from "./CasesSection";
import { ChecksSection } from "./ChecksSection";
import type { AnswerContext } from "./context";
import { FindingsSection } from "./FindingsSection";
import { PANELS, type Panel, panel, previewedPath, selectedCaseRow } from "./fields";
import { GroupsSection, SelectionDifferences } from "./GroupsSection";
import { IntervalOptions, useIntervals } from "./Intervals";
import { StateOutcomes } from "./OutcomeTable";
import { useGroups } from "./useGroups";
import "./answers.css";

const PANEL_OPTIONS = PANELS.map(
  (value: Panel): SelectOption<Panel> => ({ value, label: capitalize(value) }),
);

/** The results that belong to one automaton. They are replaced together, so that their state ids always agree. */
interface TracedAutomaton {
  model: Remote<ModelHandle>;
  sample?: LoadedSample;
  paths?: Remote<CasePathsHandle>;
  stateNames: string[];
}

async function traceAutomaton(
  model: Remote<ModelHandle>,
  sample: LoadedSample | undefined,
  signal: AbortSignal,
): Promise<TracedAutomaton> {
  const [stateNames, paths] = await Promise.all([
    model.listStateNames(),
    sample && model.traceCases(sample.handle),
  ]);
  if (signal.aborted) releaseHandle(paths);
  return { model, sample, paths, stateNames };
}

/** Returns the selected case, and highlights its path unless another path is being previewed. */
function useSelectedCase({ paths }: AnswerContext, isCurrent: boolean): Case | undefined {
  const row = selectedCaseRow.value;
  const { value: selectedCase, pending } = useQuery(
    (): Promise<Case | undefined> | undefined => (row === undefined ? undefined : paths?.getCase(row)),
    [paths, row],
  );
  const path = isCurrent ? (previewedPath.value ?? (pending ? undefined : selectedCase?.states)) : undefined;
  useEffect((): (() => void) => {
    highlightedPath.value = path;
    return (): void => {
      highlightedPath.value = undefined;
    };
  }, [path]);
  return selectedCase;
}

interface AnswersProps {
  context: AnswerContext;
  selection?: GraphSelection;
  /** False while the figure already shows another automaton. */
  isCurrent: boolean;
}

function Answers({ context, selection, isCurrent }: AnswersProps): JSX.Element {
  const { paths, nouns } = context;
  const groups = useGroups(context, isCurrent);
  const arcTable = useIntervals(context, selection !== undefined, isCurrent);
  const selectedCase = useSelectedCase(context, isCurrent);
  const caseDetails = selectedCase && <CaseDetails selectedCase={selectedCase} nouns={nouns} />;
  if (selection) {
    const comparison = groups.comparison.value;
    const options = [
      comparison && { value: "groups", label: "Groups" },
      { value: "outcomes", label: "Outcomes" },
      paths && { value: "cases", label: capitalize(nouns.strings) },
    ].filter(
      (option: SelectOption<string> | undefined): option is SelectOption<string> => option !== undefined,
    );
    const { value: detail } =
      options.find(({ value }: SelectOption<string>): boolean => value === view.value.detail) ?? options[0];
    return (
      <>
        {arcTable && <IntervalOptions context={context} table={arcTable} />}
        <SegmentedControl
          label={`About the ${selection.type}`}
          value={detail}
          options={options}
          onChange={(name: string): void => setView("detail", name)}
        />
        {detail === "groups" && comparison && (
          <SelectionDifferences context={context} comparison={comparison} selection={selection} />
        )}
        {detail === "outcomes" && (
          <StateOutcomes
            context={context}
            state={selection.type === "state" ? selection.state : selection.target}
          />
        )}
        {detail === "cases" && paths ? (
          <CasesSection paths={paths} selection={selection} nouns={nouns} details={caseDetails} />
        ) : (
          caseDetails
        )}
      </>
    );
  }
  return (
    <>
      {caseDetails}
      <SegmentedControl
        label="Answers"
        value={panel.value}
        options={PANEL_OPTIONS}
        onChange={(name: Panel): void => setView("answers", name === "findings" ? undefined : name)}
      />
      {panel.value === "findings" && <FindingsSection context={context} />}
      {panel.value === "groups" && <GroupsSection context={context} groups={groups} />}
      {panel.value === "checks" && <ChecksSection context={context} />}
    </>
  );
}

export function AnswersPanel(): JSX.Element | null {
  const [explored, sample] = [exploredAutomaton.value, importedModel.value ? undefined : run.value?.sample];
  const { value: traced, error } = useQuery(
    (signal: AbortSignal): Promise<TracedAutomaton> | undefined =>
      explored && traceAutomaton(explored.model, sample, signal),
    [explored?.model, sample],
  );
  useEffect((): (() => void) => (): void => releaseHandle(traced?.paths), [traced]);
  if (error) return <Notice tone="error">{error}</Notice>;
  if (!explored || !traced) return null;

  const { stateNames, ...handles } = traced;
  const isCurrent = traced.model === explored.model;
  const context: AnswerContext = {
    ...handles,
    nouns: selectNouns(traced.sample?.reading),
    getStateName: (state: number): string =>
      (isCurrent ? explored.stateNames.get(state) : undefined) ?? stateNames[state] ?? "",
  };
  // A selection from a link may refer to states that this automaton does not have.
  const selection = exploreSelection.value;
  const maxState =
    selection?.type === "edge" ? Math.max(selection.source, selection.target) : selection?.state;
  const isValid = maxState !== undefined && maxState < stateNames.length;
  return (
    <div class="answers">
      <Answers context={context} selection={isValid ? selection : undefined} isCurrent={isCurrent} />
    </div>
  );
}
