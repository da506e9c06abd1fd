// The playback state of a replay, which buttons, keys and a timer advance.

import { batch } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import type { DecisionKind } from "#core";
import { useStepKeys } from "../../lib/keyboardNavigation";
import { setView, view } from "../../state";
import { foldProgress, type PlaybackSpeed, playbackSpeed, revealedPositionKey } from "./playerFields";
import type { Recording } from "./recording";
import {
  getNextPosition,
  getPreviousPosition,
  type Phase,
  parsePosition,
  type ReplayPosition,
} from "./replayPosition";
import { type LoadedScene, useScene } from "./useScene";

/** The duration of each phase at the slow speed. The duration of the fold phase applies to each pair. */
const PHASE_DURATIONS_MS: Record<Phase, number> = { test: 2600, redirect: 1500, fold: 1200, done: 1300 };
const SPEED_FACTORS: Record<PlaybackSpeed, number> = { slow: 1, medium: 2.5, fast: 4 };
/** The fold phase advances automatically through at most this many pairs, with decreasing delays. */
const MAX_ANIMATED_PAIRS = 8;

export interface Player {
  /** The requested position. `scene` is updated when the data for this position has loaded. */
  position: ReplayPosition;
  scene?: LoadedScene;
  isPlaying: boolean;
  speed: PlaybackSpeed;
  /** Whether each verdict is hidden until the user reveals it. */
  hidesVerdicts: boolean;
  /** Whether the verdict of the current test has not been revealed yet. */
  isVerdictHidden: boolean;
  setSpeed: (speed: PlaybackSpeed) => void;
  togglePlayback: () => void;
  seek: (position: ReplayPosition) => void;
  stepForward: () => void;
  stepBack: () => void;
  seekToNext: (kind: DecisionKind) => void;
  showPair: (pairIndex: number) => void;
}

export function usePlayer(recording: Recording): Player {
  const resultStep = recording.timeline.stepCount + 1;
  const getCurrentPosition = (): ReplayPosition => parsePosition(view.peek(), resultStep - 1);
  const position = parsePosition(view.value, resultStep - 1);
  const getPositionKey = ({ step, phase, trial }: ReplayPosition): string => `${step} ${phase} ${trial}`;
  const [isPlaying, setIsPlaying] = useState(false);
  const [speed, fold, revealedKey] = [playbackSpeed.value, foldProgress.value, revealedPositionKey.value];
  const setFold = (nextFold: typeof fold): void => {
    foldProgress.value = nextFold;
  };
  const revealVerdict = (): void => {
    revealedPositionKey.value = getPositionKey(position);
  };
  const { foldedPairCount, isPaused } =
    fold?.positionKey === getPositionKey(position) ? fold : { foldedPairCount: 0, isPaused: false };
  const scene = useScene(recording, position, foldedPairCount);
  const hidesVerdicts = view.value.guess === "yes";
  const isVerdictHidden =
    hidesVerdicts &&
    position.phase === "test" &&
    position.step > 0 &&
    position.step < resultStep &&
    revealedKey !== getPositionKey(position);

  const setPosition = ({ step, phase, trial }: ReplayPosition): void =>
    batch((): void => {
      const isDecision = step > 0 && step < resultStep;
      setView("step", step < resultStep ? step : undefined);
      setView("phase", isDecision && phase !== "test" ? phase : undefined);
      setView("trial", isDecision ? trial : undefined);
      setFold(undefined);
      if (step >= resultStep) setIsPlaying(false);
    });
  const seek = (next: ReplayPosition): void => {
    setIsPlaying(false);
    setPosition(next);
  };
  // Each move awaits its step's report, so moves are queued to keep rapid key presses from being lost.
  const moveQueue = useRef(Promise.resolve());
  const enqueueMove = (getTarget: typeof getNextPosition): void => {
    const applyMove = async (): Promise<void> =>
      setPosition(getTarget(getCurrentPosition(), await recording.getReport(getCurrentPosition().step)));
    moveQueue.current = moveQueue.current.then(applyMove, applyMove);
  };
  const advancePhase = (): void => (isVerdictHidden ? revealVerdict() : enqueueMove(getNextPosition));
  const withPause =
    (action: () => void): (() => void) =>
    (): void => {
      setIsPlaying(false);
      action();
    };
  const [stepForward, stepBack] = [
    withPause(advancePhase),
    withPause((): void => enqueueMove(getPreviousPosition)),
  ];

  useEffect((): (() => void) | undefined => {
    if (!scene || scene.position.step !== position.step || scene.foldedPairCount !== foldedPairCount)
      return undefined;
    const { phase } = scene.position;
    const isAnimationStopped =
      !isPlaying && (isPaused || matchMedia("(prefers-reduced-motion: reduce)").matches);
    const shouldAdvanceFold =
      phase === "fold" &&
      !isAnimationStopped &&
      foldedPairCount + 1 < Math.min(MAX_ANIMATED_PAIRS, scene.report?.pairCount ?? 0);
    if (!isPlaying && !shouldAdvanceFold) return undefined;
    const handleTimeout = (): void => {
      if (isPlaying && speed === "fast") setPosition({ step: position.step + 1, phase: "done" });
      else if (shouldAdvanceFold)
        setFold({ positionKey: getPositionKey(position), foldedPairCount: foldedPairCount + 1, isPaused });
      else advancePhase();
    };
    const durationMs =
      PHASE_DURATIONS_MS[scene.report ? phase : "done"] * Math.max(0.5, 0.85 ** foldedPairCount);
    const timer = setTimeout(handleTimeout, durationMs / (isPlaying ? SPEED_FACTORS[speed] : 1));
    return (): void => clearTimeout(timer);
  }, [scene, isPlaying, speed, isPaused, isVerdictHidden]);

  useStepKeys((direction: number, isShiftPressed: boolean): boolean => {
    if (isShiftPressed) seek({ step: Math.max(0, getCurrentPosition().step + direction), phase: "test" });
    // During a lesson, these keys turn the lesson's pages instead.
    else if (view.peek().lesson) return false;
    else (direction > 0 ? stepForward : stepBack)();
    return true;
  });

  return {
    position,
    scene,
    isPlaying,
    speed,
    hidesVerdicts,
    isVerdictHidden,
    setSpeed: (nextSpeed: PlaybackSpeed): void => {
      playbackSpeed.value = nextSpeed;
    },
    seek,
    stepForward,
    stepBack,
    togglePlayback: (): void => {
      if (!isPlaying && position.step >= resultStep) setPosition({ step: 0, phase: "test" });
      setIsPlaying(!isPlaying);
    },
    seekToNext: async (kind: DecisionKind): Promise<void> => {
      const step = await recording.replay.findNextStep(position.step % resultStep, kind);
      seek({ step: step ?? resultStep, phase: "test" });
    },
    showPair: (pairIndex: number): void => {
      setIsPlaying(false);
      setFold({ positionKey: getPositionKey(position), foldedPairCount: pairIndex, isPaused: true });
    },
  };
}
