// The parts of a replay's playback state that are in `AppState`, beside its position in `view`.

import * as v from "valibot";
import { defineField, tab } from "../../state";

export const PLAYBACK_SPEEDS = ["slow", "medium", "fast"] as const;
export type PlaybackSpeed = (typeof PLAYBACK_SPEEDS)[number];

const LINK_POLICY = {
  description: "the current tab and step",
  isDisplayed: (): boolean => tab.value === "watch",
};

export const playbackSpeed = defineField<PlaybackSpeed>({
  key: "playbackSpeed",
  scope: "session",
  schema: v.picklist(PLAYBACK_SPEEDS),
  initial: "slow",
});

/** The progress of the fold at `positionKey`. `isPaused` is set once the user selects a pair. */
export const foldProgress = defineField<
  { positionKey: string; foldedPairCount: number; isPaused: boolean } | undefined
>({
  key: "foldProgress",
  scope: "model",
  schema: v.object({
    positionKey: v.string(),
    foldedPairCount: v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 32 - 1)),
    isPaused: v.boolean(),
  }),
  initial: undefined,
  link: LINK_POLICY,
});

/** The key of the position whose hidden verdict the user has revealed. */
export const revealedPositionKey = defineField<string>({
  key: "revealedPosition",
  scope: "model",
  schema: v.string(),
  initial: "",
  link: LINK_POLICY,
});
