import type { JSX } from "preact";

const ICON_PATHS = {
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  stop: "M4 4h8v8H4z",
  first: "M4 3.5v9M12 3.5L7 8l5 4.5",
  last: "M12 3.5v9M4 3.5L9 8l-5 4.5",
  previous: "M10.5 3.5L5.5 8l5 4.5",
  next: "M5.5 3.5l5 4.5-5 4.5",
  down: "M4.5 6.5L8 10l3.5-3.5",
  close: "M4 4l8 8M12 4l-8 8",
  check: "M3 8.5l3.5 3.5L13 4.5",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5l3 3",
  table: "M2.5 3h11v10h-11zM2.5 6.5h11M6.5 3v10",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  file: "M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5",
  link: "M6.5 9.5l3-3M7.5 4.5l1-1a2.8 2.8 0 014 4l-1 1M8.5 11.5l-1 1a2.8 2.8 0 01-4-4l1-1",
  present: "M2 3h12v8H2zM8 11v2.5M5.5 13.5h5",
  shuffle: "M3 3h10v10H3zM5.8 5.8h.01M8 8h.01M10.2 10.2h.01",
  sliders: "M2.5 5h11M2.5 11h11M6 3v4M10 9v4",
  undo: "M5.5 3L2.5 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7",
  theme: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 2v12M8 5h5M8 8h6M8 11h5",
  info: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 7.5V11M8 5h.01",
  warning: "M8 2.5l6 11H2zM8 6.5V9.5M8 11.5h.01",
} as const;

export type IconName = keyof typeof ICON_PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  const isFilled = name === "play" || name === "stop";
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICON_PATHS[name]} fill={isFilled ? "currentColor" : undefined} />
    </svg>
  );
}
