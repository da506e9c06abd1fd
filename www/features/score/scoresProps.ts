import type { ScoreOptions, ScoresHandle } from "#core";
import type { Remote } from "../../engine";

/** The props of every component that queries a scored sample. */
export interface ScoresProps {
  scores: Remote<ScoresHandle>;
  options: ScoreOptions;
}
