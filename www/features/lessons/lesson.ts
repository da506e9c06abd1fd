// A lesson is a list of pages. Each page has a text and a scene: the sample, learner and view that the app shows.

import type { ComponentType } from "preact";
import type { View } from "../../state";
import type { TargetOrigin } from "../../state/targets";

export interface LessonScene {
  /** The id of an example, or a target with the number of strings to generate from it. */
  sample: string | (TargetOrigin & { stringCount: number });
  learner: string;
  preset?: string;
  /** These override the preset's settings. */
  settings?: Record<string, string>;
  view?: View;
}

export interface LessonPage {
  scene: LessonScene;
  /**
   * Numbers between asterisks are rendered in bold, and a test checks that the app displays each of them.
   * States and strings between underscores are rendered in italics, as in the graph.
   */
  text: string;
  /** A task or question for the student. */
  exercise?: string;
  Widget?: ComponentType;
}

export interface Lesson {
  /** Appears in URLs as `?lesson=id`, so it must never change. */
  id: string;
  title: string;
  /** The sections of the book or the paper that the lesson covers. */
  reference: string;
  pages: LessonPage[];
}

/** Runs `learner` with its textbook preset on the textbook's sample. If `step` is omitted, the scene shows the result. */
export function createTextbookScene(
  learner: string,
  settings: Record<string, string> = {},
  step?: number,
): LessonScene {
  const view: View = step === undefined ? {} : { step: String(step) };
  return { sample: "textbook", learner, preset: "textbook", settings, view };
}
