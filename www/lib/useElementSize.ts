import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

export interface ElementSize {
  width: number;
  height: number;
  /** The root font size divided by `DEFAULT_FONT_SIZE`. Present mode increases it. */
  fontScale: number;
}

const DEFAULT_FONT_SIZE = 16;

/** Tracks the size of an element. Returns undefined until the element has a non-zero size. */
export function useElementSize(element: RefObject<HTMLElement | null>): ElementSize | undefined {
  const [size, setSize] = useState<ElementSize>();
  useLayoutEffect((): (() => void) => {
    const observer = new ResizeObserver(([entry]: ResizeObserverEntry[]): void => {
      const { width = 0, height = 0 } = entry?.contentRect ?? {};
      const fontScale =
        Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / DEFAULT_FONT_SIZE;
      if (width > 0 && height > 0) setSize({ width, height, fontScale });
    });
    observer.observe(element.current as HTMLElement);
    return (): void => observer.disconnect();
  }, []);
  return size;
}
