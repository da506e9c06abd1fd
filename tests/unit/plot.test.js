import { describe, expect, test, vi } from "vitest";
import { computePlotGeometry } from "../../www/components/plot/geometry";
import { createScale } from "../../www/components/plot/scale";
import { buildTableRows, getSeriesColour } from "../../www/components/plot/series";

vi.mock("../../www/lib/textMetrics", () => ({
  getFontFamily: () => "monospace",
  measureTextWidth: (text) => 6 * text.length,
}));

describe("createScale", () => {
  const getTickTexts = (axis, values, tickCount) =>
    createScale(axis, values, [0, 100], tickCount).ticks.map(({ text }) => text);

  test("maps linear and logarithmic values to pixels", () => {
    expect([0, 5, 20].map(createScale({ min: 0, max: 20 }, [], [100, 0], 4).getPosition)).toEqual([
      100, 75, 0,
    ]);
    expect(createScale({ log: true, min: 1, max: 1e4 }, [], [0, 100], 4).getPosition(10)).toBeCloseTo(25);
  });

  test("pads the data range by 4%, and ignores values that have no position", () => {
    const { getPosition } = createScale({}, [0, 100, Infinity, Number.NaN], [0, 108], 4);
    expect([0, 100].map(getPosition)).toEqual([expect.closeTo(4), expect.closeTo(104)]);
    expect(getTickTexts({ log: true }, [0, -5, 1, 1000], 3)).toEqual(["1", "10", "100", "1000"]);
  });

  test.each([0, 7, -1e-12])("centres the constant value %d", (value) => {
    expect(createScale({}, [value, value], [0, 100], 4).getPosition(value)).toBeCloseTo(50);
  });

  test("gives integer data integer ticks, unless the axis ends at 1", () => {
    expect(getTickTexts({}, [1, 3], 5)).toEqual(["1", "2", "3"]);
    expect(getTickTexts({ min: 0, max: 1 }, [0, 1], 2)).toEqual(["0.0", "0.5", "1.0"]);
  });

  test("formats negative, large and small ticks", () => {
    expect(getTickTexts({}, [-0.5, 0.5], 2)).toEqual(["−0.5", "0.0", "0.5"]);
    expect(getTickTexts({}, [0, 1e5], 2)).toEqual(["0", "50K", "100K"]);
    expect(getTickTexts({ log: true }, [1e-7, 1e-5], 2)).toEqual(["1e−7", "1e−6", "1e−5"]);
  });
});

describe("computePlotGeometry", () => {
  const layOutSeries = (series, yAxis = {}) =>
    computePlotGeometry(series, { x: { label: "x" }, y: { label: "y", ...yAxis } }, 400, 200);

  test("decimates a long line, but keeps its endpoints and extrema in order", () => {
    const points = Array.from({ length: 50_000 }, (_, index) => [
      index,
      { 777: 9, 31415: -9 }[index] ?? Math.sin(index),
    ]);
    const indices = layOutSeries([{ name: "a", points }]).screenPoints[0].map(({ pointIndex }) => pointIndex);
    expect(indices.length).toBeLessThanOrEqual(4 * 400);
    expect(indices).toEqual(expect.arrayContaining([0, 777, 31_415, 49_999]));
    expect(indices).toEqual(indices.toSorted((first, second) => first - second));
  });

  test("omits points that are infinite, outside the axis, or zero on a log scale", () => {
    const points = [1, Infinity, 0, 1000, 10].map((y, x) => [x, y]);
    const { screenPoints } = layOutSeries([{ name: "a", points }], { log: true, max: 100 });
    expect(screenPoints[0].map(({ pointIndex }) => pointIndex)).toEqual([0, 4]);
  });

  test("starts the axis of a bar plot at zero", () => {
    const { y, bottom } = layOutSeries([
      {
        name: "a",
        style: "bars",
        points: [
          [0, 50],
          [1, 60],
        ],
      },
    ]);
    expect(y.getPosition(0)).toBe(bottom);
  });

  test("omits the legend of a single series, and wraps a long legend above the plot area", () => {
    const series = ["a", "b", "c"].map((letter) => ({ name: letter.repeat(25), points: [] }));
    expect(layOutSeries(series.slice(0, 1)).legend).toEqual([]);
    const { legend, top } = layOutSeries(series);
    expect(legend.map(({ x, y }) => [x, y])).toEqual([
      [18, 10],
      [197, 10],
      [0, 26],
    ]);
    expect(top).toBeGreaterThan(26);
  });

  test("places a label on the left of a point at the right edge", () => {
    const series = {
      name: "a",
      style: "points",
      points: [
        [0, 0],
        [1, 1],
      ],
      labels: ["first", "second"],
    };
    const { labels, screenPoints } = layOutSeries([series]);
    expect(labels.map(({ x }, index) => Math.sign(x - screenPoints[0][index].x))).toEqual([1, -1]);
  });
});

test("buildTableRows appends a point's label to the series name", () => {
  const rows = buildTableRows([
    {
      name: "a",
      points: [
        [1, 2],
        [3, 4],
      ],
      labels: ["first", ""],
    },
  ]);
  expect(rows).toEqual([
    ["a: first", 1, 2],
    ["a", 3, 4],
  ]);
});

test("getSeriesColour cycles through the palette, and prefers an explicit index", () => {
  expect(getSeriesColour({}, 8)).toBe("var(--series-1)");
  expect(getSeriesColour({ bold: true }, 8)).toBe("var(--foreground)");
  expect(getSeriesColour({ bold: true, paletteIndex: 2 }, 8)).toBe("var(--series-3)");
});
