// Measurements of the rendered figure of a finished automaton, for the tests and the benchmarks.

/** Waits until the Explore tab has drawn the figure for its current settings. */
export async function waitForFigure(page) {
  const figure = page.locator(
    ".explore-layout[aria-busy=false] .graph[aria-busy=false] .graph-surface .diagram:not([data-moving])",
  );
  // A resize or a choice of size starts the next request a few frames after the previous one ends.
  do {
    await figure.waitFor();
    await page.waitForTimeout(200);
  } while (!(await figure.isVisible()));
}

/** Runs in the page, with the figure's SVG element. It uses only what the browser has laid out. */
export function measureFigure(svg) {
  const selectElements = (selector) => [...svg.querySelectorAll(selector)];
  const bounds = svg.getBoundingClientRect();
  const overlaps = [];
  const getBox = (element) => {
    const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
    // A text's box includes its line spacing, and a state's box includes its rounded corners.
    const [dx, dy] = element.matches("text") ? [1, 0.2 * height] : [Math.min(4, 0.15 * width), 0.1 * height];
    return {
      owner: element.parentNode,
      text: element.textContent,
      left: left + dx,
      right: right - dx,
      top: top + dy,
      bottom: bottom - dy,
    };
  };
  const containsBox = (outer, inner) =>
    inner.left >= outer.left &&
    inner.right <= outer.right &&
    inner.top >= outer.top &&
    inner.bottom <= outer.bottom;
  const boxes = selectElements(".edge-label text, .state-body").map(getBox);
  boxes.forEach((box, index) => {
    if (!containsBox(bounds, box)) overlaps.push(`clipped: ${box.owner.textContent}`);
    for (const otherBox of boxes.slice(0, index)) {
      const boxesIntersect =
        box.left < otherBox.right &&
        otherBox.left < box.right &&
        box.top < otherBox.bottom &&
        otherBox.top < box.bottom;
      if (boxesIntersect && box.owner !== otherBox.owner)
        overlaps.push(`${box.owner.textContent} overlaps ${otherBox.owner.textContent}`);
    }
  });
  for (const box of selectElements(".state text").map(getBox)) {
    if (!containsBox(box.owner.querySelector(".state-body").getBoundingClientRect(), box))
      overlaps.push(`outside its state: ${box.text}`);
  }

  const polylines = selectElements(".edge-line").map((path) => {
    const length = path.getTotalLength();
    const segmentCount = Math.ceil(length / 10) || 1;
    return Array.from({ length: segmentCount + 1 }, (_, index) =>
      path.getPointAtLength((length * index) / segmentCount),
    );
  });
  const isLeftOf = (start, end, point) =>
    (end.x - start.x) * (point.y - start.y) > (end.y - start.y) * (point.x - start.x);
  const separatesEndpoints = ([start, end], other) =>
    isLeftOf(start, end, other[0]) !== isLeftOf(start, end, other[1]);
  const segments = polylines.flatMap((points, line) =>
    points.slice(1).map((end, index) => [points[index], end, line]),
  );
  let crossingCount = 0;
  for (const firstSegment of segments) {
    crossingCount += segments.filter(
      (second) =>
        firstSegment[2] < second[2] &&
        separatesEndpoints(firstSegment, second) &&
        separatesEndpoints(second, firstSegment),
    ).length;
  }
  return {
    stateCount: selectElements("[data-state]").length,
    edgeCount: polylines.length,
    fontSize:
      Number.parseFloat(getComputedStyle(svg).fontSize) * svg.querySelector(".figure").getScreenCTM().a,
    overlaps,
    crossingCount,
    endingFraction: selectElements("[data-ending]").reduce(
      (sum, state) => sum + Number(state.dataset.ending),
      0,
    ),
    windowFraction: (bounds.width * bounds.height) / (innerWidth * innerHeight),
  };
}
