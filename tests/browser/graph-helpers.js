// Helpers for inspecting a rendered graph and checking its legibility.

import { expect } from "./fixture.js";

/** Waits until the first graph in `scope` has finished its layout and animation, and returns it. */
export async function waitForGraph(scope) {
  const graph = scope.locator(".graph").first();
  await expect(graph.locator("[data-state]").first()).toBeVisible();
  await expect(graph).toHaveAttribute("aria-busy", "false");
  await expect(graph.locator(".diagram[data-moving]")).toHaveCount(0);
  return graph;
}

/**
 * Returns a graph's legibility problems: a small font, clipped elements, and overlapping labels or states.
 */
export function findLegibilityProblems(graph) {
  return graph.locator(".graph-surface .diagram").evaluate((svg) => {
    const problems = [];
    const bounds = svg.getBoundingClientRect();
    const fontSize =
      Number.parseFloat(getComputedStyle(svg).fontSize) * svg.querySelector(".figure").getScreenCTM().a;
    if (fontSize < 11) problems.push(`font size of ${fontSize.toFixed(1)} pixels`);
    const getBoxes = (selector, inset) =>
      [...svg.querySelectorAll(selector)].map((element) => {
        const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
        const [dx, dy] = [inset.x * width, inset.y * height];
        const owner = element.parentNode;
        return { owner, left: left + dx, right: right - dx, top: top + dy, bottom: bottom - dy };
      });
    const boxes = [
      ...getBoxes(".edge-label text", { x: 0.02, y: 0.2 }),
      ...getBoxes(".state-body", { x: 0.15, y: 0.15 }),
    ];
    boxes.forEach((box, index) => {
      if (
        box.left < bounds.left ||
        box.right > bounds.right ||
        box.top < bounds.top ||
        box.bottom > bounds.bottom
      ) {
        problems.push(`clipped: ${box.owner.textContent}`);
      }
      for (const otherBox of boxes.slice(index + 1).filter(({ owner }) => owner !== box.owner)) {
        if (
          box.left < otherBox.right &&
          otherBox.left < box.right &&
          box.top < otherBox.bottom &&
          otherBox.top < box.bottom
        ) {
          problems.push(`${box.owner.textContent} overlaps ${otherBox.owner.textContent}`);
        }
      }
    });
    return problems;
  });
}

/** Selects `item` from the Save menu in `scope`, and returns the bytes of the downloaded file. */
export async function downloadFromSaveMenu(scope, item) {
  const download = scope.page().waitForEvent("download");
  await scope.getByRole("button", { name: "Save", exact: true }).click();
  await scope.getByRole("button", { name: item }).click();
  return Buffer.concat(await (await (await download).createReadStream()).toArray());
}
