// Lessons on the Bayesian methods in Shibata and Yoshinaka's paper.

import { ChainAverage } from "./ChainAverage";
import type { Lesson, LessonScene } from "./lesson";

const createReberScene = (learner: string, settings: Record<string, string> = {}): LessonScene => ({
  sample: { target: { type: "reber" }, seed: 1, stringCount: 1000 },
  learner,
  settings,
});

export const EVIDENCE_LESSON: Lesson = {
  id: "evidence",
  title: "Evidence and n-grams",
  reference: "Paper, 3.1 and 3.2",
  pages: [
    {
      scene: { sample: "textbook", learner: "bayes-merge", view: { step: "1" } },
      text: "The evidence for a structure is the probability of the sample, averaged over all possible probabilities of its edges. An unnecessary state lowers that average, so the evidence penalises size and no threshold α is needed. Bayesian merging accepts every merge that increases the evidence, as this one does.",
    },
    {
      scene: createReberScene("ngram", { order: "2" }),
      text: "An n-gram model has a fixed structure, in which the state is the last few symbols. For the Reber grammar, one symbol of context is not enough, because T and X can each lead to two different states. This model needs *1.313* bits per held-out symbol.",
    },
    {
      scene: createReberScene("ngram", { order: "4" }),
      text: "Three symbols of context are enough, and reduce the cost to *0.678* bits. However, every context now has that length, even where it does not help, so there are *37 states*.",
    },
    {
      scene: createReberScene("evgram"),
      text: "EVgram uses the evidence to choose the length of each context. It keeps a longer context only if that increases the evidence, and prunes the others. The result has *21 states* and needs *0.673* bits. CVgram makes the same choice by cross-validation.",
    },
    {
      scene: createReberScene("bayes-merge"),
      text: "An n-gram model can only distinguish contexts. State merging can also find that two different contexts have the same continuations. Using the same evidence, it recovers the grammar's *8 states*, and needs *0.667* bits.",
      exercise:
        "Open English words from Examples, and use Compare. Do n-grams or state merging predict better there?",
    },
  ],
};

const createGibbsScene = (sweepCount: number, topic: string): LessonScene => ({
  sample: { target: { type: "random-pfa", states: 5, symbols: 3, seed: 1 }, seed: 1, stringCount: 1000 },
  learner: "gibbs",
  settings: {
    states: "6",
    beta: "0.1",
    sweeps: String(sweepCount),
    chains: "4",
    init: "random",
    moves: "pointwise",
  },
  view: { sampler: topic },
});

export const GIBBS_LESSON: Lesson = {
  id: "gibbs",
  title: "Gibbs sampling and averaging",
  reference: "Paper, 3.3 and 4",
  pages: [
    {
      scene: createGibbsScene(1, "hidden"),
      text: "In a non-deterministic automaton, a string does not determine its path, so transitions cannot be counted directly. The sampler assigns a random state after every symbol, and counts those paths. Each sweep then resamples every state, given its neighbours. At *sweep 1*, many states are still about equally likely.",
      exercise:
        "Select a state in any string below to see the probabilities with which it would be resampled.",
    },
    {
      scene: createGibbsScene(400, "hidden"),
      text: "A state is probable if its incoming and outgoing transitions are frequent elsewhere, so frequent transitions become more frequent. By *sweep 400*, a structure has formed. The sampler still chooses states at random, so it moves among the automata that could have generated the sample.",
    },
    {
      scene: createGibbsScene(400, "chains"),
      text: "These four chains have different random starts. The fit of each chain improves at first, and the *200* sweeps of this burn-in are discarded. Completing all sweeps does not imply convergence. Convergence requires the chains to agree, and R-hat measures whether they do.",
      exercise: "Increase Sweeps to 4000 and press Learn. Does the convergence result change?",
    },
    {
      scene: createGibbsScene(400, "chains"),
      text: "The chains reach different automata with different errors. State numbers are arbitrary, so we average the predictions, not the automata. The logarithm penalises a bad prediction more than it rewards a good one, so the average (the bold line) never scores worse than the mean of the chains' scores. One chain may score better by chance, but you cannot know in advance which.",
      Widget: ChainAverage,
    },
  ],
};
