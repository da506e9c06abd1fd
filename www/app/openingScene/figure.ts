// The main figure of the opening scene. Its layout depends on the available size, so the build renders several.

/** The element whose size determines the layout of the main figure. */
export const SURFACE_SELECTOR = ".graph-surface";

export interface FigureVariant {
  /** The surface sizes, as width and height in pixels, for which the app chose this layout. */
  sizes: [number, number][];
  html: string;
}

/** Whether the main figure in `root` has been drawn, the run has ended, and no view is waiting for data. */
export function isSceneComplete(root: ParentNode): boolean {
  return (
    root.querySelector(`${SURFACE_SELECTOR} svg`) !== null &&
    !root.querySelector("[aria-busy=true], [data-status=running]")
  );
}

/** Returns the variant that was rendered for the size that is closest to `width` × `height`. */
export function selectVariant(variants: FigureVariant[], width: number, height: number): FigureVariant {
  const getDistance = ({ sizes }: FigureVariant): number =>
    Math.min(
      ...sizes.map((size: [number, number]): number =>
        Math.hypot(Math.log(size[0] / width), Math.log(size[1] / height)),
      ),
    );
  return variants.toSorted(
    (left: FigureVariant, right: FigureVariant): number => getDistance(left) - getDistance(right),
  )[0];
}

/**
 * Centres and scales the figure in `surface`, as the app will. The attribute `data-fit` of its `<svg>` lists the
 * layout's width, height, margin and maximum scale, and its first `<g>` has the camera's transform.
 */
export function fitFigure(surface: Element, width: number, height: number): void {
  const svg = surface.querySelector("svg[data-fit]");
  if (!svg) return;
  const [layoutWidth, layoutHeight, margin, maxScale] = `${svg.getAttribute("data-fit")}`
    .split(" ")
    .map(Number);
  const scale = Math.min(width / (layoutWidth + 2 * margin), height / (layoutHeight + 2 * margin), maxScale);
  const [x, y] = [(width - layoutWidth * scale) / 2, (height - layoutHeight * scale) / 2];
  svg.setAttribute("width", String(width));
  svg.setAttribute("height", String(height));
  svg.querySelector(":scope > g")?.setAttribute("transform", `translate(${x},${y}) scale(${scale})`);
}
