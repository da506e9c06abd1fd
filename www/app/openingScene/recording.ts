// Records what the user does in the static opening scene, so that the app can repeat it when it takes over.

export type FormField = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** The elements that keep their native behaviour in the scene. Their final values are copied to the app. */
const FIELD_SELECTOR = "textarea, select, input:not([type=checkbox], [type=radio])";

export interface FieldEdit {
  /** The selection before the first edit, which tells the app whether that edit replaced all of the text. */
  selection: [number | null, number | null];
  /** The content of the first edit, if that was a paste. The app may open it as a link instead. */
  paste?: DataTransfer;
}

export interface RecordedEvent {
  target: Element;
  event: Event;
  /** A copy of the data of a paste or a drop, because the original is readable only during its event. */
  data?: DataTransfer;
}

export interface InputRecording {
  edits: Map<FormField, FieldEdit>;
  events: RecordedEvent[];
  /** Whether a press or an IME composition is in progress. Replacing the scene would interrupt it. */
  isGestureActive: boolean;
  stop(): void;
}

declare global {
  interface Window {
    /** Set by the inline script if it displays the opening scene. */
    openingSceneInput?: InputRecording;
  }
}

export function getSelectionRange(element: Element): FieldEdit["selection"] {
  const { selectionStart = null, selectionEnd = null } = element as HTMLInputElement;
  return [selectionStart, selectionEnd];
}

function copyData(original: DataTransfer | null): DataTransfer {
  const copy = new DataTransfer();
  copy.setData("text/plain", original?.getData("text/plain") ?? "");
  for (const file of original?.files ?? []) copy.items.add(file);
  return copy;
}

function recordEvent(recording: InputRecording, event: Event, target: Element): void {
  const field = target.closest<FormField>(FIELD_SELECTOR);
  const { type } = event;
  if (event instanceof DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") recording.events.push({ target, event, data: copyData(event.dataTransfer) });
  } else if (type === "submit") {
    event.preventDefault();
  } else if (field) {
    if (type === "click" || type === "keydown" || recording.edits.has(field)) return;
    const clipboardCopy = event instanceof ClipboardEvent ? copyData(event.clipboardData) : undefined;
    recording.edits.set(field, { selection: getSelectionRange(field), paste: clipboardCopy });
  } else if (event instanceof ClipboardEvent) {
    recording.events.push({ target, event, data: copyData(event.clipboardData) });
  } else if (type === "keydown") {
    recording.events.push({ target, event });
  } else if (type === "click" && !target.closest("label")?.control?.matches(FIELD_SELECTOR)) {
    event.preventDefault();
    // A user repeats a click that has no visible effect, so only the last one counts.
    recording.events = recording.events.filter((other: RecordedEvent): boolean => other.event.type !== type);
    recording.events.push({ target, event });
  }
}

/** Starts recording. Until `stop` is called, the app's own listeners do not receive the recorded events. */
export function recordInput(scene: HTMLElement): InputRecording {
  const controller = new AbortController();
  const recording: InputRecording = {
    edits: new Map(),
    events: [],
    isGestureActive: false,
    stop: (): void => controller.abort(),
  };
  const addListeners = (types: string, listener: (event: Event) => void): void => {
    for (const type of types.split(" ")) {
      addEventListener(type, listener, { capture: true, signal: controller.signal });
    }
  };
  addListeners("click keydown beforeinput input paste dragover drop submit", (event: Event): void => {
    const target = event.target as Element;
    if (!scene.contains(target) && !target.contains(scene)) return;
    event.stopImmediatePropagation();
    recordEvent(recording, event, target);
  });
  addListeners("pointerdown compositionstart", (): void => {
    recording.isGestureActive = true;
  });
  // A native menu, such as that of a <select>, can consume `pointerup`.
  addListeners("pointerup pointercancel contextmenu change compositionend", (): void => {
    recording.isGestureActive = false;
  });
  return recording;
}
