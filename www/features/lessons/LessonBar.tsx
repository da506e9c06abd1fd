// Shows the current page of a lesson above the workspace.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button } from "../../components/controls";
import { useStepKeys } from "../../lib/keyboardNavigation";
import { isEmbedded, setView, showError } from "../../state";
import { scrollToTarget } from "../../state/targets";
import { currentLesson, LESSONS, leaveLesson, openLessonPage, pageNumber } from "./course";
import type { Lesson } from "./lesson";
import "./lessons.css";

function renderMarkup(text: string): (string | JSX.Element)[] {
  return text.split(/(\*.+?\*|_.+?_)/).map((part: string, index: number): string | JSX.Element => {
    if (index % 2 === 0) return part;
    const Tag = part.startsWith("*") ? "b" : "i";
    return <Tag key={index}>{part.slice(1, -1)}</Tag>;
  });
}

export function LessonBar(): JSX.Element | null {
  const [lesson, currentPage] = [currentLesson.value, pageNumber.value];
  const [isLoading, setLoading] = useState(false);
  const goToPage = (nextLesson: Lesson, page: number): void => {
    if (isLoading) return;
    setLoading(true);
    openLessonPage(nextLesson, page)
      .catch(showError)
      .finally((): void => setLoading(false));
  };
  useEffect((): void => {
    if (lesson && currentPage === 0) goToPage(lesson, 1);
  }, [lesson, currentPage]);
  useStepKeys((direction: number, hasShift: boolean): boolean => {
    if (!lesson || hasShift) return false;
    if (lesson.pages[currentPage - 1 + direction]) goToPage(lesson, currentPage + direction);
    return true;
  });
  if (!lesson || currentPage === 0) return null;

  const { scene, text, exercise, Widget } = lesson.pages[currentPage - 1];
  const isLastPage = currentPage === lesson.pages.length;
  const followingLesson = LESSONS[LESSONS.indexOf(lesson) + 1];
  const goForward = (): void =>
    !isLastPage
      ? goToPage(lesson, currentPage + 1)
      : followingLesson
        ? goToPage(followingLesson, 1)
        : leaveLesson();
  const showTarget = (): void => {
    setView("tab", "watch");
    scrollToTarget();
  };
  return (
    <section class="lesson" aria-label="Lesson" aria-busy={isLoading}>
      <h2>
        {isEmbedded ? (
          lesson.title
        ) : (
          <a href={`?lesson=${lesson.id}`} title="Link to this lesson">
            {lesson.title}
          </a>
        )}{" "}
        <span class="hint">
          {currentPage} of {lesson.pages.length}
        </span>
      </h2>
      <div class="lesson-text" aria-live="polite">
        <p>{renderMarkup(text)}</p>
        {exercise && <p class="lesson-exercise">{renderMarkup(exercise)}</p>}
        {Widget && <Widget />}
      </div>
      <div class="row lesson-buttons">
        {typeof scene.sample !== "string" && (
          <Button small variant="quiet" onClick={showTarget}>
            See the target
          </Button>
        )}
        <Button
          small
          variant="quiet"
          icon="undo"
          label="Reset this page"
          onClick={(): void => goToPage(lesson, currentPage)}
        />
        <Button small disabled={currentPage === 1} onClick={(): void => goToPage(lesson, currentPage - 1)}>
          Back
        </Button>
        <Button small variant="primary" onClick={goForward}>
          {!isLastPage ? "Next" : followingLesson ? "Next lesson" : "Finish"}
        </Button>
        <Button small variant="quiet" icon="close" label="Leave the lesson" onClick={leaveLesson} />
      </div>
    </section>
  );
}
