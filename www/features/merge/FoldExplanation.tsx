// The fold phase of a step: the counts of one pair of states, and their sums.

import type { JSX, TargetedEvent } from "preact";
import { Button } from "../../components/controls";
import { formatSymbol } from "../../components/graph/labels";
import { formatCount } from "../../lib/format";
import { StateChip } from "./StateChip";
import type { StepProps } from "./stepProps";

type EventCounts = [event: string, into: number, from: number];

export function FoldExplanation({
  player,
  scene: { pair, foldedPairCount },
  report,
}: StepProps): JSX.Element | null {
  if (!pair) return null;
  const into = <StateChip state={pair.into} kind={pair.into.id < report.redCount ? "red" : "tree"} />;
  const from = <StateChip state={pair.from} kind="blue" />;
  const lastPairIndex = report.pairCount - 1;
  const handleSliderInput = (event: TargetedEvent<HTMLInputElement>): void =>
    player.showPair(event.currentTarget.valueAsNumber);
  const renderRow = ([event, intoCount, fromCount]: EventCounts, index: number): JSX.Element => (
    <tr key={index}>
      <th scope="row">{event.length > 1 ? event : formatSymbol(event)}</th>
      <td class="number">{formatCount(intoCount)}</td>
      <td class="number fold-added">+ {formatCount(fromCount)}</td>
      <td class="number">
        <span key={foldedPairCount} class={fromCount > 0 ? "fold-sum" : undefined}>
          = {formatCount(intoCount + fromCount)}
        </span>
      </td>
    </tr>
  );
  return (
    <>
      <p class="explanation-heading">
        {from} folds into {into}.
      </p>
      <div class="fold-pairs">
        <Button
          variant="quiet"
          small
          icon="previous"
          label="Previous pair"
          onClick={(): void => player.showPair(Math.max(0, foldedPairCount - 1))}
        />
        <input
          type="range"
          aria-label="Pair"
          min={0}
          max={lastPairIndex}
          value={foldedPairCount}
          onInput={handleSliderInput}
        />
        <Button
          variant="quiet"
          small
          icon="next"
          label="Next pair"
          onClick={(): void => player.showPair(Math.min(lastPairIndex, foldedPairCount + 1))}
        />
        <span class="hint">
          Pair {formatCount(foldedPairCount + 1)} of {formatCount(report.pairCount)}
        </span>
      </div>
      <table class="table fold-table">
        <thead>
          <tr>
            <th>Count</th>
            <th class="number">{into}</th>
            <th class="number">{from}</th>
            <th class="number">After</th>
          </tr>
        </thead>
        <tbody>{pair.counts.map(renderRow)}</tbody>
      </table>
      <p class="hint">
        If both states have an edge with the same symbol, the two targets are folded next. Dotted edges lead
        to the subtrees that have not been folded yet.
      </p>
    </>
  );
}
