import { type ImageFormat, saveImage } from "../plot/image";

/**
 * Saves the merge replay's graph in `container`, ignoring its pan and zoom. Returns whether a graph was found.
 */
export function saveGraph(format: ImageFormat, container: ParentNode = document): boolean {
  const figures = [...container.querySelectorAll<SVGGElement>(".diagram:not(.finished) .figure")];
  const figure = figures.find(
    (candidate: SVGGElement): boolean => candidate.getBoundingClientRect().width > 0,
  );
  // The styles are copied synchronously, so the class is never painted.
  figure?.ownerSVGElement?.classList.add("exporting");
  if (figure) void saveImage(figure, "automaton", format, "#ffffff");
  figure?.ownerSVGElement?.classList.remove("exporting");
  return figure !== undefined;
}
