// The ordered list of lessons, and the actions that open and leave a lesson page.

import { computed, type ReadonlySignal } from "@preact/signals";
import type { Preset, Recipe } from "#core";
import { findLearner, openExample, recipe, run, type Source, source, startLearning, view } from "../../state";
import { openTarget } from "../../state/targets";
import { EVIDENCE_LESSON, GIBBS_LESSON } from "./bayesianLessons";
import type { Lesson, LessonScene } from "./lesson";
import { HARD_FAMILY_LESSON, HOEFFDING_LESSON, TRAP_LESSON } from "./limitationLessons";
import { ALERGIA_LESSON, DSAI_LESSON, MDI_LESSON, PREFIX_TREE_LESSON } from "./mergingLessons";

export const LESSONS: Lesson[] = [
  PREFIX_TREE_LESSON,
  ALERGIA_LESSON,
  DSAI_LESSON,
  MDI_LESSON,
  TRAP_LESSON,
  HOEFFDING_LESSON,
  HARD_FAMILY_LESSON,
  EVIDENCE_LESSON,
  GIBBS_LESSON,
];

export const currentLesson: ReadonlySignal<Lesson | undefined> = computed((): Lesson | undefined =>
  LESSONS.find(({ id }: Lesson): boolean => id === view.value.lesson),
);

/** The 1-based page number. It is 0 until the first page is opened, because a lesson's URL does not include a page. */
export const pageNumber: ReadonlySignal<number> = computed((): number => {
  const number = Number(view.value.page);
  return currentLesson.value?.pages[number - 1] ? number : 0;
});

/** The sample that the previous page opened. The next page reuses it if it needs the same sample, unedited. */
let lastOpenedSample: { sampleKey: string; source: Source } | undefined;

function buildSceneRecipe({ learner, preset, settings }: LessonScene): Recipe {
  const basePreset = findLearner(learner)?.presets.find(({ name }: Preset): boolean => name === preset);
  return { learner, settings: { ...Object.fromEntries(basePreset?.settings ?? []), ...settings }, seed: 1 };
}

export async function openLessonPage({ id, pages }: Lesson, page: number): Promise<void> {
  const { scene } = pages[page - 1];
  const initialState = {
    recipe: buildSceneRecipe(scene),
    view: { ...scene.view, lesson: id, page: String(page) },
  };
  const sampleKey = JSON.stringify(scene.sample);
  if (lastOpenedSample?.sampleKey === sampleKey && lastOpenedSample.source === source.peek()) {
    const { target } = view.peek();
    const isLearned =
      run.peek()?.status === "finished" &&
      JSON.stringify(recipe.peek()) === JSON.stringify(initialState.recipe);
    view.value = target ? { ...initialState.view, target } : initialState.view;
    if (!isLearned) await startLearning(initialState.recipe);
    return;
  }
  if (typeof scene.sample === "string") await openExample(scene.sample, initialState);
  else
    await openTarget(
      { target: scene.sample.target, seed: scene.sample.seed },
      scene.sample.stringCount,
      initialState,
    );
  lastOpenedSample = { sampleKey, source: source.peek() };
}

export function leaveLesson(): void {
  const { lesson: _lesson, page: _page, ...rest } = view.peek();
  view.value = rest;
}
