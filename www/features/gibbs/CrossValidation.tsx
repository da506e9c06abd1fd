// The results of cross-validating N and β, as in Figures 2 and 3 of Shibata and Yoshinaka (2012).

import type { JSX } from "preact";
import type { RunEvent, SearchPoint } from "#core";
import { type DataPoint, Plot, type Series } from "../../components/plot/Plot";
import { PLOT_HEIGHT } from "../../components/run/runPlots";
import { pluralize } from "../../lib/format";
import { filterEvents, type RunEventByType } from "../../lib/runEvents";

type SearchEvent = RunEventByType<"search">;

const SETTING_SYMBOLS: Record<string, string> = { states: "N", beta: "β" };

/** Returns the latest search event for each setting. */
export function findLatestSearches(events: readonly RunEvent[]): SearchEvent[] {
  return [
    ...new Map(
      filterEvents(events, "search").map((search: SearchEvent): [string, SearchEvent] => [
        search.setting,
        search,
      ]),
    ).values(),
  ];
}

export function SearchPlots({ searches }: { searches: SearchEvent[] }): JSX.Element {
  const renderPlot = ({ setting, points, chosen }: SearchEvent): JSX.Element => {
    const dataPoints = points.map(
      ({ value, held_out_bits }: SearchPoint): DataPoint => [value, held_out_bits],
    );
    const series: Series[] = [
      { name: "Tried", points: dataPoints, style: "both" },
      {
        name: "Best",
        points: dataPoints.filter(([value]: DataPoint): boolean => value === chosen),
        style: "points",
        bold: true,
      },
    ];
    const xAxis = { label: SETTING_SYMBOLS[setting], log: setting === "beta" };
    return (
      <Plot
        key={setting}
        title={`Choosing ${xAxis.label}`}
        x={xAxis}
        y={{ label: "held-out bits per symbol" }}
        series={series}
        height={PLOT_HEIGHT}
      />
    );
  };
  return <div class="plot-grid">{searches.map(renderPlot)}</div>;
}

export function SearchSummary({ searches }: { searches: SearchEvent[] }): JSX.Element {
  return (
    <>
      <p>
        For each value, one chain runs per fold of the sample, and is scored on the strings that were held out
        from it. The number of states N is chosen first, and then the prior β for that N.
      </p>
      {searches.map(
        ({ setting, points, chosen }: SearchEvent): JSX.Element => (
          <p key={setting}>
            <strong>
              {SETTING_SYMBOLS[setting]} = {chosen}
            </strong>{" "}
            is the best of {pluralize(points.length, "value")} tried.
          </p>
        ),
      )}
    </>
  );
}
