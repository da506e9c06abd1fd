import type { JSX, TargetedEvent } from "preact";
import type { Timeline } from "#core";
import { Button, Select, type SelectOption } from "../../components/controls";
import { formatCount, formatCssPercent } from "../../lib/format";
import type { PlaybackSpeed } from "./playerFields";
import type { Player } from "./usePlayer";

const SPEED_OPTIONS: SelectOption<PlaybackSpeed>[] = [
  { value: "slow", label: "Slow" },
  { value: "medium", label: "Medium" },
  { value: "fast", label: "Fast" },
];

function formatPosition(step: number, stepCount: number): string {
  if (step === 0) return "Prefix tree";
  return step > stepCount ? "Result" : `Step ${formatCount(step)} of ${formatCount(stepCount)}`;
}

/** The play and step buttons, the step slider, and the speed selector. */
export function PlaybackControls({ player, timeline }: { player: Player; timeline: Timeline }): JSX.Element {
  const { position, isPlaying, seek } = player;
  const resultStep = timeline.stepCount + 1;
  const handleSliderInput = (event: TargetedEvent<HTMLInputElement>): void =>
    seek({ step: event.currentTarget.valueAsNumber, phase: player.hidesVerdicts ? "test" : "done" });
  const renderTicks = (tickSteps: number[], kind: string): JSX.Element[] =>
    tickSteps
      .filter((step: number): boolean => !player.hidesVerdicts || step < position.step)
      .map(
        (step: number): JSX.Element => (
          <i key={kind + step} class={kind} style={{ left: formatCssPercent(step / resultStep) }} />
        ),
      );
  return (
    <fieldset class="playback-controls" aria-label="Replay">
      <div class="playback-buttons">
        <Button
          variant="quiet"
          icon="first"
          label="Go to the prefix tree"
          onClick={(): void => seek({ step: 0, phase: "test" })}
        />
        <Button
          variant="quiet"
          icon="previous"
          label="Step back"
          aria-keyshortcuts="ArrowLeft"
          onClick={player.stepBack}
        />
        <Button
          variant="primary"
          class="playback-play"
          icon={isPlaying ? "pause" : "play"}
          onClick={player.togglePlayback}
        >
          {isPlaying ? "Pause" : "Play"}
        </Button>
        <Button
          variant="quiet"
          icon="next"
          label="Step forward"
          aria-keyshortcuts="ArrowRight"
          onClick={player.stepForward}
        />
        <Button
          variant="quiet"
          icon="last"
          label="Go to the result"
          onClick={(): void => seek({ step: resultStep, phase: "test" })}
        />
      </div>
      <div class="playback-track" title="Red marks are promotions">
        <div class="playback-ticks">
          {renderTicks(timeline.promotionSteps, "promotion")}
          {renderTicks(timeline.overruledSteps, "overruled")}
        </div>
        <input
          type="range"
          aria-label="Step"
          aria-valuetext={formatPosition(position.step, timeline.stepCount)}
          min={0}
          max={resultStep}
          value={position.step}
          style={{ "--progress": formatCssPercent(position.step / resultStep) }}
          onInput={handleSliderInput}
        />
      </div>
      <p
        class="playback-position"
        style={{ minWidth: `${formatPosition(timeline.stepCount, timeline.stepCount).length - 1}ch` }}
      >
        {formatPosition(position.step, timeline.stepCount)}
      </p>
      <div class="playback-options hide-when-presenting">
        <Button variant="quiet" small onClick={(): void => player.seekToNext("merge")}>
          Next merge
        </Button>
        <Button variant="quiet" small onClick={(): void => player.seekToNext("promote")}>
          Next promotion
        </Button>
        <Select label="Speed" value={player.speed} options={SPEED_OPTIONS} onChange={player.setSpeed} />
      </div>
    </fieldset>
  );
}
