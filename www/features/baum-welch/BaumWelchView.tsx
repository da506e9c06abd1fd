// The view of a Baum-Welch run: the automaton of the best restart, and the fit of every restart.

import type { JSX } from "preact";
import { Card } from "../../components/controls";
import { ModelCard } from "../../components/ModelCard";
import { type DataPoint, Plot, type Series } from "../../components/plot/Plot";
import { computeTrimmedRange, PLOT_HEIGHT } from "../../components/run/runPlots";
import { filterEvents, type RunEventByType } from "../../lib/runEvents";
import type { DisplayedRun } from "../../state";
import "../../components/run/run.css";

type IterationEvent = RunEventByType<"iteration">;

function groupByRestart(iterations: IterationEvent[], key: "training_bits" | "held_out_bits"): Series[] {
  const pointsByRestart: DataPoint[][] = [];
  for (const { restart, iteration, [key]: bits } of iterations) {
    if (bits === undefined) continue;
    pointsByRestart[restart] ??= [];
    pointsByRestart[restart].push([iteration, bits]);
  }
  return pointsByRestart.map(
    (points: DataPoint[], restart: number): Series => ({ name: `Restart ${restart + 1}`, points }),
  );
}

export function BaumWelchView({ run }: { run: DisplayedRun }): JSX.Element {
  const iterations = filterEvents(run.events, "iteration");
  const [training, heldOut] = [
    groupByRestart(iterations, "training_bits"),
    groupByRestart(iterations, "held_out_bits"),
  ];
  const renderPlot = (title: string, series: Series[]): JSX.Element => (
    <Plot
      title={title}
      x={{ label: "iteration", min: 0 }}
      y={{ label: "bits per symbol", ...computeTrimmedRange(series, 0.1) }}
      series={series}
      height={PLOT_HEIGHT}
    />
  );
  return (
    <>
      <ModelCard />
      <Card>
        <div class="plot-grid">
          {renderPlot("Training fit", training)}
          {heldOut.length > 0 && renderPlot("Held-out fit", heldOut)}
        </div>
        <p class="hint">
          Each restart begins with different random parameters and converges to a local optimum. The restart
          with the fewest bits per symbol on the {heldOut.length > 0 ? "held-out" : "training"} strings is
          kept, and the picture shows it.
        </p>
      </Card>
    </>
  );
}
