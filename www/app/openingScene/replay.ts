// Repeats the input that the static opening scene recorded in the corresponding elements of the app.

import {
  type FieldEdit,
  type FormField,
  getSelectionRange,
  type InputRecording,
  type RecordedEvent,
} from "./recording";

const CONTROL_SELECTOR = "a, button, input, label, select, summary, textarea, [tabindex]";
const EVENT_OPTIONS = { bubbles: true, cancelable: true };

function describeElement(element: Element): string {
  const text = element.matches("a, button, label, summary") ? element.textContent : "";
  return [element.getAttribute("class"), element.getAttribute("aria-label"), text].join("\n");
}

/** Finds the element in `app` that corresponds to `element` in `scene`. Positions differ if the app has more content. */
function findCounterpart(element: Element | null, scene: Element, app: Element): HTMLElement | undefined {
  if (!element) return undefined;
  const description = describeElement(element);
  const listMatches = (root: Element): Element[] =>
    [...root.getElementsByTagName(element.localName)].filter(
      (candidate: Element): boolean => describeElement(candidate) === description,
    );
  return listMatches(app)[listMatches(scene).indexOf(element)] as HTMLElement | undefined;
}

function setSelectionRange(element: Element, [start, end]: FieldEdit["selection"]): void {
  if (start !== null) (element as HTMLInputElement).setSelectionRange(start, end);
}

/** Returns false if a listener called `preventDefault`. Firefox ignores the data that the constructors receive. */
function dispatchTransfer(target: Element, type: string, data: DataTransfer): boolean {
  const event = Object.assign(new Event(type, EVENT_OPTIONS), { clipboardData: data, dataTransfer: data });
  return target.dispatchEvent(event);
}

function replayEdit(original: FormField, field: FormField, { selection, paste }: FieldEdit): void {
  setSelectionRange(field, selection);
  if (paste && !dispatchTransfer(field, "paste", paste)) return;
  field.dispatchEvent(new InputEvent("beforeinput", EVENT_OPTIONS));
  if (original.type === "file") Object.assign(field, { files: (original as HTMLInputElement).files });
  else field.value = original.value;
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, EVENT_OPTIONS));
}

function replayEvent({ event, data }: RecordedEvent, target: Element): void {
  if (data) dispatchTransfer(target, event.type, data);
  else if (event instanceof KeyboardEvent) target.dispatchEvent(new KeyboardEvent(event.type, event));
  else target.dispatchEvent(new MouseEvent(event.type, event));
}

/** Replaces `scene` by `app`, and transfers the scroll positions, the focus and the recorded input. */
export function replaceScene(scene: HTMLElement, app: HTMLElement, recording: InputRecording): void {
  recording.stop();
  const findInApp = (element: Element | null): HTMLElement | undefined =>
    findCounterpart(element, scene, app);
  // Everything is looked up first, because the replacement resets the scene, and the replay changes the app.
  const scrollPositions = [...scene.querySelectorAll("*")]
    .filter((element: Element): boolean => element.scrollTop > 0 || element.scrollLeft > 0)
    .map((element: Element) => [findInApp(element), element.scrollLeft, element.scrollTop] as const);
  const edits = [...recording.edits].map(([field, edit]) => [field, findInApp(field), edit] as const);
  const events = recording.events.map(
    (recorded: RecordedEvent) => [recorded, findInApp(recorded.target.closest(CONTROL_SELECTOR))] as const,
  );
  const focusedElement = findInApp(document.activeElement);
  const selection = getSelectionRange(document.activeElement ?? scene);

  app.id = scene.id;
  scene.replaceWith(app);
  focusedElement?.focus({ preventScroll: true });
  for (const [originalField, field, edit] of edits)
    if (field) replayEdit(originalField, field as FormField, edit);
  if (focusedElement) setSelectionRange(focusedElement, selection);
  for (const [element, left, top] of scrollPositions) element?.scrollTo(left, top);
  for (const [recordedEvent, target] of events)
    replayEvent(recordedEvent, target?.isConnected ? target : app);
}
