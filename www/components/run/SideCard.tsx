import type { ComponentChildren, JSX } from "preact";
import "./run.css";

/** The scrollable card beside the graph. It shows the run's notices, so the notice bar is hidden while it exists. */
export function SideCard({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the card must be focusable to scroll by keyboard
    <section class="card side-card" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
