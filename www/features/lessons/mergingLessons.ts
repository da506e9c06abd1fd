// Lessons on the prefix tree and the book's three merging learners.

import { createTextbookScene, type Lesson } from "./lesson";

export const PREFIX_TREE_LESSON: Lesson = {
  id: "prefix-tree",
  title: "Frequencies and the prefix tree",
  reference: "Book, 16.2 and 16.3.1",
  pages: [
    {
      scene: createTextbookScene("alergia", {}, 0),
      text: "This prefix tree contains 1,000 strings. Each state is a prefix, so strings that begin in the same way share a path. All strings start at _λ_, the empty prefix: *490* stop there, *257* continue with _a_, and *253* continue with _b_.",
      exercise:
        "Point at a state to see its table. A badge such as +3 counts collapsed states; click it to show them.",
    },
    {
      scene: createTextbookScene("alergia", {}, 0),
      text: "Every string that enters a state either stops or leaves it. Of the *257* that enter state _a_, *128* stop, *64* continue with _a_ and *65* with _b_. Dividing by 257 turns these counts into probabilities. The learner keeps the counts, because 128 out of 257 is much stronger evidence than 1 out of 2.",
      exercise: "Switch between Counts and Probabilities. Which two states are most similar?",
    },
    {
      scene: createTextbookScene("alergia", { t0: "1001" }),
      text: "Without any merges, the tree is already an automaton, with *38 states*. It fits the sample perfectly but does not generalise: _bbbb_ does not occur in the sample, so the tree gives it probability 0.",
    },
    {
      scene: createTextbookScene("alergia"),
      text: "The learner decides which prefixes have the same distribution of continuations, and merges their states. Merges create loops, which generate strings that are not in the sample. The same 1,000 strings now pass through *2 states*, and *698* of them stop in the first.",
      exercise: "Follow _bbbb_ from the start arrow. What is its probability now?",
    },
  ],
};

export const ALERGIA_LESSON: Lesson = {
  id: "alergia",
  title: "ALERGIA, step by step",
  reference: "Book, 16.4",
  pages: [
    {
      scene: createTextbookScene("alergia", {}, 1),
      text: "Red states belong to the result, and blue states are the next candidates. Is _a_ equivalent to _λ_? Their stop frequencies are *490/1000* and *128/257*. The gap, *0.0081*, is below the bound of *0.1150* that chance can explain. The other gaps in their subtrees also pass, so _a_ is merged into _λ_.",
      exercise:
        "Step forward to see the edge become a loop, and the subtree of _a_ folded in one pair of states at a time.",
    },
    {
      scene: createTextbookScene("alergia", {}, 2),
      text: "The fold added counts to _λ_ and _b_, so the next test has more data. Their stop frequencies are *660/1341* and *225/340*. The gap of *0.1696* exceeds the bound of *0.0998*. No red state is compatible with _b_, so _b_ is promoted to red.",
    },
    {
      scene: createTextbookScene("alergia", {}, 3),
      text: "This test is marginal. State _ba_ has a stop frequency of *52/77*. Its gap to _λ_ is *0.1832*, and with only 77 strings the bound is as wide as *0.1729*. The test narrowly rejects _λ_, and then clearly accepts _b_.",
    },
    {
      scene: createTextbookScene("alergia"),
      text: "After _bb_ is merged into _λ_, no blue state remains. This is the book's result: _λ_ stops *698* times, loops *354* times and goes to _b_ *351* times. State _b_ stops *302* times, loops *96* times and returns to _λ_ *49* times.",
    },
    {
      scene: createTextbookScene("alergia", { alpha: "0.05" }, 3),
      text: "So far α was 0.1, although the book states 0.05. α is the risk of separating two equivalent states, so a smaller α widens the bound. At 0.05 the bound is *0.1919*, and the same gap of *0.1832* now passes: _ba_ is merged into _λ_, the first red state that it is tested against.",
      exercise: "Move the α slider. At which value between 0.05 and 0.1 does the decision change?",
    },
    {
      scene: createTextbookScene("alergia", { alpha: "0.05" }),
      text: "With the book's α, the book's test therefore gives a different automaton: _b_ has no loop, and the stop counts are *757* and *243*. One marginal decision changed the structure, which shows that 1,000 strings are a small sample even for two states.",
    },
  ],
};

export const DSAI_LESSON: Lesson = {
  id: "dsai",
  title: "DSAI and distinguishing strings",
  reference: "Book, 16.5",
  pages: [
    {
      scene: createTextbookScene("dsai", {}, 1),
      text: "DSAI assumes that if two states differ, then the probabilities of some string differ by at least μ between them. It finds the string with the largest gap, and merges the states if that gap is at most μ/2. Here μ is 0.2, and the largest gap between _λ_ and _a_ is *0.0081*.",
    },
    {
      scene: createTextbookScene("dsai", {}, 2),
      text: "The empty string distinguishes _λ_ from _b_, with a gap of *0.1696*. Unlike ALERGIA's bound, the limit of *0.1000* does not depend on the number of strings. For that reason, states with fewer than t₀ strings are not tested.",
    },
    {
      scene: createTextbookScene("dsai", {}, 4),
      text: "The last merge passes narrowly: the largest gap between _λ_ and _bb_ is *0.0997*. The book gives 0.044 here, which is not the largest gap. The result is still the two-state automaton that ALERGIA found.",
    },
    {
      scene: createTextbookScene("dsai", { mu: "0.4" }),
      text: "The assumption can be false. With μ = 0.4, DSAI assumes that every real difference is at least 0.4. The true difference is smaller, so all states are merged into *1 state*.",
      exercise: "Try μ = 0.1, where sampling noise is mistaken for a difference. How many states remain?",
    },
  ],
};

const BACKOFF_SETTINGS = { smoothing: "backoff" };

export const MDI_LESSON: Lesson = {
  id: "mdi",
  title: "MDI: fit against size",
  reference: "Book, 16.7",
  pages: [
    {
      scene: createTextbookScene("mdi", BACKOFF_SETTINGS, 1),
      text: "MDI evaluates the whole automaton. Each merge loses some likelihood and removes some states. MDI divides the loss per string by the number of states removed, and keeps the merge if this ratio is below α, here 0.001. Folding _a_ into _λ_ loses *8.11 nats* over 1,000 strings and removes *23 states*, so the ratio is *0.000352*.",
    },
    {
      scene: createTextbookScene("mdi", { ...BACKOFF_SETTINGS, alpha: "0.0001" }),
      text: "When α is ten times smaller, no merge is accepted, and all *38 states* of the prefix tree remain. This automaton fits the sample best. On strings that were held out from learning, it needs *1.465* bits per symbol.",
    },
    {
      scene: createTextbookScene("mdi", { ...BACKOFF_SETTINGS, alpha: "0.01" }),
      text: "When α is ten times larger, every merge is accepted. Only *1 state* remains, and it needs *1.455* bits per symbol. The previous automaton overfits the sample, and this one underfits it.",
    },
    {
      scene: createTextbookScene("mdi", BACKOFF_SETTINGS),
      text: "With α between these values, the automaton has *2 states* and needs *1.439* bits per symbol, fewer than either. Only held-out strings can show this, because the larger automaton always fits the sample itself better.",
      exercise:
        "Clear α in the form. The learner then evaluates a range of values on held-out strings, and plots the results.",
    },
  ],
};
