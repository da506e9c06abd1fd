import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";
import { Button, type ButtonProps } from "./Button";
import { Icon } from "./Icon";

const MARGIN_PIXELS = 8;

interface MenuProps extends Pick<ButtonProps, "icon" | "small" | "disabled" | "class"> {
  label: string;
  /** Called when the menu is toggled, to refresh its items. */
  onOpen?: () => Promise<void>;
  children: ComponentChildren;
}

/** A button that opens a list of `MenuItem`s. The Popover API handles dismissal and restores the focus. */
export function Menu({ label, onOpen, children, ...buttonProps }: MenuProps): JSX.Element {
  const id = useId();
  const menuRef = useRef<HTMLDivElement>(null);

  // Safari on iOS 17.5 does not dismiss a popover on a tap outside it.
  useEffect((): (() => void) => {
    const closeIfOutside = ({ target }: PointerEvent): void => {
      const menu = menuRef.current;
      if (!menu?.matches(":popover-open") || !(target instanceof Node)) return;
      if (!menu.contains(target) && !menu.previousElementSibling?.contains(target)) menu.hidePopover();
    };
    document.addEventListener("pointerdown", closeIfOutside, true);
    return (): void => document.removeEventListener("pointerdown", closeIfOutside, true);
  }, []);

  const toggleMenu = (event: MouseEvent): void => {
    const menu = menuRef.current;
    event.preventDefault();
    if (!menu) return;
    menu.togglePopover();
    void onOpen?.();
    const anchor = (event.currentTarget as HTMLElement).getBoundingClientRect();
    const spaceBelow = innerHeight - anchor.bottom - 2 * MARGIN_PIXELS;
    const spaceAbove = anchor.top - 2 * MARGIN_PIXELS;
    const opensDownward = spaceBelow >= Math.min(menu.scrollHeight, spaceAbove);
    menu.style.maxHeight = `${opensDownward ? spaceBelow : spaceAbove}px`;
    menu.style.top = `${opensDownward ? anchor.bottom + MARGIN_PIXELS / 2 : anchor.top - MARGIN_PIXELS / 2 - menu.offsetHeight}px`;
    menu.style.left = `${Math.max(MARGIN_PIXELS, Math.min(anchor.left, innerWidth - menu.offsetWidth - MARGIN_PIXELS))}px`;
    menu.querySelector<HTMLElement>(".menu-item:not(:disabled)")?.focus();
  };

  const moveFocus = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const items = [...(menuRef.current?.querySelectorAll<HTMLElement>(".menu-item:not(:disabled)") ?? [])];
    items.at((items.indexOf(document.activeElement as HTMLElement) + step) % items.length)?.focus();
  };

  return (
    <>
      <Button variant="quiet" {...buttonProps} popovertarget={id} onClick={toggleMenu}>
        {label}
        <Icon name="down" />
      </Button>
      {/* biome-ignore lint/a11y/useSemanticElements: a <fieldset> is for form fields, not for a list of buttons */}
      <div
        ref={menuRef}
        id={id}
        popover="auto"
        class="menu"
        role="group"
        aria-label={label}
        onKeyDown={moveFocus}
      >
        {children}
      </div>
    </>
  );
}

interface MenuItemProps {
  /** Secondary text, shown below the label. */
  hint?: string;
  disabled?: boolean;
  onSelect: () => void;
  children: ComponentChildren;
}

export function MenuItem({ hint, disabled, onSelect, children }: MenuItemProps): JSX.Element {
  const handleClick = (event: MouseEvent): void => {
    (event.currentTarget as HTMLElement).closest<HTMLElement>("[popover]")?.hidePopover();
    onSelect();
  };
  return (
    <button type="button" class="menu-item" disabled={disabled} onClick={handleClick}>
      <span>{children}</span>
      {hint && <span class="hint">{hint}</span>}
    </button>
  );
}

export function MenuHeading({ children }: { children: ComponentChildren }): JSX.Element {
  return <p class="menu-heading">{children}</p>;
}
