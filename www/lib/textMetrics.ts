let canvasContext: CanvasRenderingContext2D | undefined;

/** Returns the width of `text` in pixels. `font` is a value of the CSS `font` property. */
export function measureTextWidth(text: string, font: string): number {
  canvasContext ??= document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  canvasContext.font = font;
  // The page uses tabular figures, in which every digit has the width of a zero.
  return canvasContext.measureText(text.replace(/\d/g, "0")).width;
}

/** Returns the font stack for controls and numbers (`ui`), or for state names and headings (`math`). */
export function getFontFamily(kind: "ui" | "math"): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--font-${kind}`);
}
