// The test phase of a step: the statistic and the verdict for one pair of a blue and a red state.

import type { JSX } from "preact";
import type { IntervalComparison, MergeTrial } from "#core";
import { Button, Icon } from "../../components/controls";
import { formatSymbol } from "../../components/graph/labels";
import { formatCount, formatStatistic, pluralize } from "../../lib/format";
import { Gauge, PairGains } from "./Gauge";
import { Intervals } from "./Intervals";
import { StateChip } from "./StateChip";
import type { StepProps } from "./stepProps";
import type { Player } from "./usePlayer";

/** Shows the statistic and its limit. If `hideSign` is set, a question mark replaces the comparison sign. */
function Inequality({
  trial: { statistic },
  hideSign,
}: {
  trial: MergeTrial;
  hideSign: boolean;
}): JSX.Element {
  const sign = statistic.value === statistic.limit ? "=" : statistic.value < statistic.limit ? "<" : ">";
  return (
    <p class="inequality">
      <span>
        <small>{statistic.name}</small> <b>{formatStatistic(statistic.value)}</b>
      </span>{" "}
      <span class="inequality-sign">{hideSign ? "?" : sign}</span>{" "}
      <span>
        <small>{statistic.limitName}</small> <b>{formatStatistic(statistic.limit)}</b>
      </span>
    </p>
  );
}

const getToneClass = ({ passed }: MergeTrial): string => (passed ? "tone-success" : "tone-error");

function OutcomeLabel({ trial: { passed } }: { trial: MergeTrial }): JSX.Element {
  return (
    <strong>
      <Icon name={passed ? "check" : "close"} />
      {passed ? "Passes" : "Rejected"}
    </strong>
  );
}

/** Shows a test's result. An overruled result is not coloured, because it did not determine the decision. */
export function TestOutcome({ trial, overruled }: { trial: MergeTrial; overruled?: boolean }): JSX.Element {
  return (
    <div class={`verdict ${overruled ? "" : getToneClass(trial)}`}>
      <Inequality trial={trial} hideSign={false} />
      <OutcomeLabel trial={trial} />
    </div>
  );
}

/** Repeats the verdict above the graph on narrow screens, where the explanation is below the viewport. */
export function TestSummary({ player: { scene, isVerdictHidden } }: { player: Player }): JSX.Element | null {
  const trial = scene?.report?.trials[scene.position.trial ?? 0];
  if (!scene?.report || !trial) return null;
  const { blue, overruled } = scene.report;
  return (
    <div class={`test-summary ${isVerdictHidden || overruled ? "" : getToneClass(trial)}`} aria-hidden="true">
      <span>
        <StateChip state={blue} kind="blue" /> <StateChip state={trial.red} kind="red" />
      </span>
      <Inequality trial={trial} hideSign={isVerdictHidden} />
      {!isVerdictHidden && (overruled ? <strong>Overruled</strong> : <OutcomeLabel trial={trial} />)}
    </div>
  );
}

/** Lists the tested red states. While verdicts are hidden, only the selected test can show its verdict. */
function TestedRedStates({ player, scene: { position }, report }: StepProps): JSX.Element {
  const selectedIndex = position.trial ?? 0;
  const { trials } = report;
  const renderButton = (trial: MergeTrial, index: number): JSX.Element | null => {
    // The existence of a later test would reveal the verdict of the selected test.
    if (player.hidesVerdicts && index > selectedIndex) return null;
    const isHidden = player.isVerdictHidden || (player.hidesVerdicts && index !== selectedIndex);
    const verdict = isHidden ? "" : trial.passed ? "passes" : "rejected";
    return (
      <button
        key={trial.red.id}
        type="button"
        class={verdict}
        aria-label={`Test against ${trial.red.label} ${verdict}`}
        aria-pressed={index === selectedIndex}
        onClick={(): void => player.seek({ step: report.step, phase: "test", trial: index })}
      >
        <span class="math">{formatSymbol(trial.red.label)}</span>
        {!isHidden && <Icon name={trial.passed ? "check" : "close"} />}
      </button>
    );
  };
  return (
    <div class="tested-reds">
      <span class="hint">Red states tested</span>
      {trials.map(renderButton)}
      {!player.hidesVerdicts && report.testedCount > trials.length && (
        <span class="hint">
          of {formatCount(report.testedCount)}; {formatCount(report.passedCount)} passed
        </span>
      )}
    </div>
  );
}

function BestRedHint({
  report,
  trial,
}: {
  report: StepProps["report"];
  trial: MergeTrial;
}): JSX.Element | null {
  const decidingTrial = report.trials[report.decidingIndex];
  if (!decidingTrial || !trial.passed || report.passedCount < 2) return null;
  const measure = trial.evidence === undefined ? trial.statistic.name : "gain in evidence";
  return (
    <p class="hint">
      {report.passedCount} red states pass, and <StateChip state={decidingTrial.red} kind="red" /> has the
      best {measure}
      {trial.evidence !== undefined &&
        `. The gain for the selected state is ${formatStatistic(trial.evidence)} nats`}
      .
    </p>
  );
}

export function TestExplanation(props: StepProps): JSX.Element {
  const { player, scene, report } = props;
  const trial = report.trials[scene.position.trial ?? 0];
  const blue = <StateChip state={report.blue} kind="blue" />;
  const rareStateHint = report.rareThreshold !== undefined && (
    <p>
      This state is rare: it is reached by {pluralize(report.visitCount, "string")}, and t₀ is{" "}
      {formatCount(report.rareThreshold)}.
    </p>
  );
  if (!trial) {
    return (
      <>
        <p class="explanation-heading">{blue} is not tested.</p>
        {rareStateHint}
      </>
    );
  }
  const [decidingComparison, ...otherComparisons] = trial.comparisons;
  return (
    <>
      <p class="explanation-heading">
        Can {blue} merge into <StateChip state={trial.red} kind="red" />?
      </p>
      {player.isVerdictHidden ? (
        <div class="verdict">
          <Inequality trial={trial} hideSign />
          <Button small variant="primary" onClick={player.stepForward}>
            Reveal
          </Button>
        </div>
      ) : (
        <TestOutcome trial={trial} />
      )}
      {report.redCount > 1 && <TestedRedStates {...props} />}
      {decidingComparison ? (
        <Intervals
          comparison={decidingComparison}
          states={[trial.red, report.blue]}
          isVerdictHidden={player.isVerdictHidden}
        />
      ) : (
        <Gauge statistic={trial.statistic} caption={trial.derivation} />
      )}
      <p class="hint">{trial.rule}</p>
      {rareStateHint}
      {!player.isVerdictHidden && <BestRedHint report={report} trial={trial} />}
      {otherComparisons.length > 0 && (
        <div class="comparison-list">
          <p class="hint">Other comparisons</p>
          {otherComparisons.map(
            (comparison: IntervalComparison): JSX.Element => (
              <Intervals
                key={comparison.subject}
                comparison={comparison}
                isVerdictHidden={player.isVerdictHidden}
              />
            ),
          )}
        </div>
      )}
      {trial.gains.length > 1 && <PairGains gains={trial.gains} />}
    </>
  );
}
