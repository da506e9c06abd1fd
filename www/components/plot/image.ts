// Exports an SVG group of the page as a self-contained SVG or PNG file.

import { downloadFile } from "../../lib/download";

export type ImageFormat = "svg" | "png";

const PADDING = 12;
const PNG_SCALE = 3;
/** Some browsers limit a canvas to this many pixels per side, or to its square in total. */
const MAX_PNG_SIDE = 4096;
const INHERITED_PROPERTIES = [
  ...["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin"],
  ...["font-family", "font-size", "font-style", "font-weight", "text-anchor"],
];

function createSvgElement(name: string, attributes: Record<string, string | number>): SVGElement {
  const svgElement = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) svgElement.setAttribute(key, String(value));
  return svgElement;
}

/** Converts `color(srgb …)` to `rgb()`, because drawing programs do not support the newer notation. */
function convertColourToRgb(value: string): string {
  const channels = value.match(/^color\(srgb ([^)/]+)\)$/)?.[1]?.split(" ");
  return channels
    ? `rgb(${channels.map((channel: string): number => Math.round(Number(channel) * 255))})`
    : value;
}

/** Clones `source` with its computed styles as attributes, and without its class, ARIA and data attributes. */
function cloneWithInlineStyles(source: Element, parentStyle?: CSSStyleDeclaration): Element {
  const [copy, style] = [source.cloneNode() as Element, getComputedStyle(source)];
  for (const { name } of [...copy.attributes]) {
    if (/^(class|style|role|tabindex|aria-.*|data-.*)$/.test(name)) copy.removeAttribute(name);
  }
  for (const name of INHERITED_PROPERTIES) {
    const value = style.getPropertyValue(name);
    if (value !== parentStyle?.getPropertyValue(name)) copy.setAttribute(name, convertColourToRgb(value));
  }
  if (style.opacity !== "1" && !source.matches(".dimmed")) copy.setAttribute("opacity", style.opacity);
  // Text outlines rely on `paint-order`. A program that ignores it would paint the outline over the glyphs.
  if (source.matches("text, tspan")) copy.setAttribute("stroke", "none");
  for (const child of source.childNodes) {
    if (child instanceof Element && getComputedStyle(child).display === "none") continue;
    // XML forbids most control characters, even when they are escaped.
    copy.append(
      child instanceof Element
        ? cloneWithInlineStyles(child, style)
        : (child.textContent ?? "").replace(/[^\P{Cc}\n]/gu, "\ufffd"),
    );
  }
  return copy;
}

export function saveImage(
  content: SVGGElement,
  name: string,
  format: ImageFormat,
  background?: string,
): Promise<void> {
  const box = content.getBBox();
  const [x, y] = [Math.floor(box.x) - PADDING, Math.floor(box.y) - PADDING];
  const [width, height] = [Math.ceil(box.width) + 2 * PADDING, Math.ceil(box.height) + 2 * PADDING];
  const svg = createSvgElement("svg", { width, height, viewBox: `${x} ${y} ${width} ${height}` });
  const fill =
    background ??
    getComputedStyle(content.closest(".card, .explore-layout") ?? document.body).backgroundColor;
  svg.append(createSvgElement("rect", { x, y, width, height, fill }), cloneWithInlineStyles(content));
  return saveSvgText(new XMLSerializer().serializeToString(svg), name, format);
}

/** Saves the SVG document `text`, whose root must have a width and a height. */
export async function saveSvgText(text: string, name: string, format: ImageFormat): Promise<void> {
  if (format === "svg") return downloadFile(`${name}.svg`, text, "image/svg+xml");

  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(text)}`;
  await image.decode();
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(PNG_SCALE, MAX_PNG_SIDE / Math.max(width, height));
  const canvas = new OffscreenCanvas(Math.round(width * scale), Math.round(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  downloadFile(`${name}.png`, await canvas.convertToBlob());
}
