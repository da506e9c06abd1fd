// The target presets, and the target from which the current sample was generated.

import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { ReadOptions, Recipe, Target } from "#core";
import { core, offloadToWorker } from "../engine";
import { openSample } from "./actions";
import { type View, view } from "./view";

export interface TargetPreset {
  name: string;
  summary: string;
  /** The target, with the initial values of its parameters. */
  target: Target;
}

/** A target, and the seed with which samples are generated from it. It is stored in `view.target`. */
export interface TargetOrigin {
  target: Target;
  seed: number;
}

/** A longer sample is stored as a Blob, because the text editor would be slow. */
const MAX_INLINE_TEXT_LENGTH = 50_000;
const DEFAULT_RANDOM_PARAMETERS = { states: 5, symbols: 3, seed: 1 };

export const TARGET_PRESETS: Record<Target["type"], TargetPreset> = {
  "two-state": {
    name: "Two-state machine",
    summary:
      "This automaton approximates the one that generated the textbook's sample. Its two states differ mainly in their stop probabilities.",
    target: { type: "two-state" },
  },
  reber: {
    name: "Reber grammar",
    summary:
      "This grammar is a standard example in the psychology of learning. The same letter leads to different states, depending on the letters before it.",
    target: { type: "reber" },
  },
  hard: {
    name: "Hard family",
    summary:
      "A string is either a followed by n − 1 random symbols, or b followed by n. The states after a and after b differ only slightly in the probability of any one suffix.",
    target: { type: "hard", n: 5 },
  },
  "random-pdfa": {
    name: "Random PDFA",
    summary:
      "This automaton is deterministic. Each string has one path, so state merging can recover its exact structure.",
    target: { type: "random-pdfa", ...DEFAULT_RANDOM_PARAMETERS },
  },
  "random-pfa": {
    name: "Random PFA",
    summary:
      "This automaton is non-deterministic: a symbol may lead to two states. State merging can only approximate it, but a sampler can fit it.",
    target: { type: "random-pfa", ...DEFAULT_RANDOM_PARAMETERS },
  },
  "random-hmm": {
    name: "Random HMM",
    summary:
      "This is a hidden Markov model, drawn as an automaton. The next state does not depend on the emitted symbol.",
    target: { type: "random-hmm", ...DEFAULT_RANDOM_PARAMETERS },
  },
  typed: {
    name: "Your own machine",
    summary:
      "Write one arc per line: source state, symbol, target state and probability. The first state is the initial state. A state stops with whatever probability its arcs do not use. The picture relabels the states.",
    target: {
      type: "typed",
      text: "start a start 0.3\nstart b middle 1/2\nmiddle a end 80%\nmiddle b start 20%\nend b middle 0.25",
    },
  },
};

const serializedOrigin = computed((): string | undefined => view.value.target);

/** The origin of the current sample, if it was generated. The core validates the target's parameters. */
export const targetOrigin: ReadonlySignal<TargetOrigin | undefined> = computed(
  (): TargetOrigin | undefined => {
    try {
      const parsedOrigin: TargetOrigin = JSON.parse(serializedOrigin.value ?? "");
      return Object.hasOwn(TARGET_PRESETS, parsedOrigin.target.type) ? parsedOrigin : undefined;
    } catch {
      // The view has no target, or a link contains a malformed one.
      return undefined;
    }
  },
);

export async function generateSample(
  { target, seed }: TargetOrigin,
  stringCount: number,
  abortSignal?: AbortSignal,
): Promise<{ content: string | Blob; options: ReadOptions }> {
  const { content, options } = await offloadToWorker(core, abortSignal).generateTargetSample(
    target,
    stringCount,
    seed,
  );
  return { content: content.length > MAX_INLINE_TEXT_LENGTH ? new Blob([content]) : content, options };
}

/** Generates a sample from the target, opens it as new work, and starts learning. */
export async function openTarget(
  sampleOrigin: TargetOrigin,
  stringCount: number,
  openOptions: { recipe?: Recipe; view?: View },
): Promise<void> {
  const generatedSample = await generateSample(sampleOrigin, stringCount);
  const name = `${TARGET_PRESETS[sampleOrigin.target.type].name} (synthetic)`;
  await openSample(
    { name, ...generatedSample },
    { ...openOptions, view: { ...openOptions.view, target: JSON.stringify(sampleOrigin) } },
  );
}

/** Whether the comparison with the target should scroll into view as soon as its distances are computed. */
export const isTargetScrollRequested = signal(false);

/** Scrolls to the comparison of the target and the result, once it is available. */
export function scrollToTarget(): void {
  isTargetScrollRequested.value = true;
}
