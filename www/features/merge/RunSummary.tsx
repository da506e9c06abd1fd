// The content of the explanation card before the first step and after the last step.

import type { JSX } from "preact";
import { Button, Notice } from "../../components/controls";
import { formatCount, pluralize } from "../../lib/format";
import { findLastEvent } from "../../lib/runEvents";
import { view } from "../../state";
import type { Recording } from "./recording";
import { StateChip } from "./StateChip";
import type { Player } from "./usePlayer";

function StateLegend(): JSX.Element {
  return (
    <ul class="state-legend">
      <li>
        <StateChip state={{ label: "red" }} kind="red" /> A state of the final automaton.
      </li>
      <li>
        <StateChip state={{ label: "blue" }} kind="blue" /> A candidate, which is merged into a red state or
        promoted to red.
      </li>
      <li>
        <StateChip state={{ label: "tree" }} kind="tree" /> A state in the subtree of a blue state.
      </li>
      <li>
        <span class="tested-pair-swatch">test</span> Marks the pair being tested.
      </li>
    </ul>
  );
}

function KeyboardHint(): JSX.Element {
  return (
    <p class="hint keyboard-hint">
      Use <kbd>←</kbd> <kbd>→</kbd> or a presentation remote to{" "}
      {view.value.lesson ? "turn the lesson's pages" : "move through the replay"}. Hold <kbd>Shift</kbd> to
      move by a whole step.
    </p>
  );
}

export function PrefixTreeSummary({ recording: { run, timeline } }: { recording: Recording }): JSX.Element {
  return (
    <div class="explanation-body">
      <p class="explanation-heading">
        The tree has {pluralize(timeline.points[0]?.stateCount ?? 0, "state")}, one for each prefix.
      </p>
      <p>
        Each edge shows how many strings use it, and each state shows how many strings stop there. The tree
        fits the {pluralize(run.sample.reading.strings, "string")} exactly, and gives every other string
        probability zero.
      </p>
      <StateLegend />
      <KeyboardHint />
    </div>
  );
}

export function ResultSummary({ player, recording }: { player: Player; recording: Recording }): JSX.Element {
  const { points, stepCount, mergeCount, promotionCount, withdrawalCount, overruledSteps } =
    recording.timeline;
  const [first, last] = [points[0], points.at(-1)];
  const notice = findLastEvent(recording.run.events, "notice");
  const renderCount = (count: number, noun: string): JSX.Element => (
    <div>
      <dt>{count === 1 ? noun : `${noun}s`}</dt>
      <dd>{formatCount(count)}</dd>
    </div>
  );
  return (
    <div class="explanation-body">
      <p class="explanation-heading">
        {recording.run.learner.title} folded a tree of {pluralize(first?.stateCount ?? 0, "state")} into{" "}
        {formatCount(last?.stateCount ?? 0)}, in {pluralize(stepCount, "step")}.
      </p>
      <dl class="decision-counts">
        {renderCount(mergeCount, "merge")}
        {renderCount(promotionCount, "promotion")}
        {withdrawalCount > 0 && renderCount(withdrawalCount, "withdrawal")}
      </dl>
      {notice && <Notice>{notice.text}</Notice>}
      {overruledSteps.length > 0 && (
        <div class="row">
          <span class="badge tone-warning">{pluralize(overruledSteps.length, "step")} overruled</span>
          <Button small icon="undo" onClick={(): void => void recording.relearn("")}>
            Undo
          </Button>
        </div>
      )}
      <p>
        <button type="button" class="link play-link" onClick={player.togglePlayback}>
          Watch the replay
        </button>{" "}
        to see how each blue state is tested against the red states.
      </p>
      <StateLegend />
      <KeyboardHint />
    </div>
  );
}
