import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Timeline, TimelinePoint } from "#core";
import { Card } from "../../components/controls";
import { type DataPoint, Plot, type Series } from "../../components/plot/Plot";
import type { Player } from "./usePlayer";

/** Plots the state count and the training fit by step. While verdicts are hidden, later steps are omitted. */
export function TimelinePlots({ player, timeline }: { player: Player; timeline: Timeline }): JSX.Element {
  const lastVisibleStep = player.hidesVerdicts ? Math.max(0, player.position.step - 1) : timeline.stepCount;
  const [sizeSeries, fitSeries] = useMemo((): [Series[], Series[]] => {
    const points = timeline.points.filter(({ step }: TimelinePoint): boolean => step <= lastVisibleStep);
    const createSeries = (name: string, key: keyof TimelinePoint, paletteIndex: number): Series => ({
      name,
      paletteIndex,
      style: timeline.stepCount < 30 ? "both" : "line",
      points: points.map((point: TimelinePoint): DataPoint => [point.step, point[key]]),
    });
    return [
      [createSeries("All states", "stateCount", 0), createSeries("Red states", "redCount", 1)],
      [createSeries("Training strings", "bitsPerSymbol", 0)],
    ];
  }, [timeline, lastVisibleStep]);
  const commonProps = {
    x: { label: "Step", min: 0, max: Math.max(1, timeline.stepCount) },
    marker: Math.min(player.position.step, timeline.stepCount),
    onSelectPoint: (step: number): void => player.seek({ step, phase: "done" }),
  };
  return (
    <>
      <Card>
        <Plot title="Size by step" y={{ label: "States", log: true }} series={sizeSeries} {...commonProps} />
      </Card>
      <Card>
        <Plot
          title="Training fit by step"
          y={{ label: "Bits per symbol" }}
          series={fitSeries}
          {...commonProps}
        />
      </Card>
    </>
  );
}
