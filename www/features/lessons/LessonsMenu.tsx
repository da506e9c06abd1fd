import type { JSX } from "preact";
import { Menu, MenuItem } from "../../components/controls";
import { showError } from "../../state";
import { LESSONS, openLessonPage } from "./course";
import type { Lesson } from "./lesson";

export function LessonsMenu(): JSX.Element {
  return (
    <Menu label="Lessons">
      <p class="hint lesson-sources">
        The book is de la Higuera's <cite>Grammatical Inference</cite>. The paper is Shibata and Yoshinaka's
        description of their winning entry in the PAutomaC competition.
      </p>
      {LESSONS.map(
        (lesson: Lesson, index: number): JSX.Element => (
          <MenuItem
            key={lesson.id}
            hint={lesson.reference}
            onSelect={(): void => void openLessonPage(lesson, 1).catch(showError)}
          >
            {index + 1}. {lesson.title}
          </MenuItem>
        ),
      )}
    </Menu>
  );
}
