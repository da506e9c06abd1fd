// The card beside the graph that explains the current step.

import type { JSX } from "preact";
import type { MergeTrial, StepReport } from "#core";
import { Button, Checkbox } from "../../components/controls";
import { formatSymbol } from "../../components/graph/labels";
import { formatCount, pluralize } from "../../lib/format";
import { setView } from "../../state";
import { FoldExplanation } from "./FoldExplanation";
import { PrefixTreeSummary, ResultSummary } from "./RunSummary";
import { getPhases, type Phase } from "./replayPosition";
import { StateChip } from "./StateChip";
import type { StepProps } from "./stepProps";
import { TestExplanation, TestOutcome } from "./TestExplanation";
import type { Player } from "./usePlayer";

const DECISION_LABELS = { merge: "Merged", promote: "Promoted", withdraw: "Withdrawn" };

function PhaseNavigation({ player, scene, report }: StepProps): JSX.Element {
  const labels: Record<Phase, string> = {
    test: "Test",
    redirect: "Redirect",
    fold: "Fold",
    done: DECISION_LABELS[report.kind],
  };
  // The names of the later phases would reveal the verdict.
  const hidesPhases = player.hidesVerdicts && scene.position.phase === "test";
  return (
    <nav class="phases" aria-label="Phases of this step">
      {(hidesPhases ? (["test", "done"] as const) : getPhases(report)).map(
        (phase: Phase): JSX.Element => (
          <button
            key={phase}
            type="button"
            aria-current={phase === scene.position.phase ? "step" : undefined}
            onClick={(): void => player.seek({ step: report.step, phase })}
          >
            {hidesPhases && phase === "done" ? "Outcome" : labels[phase]}
          </button>
        ),
      )}
    </nav>
  );
}

function RedirectExplanation({
  report: { parent, symbol, blue, red, visitCount, pairCount },
}: StepProps): JSX.Element | null {
  if (!red) return null;
  const renderEdge = (target: JSX.Element, stage: string): JSX.Element => (
    <p class={`redirect ${stage}`}>
      <span class="hint">{stage}</span>
      <StateChip state={parent} kind="red" />
      <span class="redirect-arrow">
        <b>{formatSymbol(symbol)}</b> {formatCount(visitCount)}
      </span>
      {target}
    </p>
  );
  return (
    <>
      <p class="explanation-heading">
        The edge into <StateChip state={blue} kind="blue" /> now leads to <StateChip state={red} kind="red" />
        .
      </p>
      {renderEdge(<StateChip state={blue} kind="blue" />, "before")}
      {renderEdge(<StateChip state={red} kind="red" />, "after")}
      <p class="hint">
        The blue state's subtree is now unreachable. Its counts are added to the states that its strings now
        visit, which folds {pluralize(pairCount, "pair")} of states.
      </p>
    </>
  );
}

/** Finds the test against the red state that the blue state merged into. It may have failed, if overruled. */
function findMergeTrial({ trials, red }: StepReport): MergeTrial | undefined {
  return trials.find((trial: MergeTrial): boolean => trial.red.id === red?.id);
}

function OverruleNotice({ report }: Pick<StepProps, "report">): JSX.Element {
  const { trials, passedCount, red, kind } = report;
  const mergeTrial = findMergeTrial(report);
  let testResult = "The test rejected the merge";
  if (trials.length === 0 || (red && !mergeTrial)) testResult = "The merge was not tested";
  else if (mergeTrial ? mergeTrial.passed : passedCount > 0) testResult = "The test allowed a merge";
  return (
    <p class="overrule-notice tone-warning">
      <b>You overruled this step.</b> {testResult}, and you {kind === "merge" ? "merged" : "promoted"} the
      state.
    </p>
  );
}

