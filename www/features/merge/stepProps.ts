import type { StepReport } from "#core";
import type { Player } from "./usePlayer";
import type { LoadedScene } from "./useScene";

/** The props of every component that explains a phase of a step. */
export interface StepProps {
  player: Player;
  scene: LoadedScene;
  report: StepReport;
}
