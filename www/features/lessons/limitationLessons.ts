// Lessons on the failure modes of state merging: too little data, and differences that no single string reveals.

import { createTextbookScene, type Lesson, type LessonScene } from "./lesson";
import { SampleSizeCalculator } from "./SampleSizeCalculator";

const createTrapScene = (t0: string, step?: number): LessonScene => ({
  ...createTextbookScene("alergia", { alpha: "0.05", t0 }, step),
  sample: "trap",
});

export const TRAP_LESSON: Lesson = {
  id: "trap",
  title: "One long string, and t₀",
  reference: "Book, 16.3.7 and exercise 16.2",
  pages: [
    {
      scene: createTrapScene("0", 1),
      text: "This sample contains _b_, _bb_ and _bbb_ a hundred times each, and one outlier: a string of a hundred _a_'s. Only that string reaches state _a_. With a single string the bound is *1.4364*, which exceeds every possible gap, so the test cannot reject the merge.",
      exercise: "Before you continue, predict what the fold will do with a chain of a hundred _a_'s.",
    },
    {
      scene: createTrapScene("0"),
      text: "The merge created a loop, and the fold added every symbol of the outlier to it. The loop has a count of *100*, compared with *300* for _b_. A quarter of the automaton's strings therefore begin with _a_, although only 1 in 301 does in the sample.",
    },
    {
      scene: createTrapScene("30"),
      text: "The book's remedy is a threshold. A blue state that fewer than t₀ = 30 strings reach is never tested. The count of _a_ is 1 again, but the whole chain remains, so the automaton has *104 states*.",
    },
    {
      scene: { sample: "trap", learner: "alergia" },
      text: "With its default settings, PFA Lab does not keep the chain. It truncates an outlier to a typical length, and folds each rare state into the red state that fits it best. The result has *4 states*, and strings still rarely begin with _a_.",
      exercise: "Under More settings, compare the three treatments of rare states.",
    },
  ],
};

const createTwoStateScene = (stringCount: number, step?: number): LessonScene => ({
  ...createTextbookScene("alergia", { alpha: "0.05", t0: "10" }, step),
  sample: { target: { type: "two-state" }, seed: 1, stringCount },
});

export const HOEFFDING_LESSON: Lesson = {
  id: "hoeffding",
  title: "How many strings does a test need?",
  reference: "Book, 16.4.1 and exercise 16.3",
  pages: [
    {
      scene: createTwoStateScene(100, 2),
      text: "These 100 strings come from a known automaton with two states, whose stop probabilities are 1/2 and 2/3, a gap of 0.17. With so few strings, chance can explain a gap of *0.3589*, so ALERGIA merges the two into *1 state*. Passing the test does not show that states are equal, only that no difference was detected.",
    },
    {
      scene: createTwoStateScene(100, 2),
      text: "Hoeffding's inequality gives the number of strings n for which a frequency is within ε of its probability, except with risk δ: n = ln(2/δ) / 2ε². Reducing δ needs few extra strings, because δ is inside a logarithm. Reducing ε needs many more.",
      exercise: "Change ε from 0.05 to 0.01. Then make δ five times smaller instead.",
      Widget: SampleSizeCalculator,
    },
    {
      scene: createTwoStateScene(1000, 3),
      text: "With 1,000 strings, the two states are distinguished. However, each test depends on the number of strings that reach a state, which decreases with every symbol. So few reach _ba_ that it is wrongly merged into _λ_.",
    },
    {
      scene: createTwoStateScene(10_000),
      text: "With 10,000 strings, every decision is correct, and the *2 states* have the same edges as the target. More data now only makes the probabilities more accurate.",
      exercise:
        "Press See the target, and plot the error. How much does a hundred times more data reduce it?",
    },
  ],
};

const createHardFamilyScene = (
  learner: string,
  settings: Record<string, string> = {},
  step?: number,
): LessonScene => ({
  ...createTextbookScene(learner, settings, step),
  sample: { target: { type: "hard", n: 5 }, seed: 1, stringCount: 2000 },
});

export const HARD_FAMILY_LESSON: Lesson = {
  id: "hard-family",
  title: "The hard family",
  reference: "Book, 16.6",
  pages: [
    {
      scene: createHardFamilyScene("dsai", {}, 1),
      text: "This target chooses each symbol at random. Strings that begin with _a_ have 5 symbols, and those that begin with _b_ have 6. No string is possible from both _λ_ and _a_. However, each string is so improbable that no gap reaches DSAI's limit of *0.1000*.",
    },
    {
      scene: createHardFamilyScene("dsai"),
      text: "DSAI therefore merges everything into *1 state*, which can stop at any length. More data would not help, because the true gaps are below the limit.",
    },
    {
      scene: createHardFamilyScene("dsai", { mu: "0.02" }),
      text: "A smaller μ detects the gaps, but also mistakes noise for differences, and leaves *37 states* where the target has 7. Each time n increases by one, the gaps halve, so μ must halve and the sample must grow. The required sample size is exponential in n.",
    },
    {
      scene: createHardFamilyScene("generalised", { languages: "length" }, 1),
      text: "The solution is to add up the small gaps. The generalised test compares two states on a whole language, here the set of all strings of one length. Every string from _a_ has length 4, and no string from _λ_ does.",
    },
    {
      scene: createHardFamilyScene("generalised", { languages: "length" }),
      text: "With this test, the same 2,000 strings give the target's *7 states*.",
      exercise:
        "Use From a target to generate a sample with n = 12. Does this test need more strings for it?",
    },
  ],
};