function DecisionExplanation({ report }: StepProps): JSX.Element {
  const { blue, red, kind, rareThreshold, overruled, trials, decidingIndex } = report;
  const trial = findMergeTrial(report) ?? trials[decidingIndex];
  const rareStateHint = `It is reached by ${pluralize(report.visitCount, "string")}, and t₀ is ${rareThreshold}.`;
  let cause = `${report.testedCount === 1 ? "The only red state" : `Each of ${report.testedCount} red states`} was rejected, so it remains a separate state.`;
  if (kind === "merge") cause = `The fold removed ${pluralize(report.pairCount, "state")}.`;
  else if (kind === "withdraw") cause = `${rareStateHint} Its subtree is kept without a test.`;
  else if (overruled) cause = "";
  else if (rareThreshold !== undefined)
    cause = `${rareStateHint} It was not merged, so other rare states can merge into it.`;
  return (
    <>
      {overruled && <OverruleNotice report={report} />}
      <p class="explanation-heading">
        <StateChip state={blue} kind={({ merge: "blue", promote: "red", withdraw: "tree" } as const)[kind]} />{" "}
        {red ? (
          <>
            merged into <StateChip state={red} kind="red" />.
          </>
        ) : (
          `is ${kind === "promote" ? "promoted to red" : "withdrawn"}.`
        )}
      </p>
      <p>
        {cause} {kind === "promote" && "Its children become blue. "}
        The automaton now has {pluralize(report.stateCount, "state")}.
      </p>
      {trial && (
        <>
          <p class="hint">
            {trial.passed || red ? "The test" : "The closest rejection"}, against{" "}
            <StateChip state={trial.red} kind="red" />:
          </p>
          <TestOutcome trial={trial} overruled={overruled} />
        </>
      )}
    </>
  );
}

function OverruleControls({ player, scene: { recording, position }, report }: StepProps): JSX.Element {
  const { step, red, kind, overruled } = report;
  const testedRed = report.trials[position.trial ?? 0]?.red ?? report.parent;
  const relearnModel = async (overrule: Promise<string>): Promise<void> => {
    await recording.relearn(overrule);
    player.seek({ step, phase: "done" });
  };
  const forceDecision = (redIndex?: number): void =>
    void relearnModel(recording.replay.addOverrule(step, redIndex));
  if (overruled) {
    return (
      <div class="row overrule">
        <span class="badge tone-warning">Overruled</span>
        <Button
          small
          icon="undo"
          onClick={(): void => void relearnModel(recording.replay.removeOverrules(step))}
        >
          Undo
        </Button>
      </div>
    );
  }
  return (
    <div class="row overrule">
      <span class="hint">Overrule:</span>
      {testedRed.id !== red?.id && (
        <Button small onClick={(): void => forceDecision(testedRed.id)}>
          Merge into <span class="math">{formatSymbol(testedRed.label)}</span>
        </Button>
      )}
      {kind !== "promote" && (
        <Button small onClick={(): void => forceDecision()}>
          Promote
        </Button>
      )}
    </div>
  );
}

function StepContent(props: StepProps): JSX.Element {
  const { phase } = props.scene.position;
  const Body = {
    test: TestExplanation,
    redirect: RedirectExplanation,
    fold: FoldExplanation,
    done: DecisionExplanation,
  }[phase];
  return (
    <>
      <PhaseNavigation {...props} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the section must be scrollable with the keyboard */}
      <section class="explanation-body" aria-label="This step" tabIndex={0}>
        <Body {...props} />
      </section>
      {!props.player.isVerdictHidden && (phase === "test" || phase === "done") && (
        <OverruleControls {...props} />
      )}
    </>
  );
}

export function StepExplanation({ player }: { player: Player }): JSX.Element {
  const { scene } = player;
  const isTree = scene?.position.step === 0;
  const title = scene?.report ? "Why this step" : isTree ? "The prefix tree" : "The result";
  return (
    <section
      class="card step-explanation"
      aria-label="Why this step"
      data-step={scene?.position.step}
      data-phase={scene?.report && scene.position.phase}
    >
      <div class="card-header">
        <h2>{title}</h2>
        <Checkbox
          label="Hide verdicts"
          checked={player.hidesVerdicts}
          onChange={(isChecked: boolean): void => setView("guess", isChecked ? "yes" : undefined)}
        />
      </div>
      {scene?.report && <StepContent player={player} scene={scene} report={scene.report} />}
      {scene &&
        !scene.report &&
        (isTree ? (
          <PrefixTreeSummary recording={scene.recording} />
        ) : (
          <ResultSummary player={player} recording={scene.recording} />
        ))}
    </section>
  );
}
