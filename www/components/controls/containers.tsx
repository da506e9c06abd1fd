import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Tone } from "../../lib/tone";
import { Button } from "./Button";
import { Icon, type IconName } from "./Icon";

interface CardProps {
  title?: string;
  /** Controls displayed to the right of the title. */
  actions?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

export function Card({ title, actions, class: extraClass = "", children }: CardProps): JSX.Element {
  return (
    <section class={`card ${extraClass}`} aria-label={title}>
      {(title || actions) && (
        <div class="card-header">
          {title && <h2>{title}</h2>}
          {actions && <div class="row">{actions}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

const TONE_ICONS: Record<Tone, IconName> = {
  info: "info",
  success: "check",
  warning: "warning",
  error: "warning",
};

const PHONE_MEDIA_QUERY = "(width < 46rem)";

interface NoticeProps {
  tone?: Tone;
  onDismiss?: () => void;
  children: ComponentChildren;
}

export function Notice({ tone = "info", onDismiss, children }: NoticeProps): JSX.Element {
  const notice = useRef<HTMLDivElement>(null);
  // On a phone the whole page scrolls, so an error may be far from the control that caused it. A user who is typing
  // keeps the field in view.
  useEffect((): void => {
    const isTyping = document.activeElement?.matches("textarea, input:not([type=file])");
    if (tone === "error" && !isTyping && matchMedia(PHONE_MEDIA_QUERY).matches) {
      notice.current?.scrollIntoView({ block: "nearest" });
    }
  }, [tone]);
  return (
    <div ref={notice} class={`notice tone-${tone}`} role={tone === "error" ? "alert" : "status"}>
      <Icon name={TONE_ICONS[tone]} />
      <div class="notice-text">{children}</div>
      {onDismiss && <Button variant="quiet" small icon="close" label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog(props: {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect((): (() => void) => {
    const element = dialog.current;
    element?.showModal();
    // Closing the dialog restores the focus to the element that had it before.
    return (): void => element?.close();
  }, []);
  return (
    <dialog ref={dialog} class="dialog" aria-labelledby={titleId} onCancel={props.onClose}>
      <div class="stack">
        <div class="card-header">
          <h2 id={titleId}>{props.title}</h2>
          <Button variant="quiet" icon="close" label="Close" onClick={props.onClose} />
        </div>
        {props.children}
      </div>
    </dialog>
  );
}
