import type { JSX } from "preact";
import type { RunEvent, SearchPoint, Setting } from "#core";
import { pluralize } from "../../lib/format";
import type { DisplayedRun } from "../../state";
import { learnWithSetting } from "../../state/actions";
import { Card } from "../controls";
import { type DataPoint, Plot, type Series } from "./Plot";

type SearchEvent = Extract<RunEvent, { type: "search" }>;

/** Plots held-out fit against state count for each candidate value of an automatically chosen setting. */
export function SearchCurve({ run }: { run: DisplayedRun }): JSX.Element | null {
  const searchEvent = run.events.find((event: RunEvent): event is SearchEvent => event.type === "search");
  const bestPoint = searchEvent?.points.find(
    ({ value }: SearchPoint): boolean => value === searchEvent.chosen,
  );
  if (!searchEvent || !bestPoint) return null;
  const settingLabel = run.learner.settings.find(
    (setting: Setting): boolean => setting.name === searchEvent.setting,
  )?.label;
  const toDataPoint = (point: SearchPoint): DataPoint => [point.states, point.held_out_bits];
  const labels = searchEvent.points.map(({ value }: SearchPoint): string => String(value));
  const series: Series[] = [
    {
      name: `Candidate values of ${settingLabel}`,
      style: "both",
      points: searchEvent.points.map(toDataPoint),
      labels,
    },
    { name: "Chosen", style: "points", bold: true, points: [toDataPoint(bestPoint)] },
  ];
  const handleSelectPoint = (_: number, seriesIndex: number, pointIndex: number): void => {
    const value = seriesIndex === 0 ? (labels[pointIndex] as string) : String(bestPoint.value);
    void learnWithSetting(searchEvent.setting, value);
  };
  return (
    <Card class="search-curve">
      <Plot
        title="Held-out fit against size"
        x={{ label: "States", log: true }}
        y={{ label: "Bits per symbol" }}
        series={series}
        onSelectPoint={handleSelectPoint}
        height={240}
      />
      <p class="hint">
        {settingLabel} = {bestPoint.value} predicted held-out strings best, with{" "}
        {pluralize(bestPoint.states, "state")}. Click a point to use its value.
      </p>
    </Card>
  );
}
