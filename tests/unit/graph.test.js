import { describe, expect, test, vi } from "vitest";
import { getConnectorCurve, routeConnector } from "../../www/components/graph/connector";
import { boxesOverlap, evaluateSpline, splitCurve, splitSpline } from "../../www/components/graph/geometry";
import { LabelFormatter, truncateText } from "../../www/components/graph/labels";
import { getLabelBox, transposeLayout } from "../../www/components/graph/layoutTypes";
import { wrapIntoRows } from "../../www/components/graph/rowWrapping";
import { layOutTwoStates } from "../../www/components/graph/twoStateLayout";

vi.mock("../../www/lib/textMetrics", () => ({
  getFontFamily: () => "monospace",
  measureTextWidth: (text) => 6 * text.length,
}));

const RADIUS = 22;
const createPoint = (x, y) => ({ x, y });
const createState = (id, x = 0, y = 0) => ({ state: { id }, radius: RADIUS, stop: "", x, y });
const createEdge = (source, target) => ({
  key: `${source} ${target}`,
  target,
  edge: { source, target },
  width: 1,
  lines: [{ symbols: "a", number: "1" }],
  labelWidth: 24,
});
const getDistance = (first, second) => Math.hypot(first.x - second.x, first.y - second.y);
const getStateBox = ({ x, y }) => ({ x, y, halfSize: createPoint(RADIUS, RADIUS) });

/** Asserts that each edge joins its states, and that all states and labels are disjoint and inside the layout. */
function expectValidLayout({ states, edges, width, height }) {
  for (const { edge, spline, tip } of edges) {
    expect(getDistance(spline[0], states[edge.source])).toBeCloseTo(RADIUS);
    expect(getDistance(tip, states[edge.target])).toBeCloseTo(RADIUS + 1);
  }
  const boxes = [...states.map(getStateBox), ...edges.map(getLabelBox)];
  for (const [index, box] of boxes.entries()) {
    expect(boxes.slice(index + 1).filter((other) => boxesOverlap(box, other))).toEqual([]);
    expect(Math.min(box.x, width - box.x, box.y, height - box.y)).toBeGreaterThan(0);
  }
}

describe("splines", () => {
  const curve = [createPoint(0, 0), createPoint(0, 8), createPoint(8, 8), createPoint(16, 0)];

  test("evaluateSpline matches the Bernstein form of a cubic curve", () => {
    // At t = 1/4, the weights of the control points are 27/64, 27/64, 9/64 and 1/64.
    expect(evaluateSpline(curve, 0.25)).toEqual(createPoint(88 / 64, 288 / 64));
    expect([evaluateSpline(curve, 0), evaluateSpline(curve, 1)]).toEqual([curve[0], curve[3]]);
  });

  test("splitCurve returns two curves that trace the original", () => {
    const [firstCurve, secondCurve] = splitCurve(curve, 0.5);
    const spline = [...firstCurve, ...secondCurve.slice(1)];
    expect(splitSpline(spline)).toEqual([firstCurve, secondCurve]);
    for (const fraction of [0.125, 0.5, 0.75]) {
      expect(evaluateSpline(spline, fraction)).toEqual(evaluateSpline(curve, fraction));
    }
  });
});

test("boxes that only touch do not overlap", () => {
  const overlapsOrigin = (x, y) => boxesOverlap(getStateBox({ x: 0, y: 0 }), getStateBox({ x, y }));
  expect([overlapsOrigin(43, -43), overlapsOrigin(44, 0), overlapsOrigin(0, -44)]).toEqual([
    true,
    false,
    false,
  ]);
});

test.each([
  ["LR", "y"],
  ["TB", "x"],
])("layOutTwoStates aligns both states in direction %s, without overlaps", (direction, sharedAxis) => {
  const edges = [createEdge(0, 0), createEdge(0, 1), createEdge(1, 0), createEdge(1, 1)];
  const layout = layOutTwoStates({ states: [createState(0), createState(1)], edges, direction });
  expect(layout.states[0][sharedAxis]).toBe(layout.states[1][sharedAxis]);
  expectValidLayout(layout);
});

describe("wrapIntoRows", () => {
  const createChain = (stateCount) => {
    const states = Array.from({ length: stateCount }, (_, id) => createState(id, 30 + 120 * id, 30));
    const edges = states.slice(1).map(({ x }, source) => ({
      ...createEdge(source, source + 1),
      spline: [98, 80, 60, 33].map((offset) => createPoint(x - offset, 30)),
      tip: createPoint(x - RADIUS - 1, 30),
      label: createPoint(x - 60, 18),
    }));
    return { states, edges, direction: "LR", width: 120 * stateCount - 60, height: 60 };
  };

  test("splits a chain into equal rows, and keeps its edges connected", () => {
    const layout = wrapIntoRows(createChain(12), 3);
    const rows = Map.groupBy(layout.states, ({ y }) => y);
    expect([...rows.values()].map((row) => row.length)).toEqual([4, 4, 4]);
    expect(layout.width).toBeLessThan(createChain(12).width / 2);
    expectValidLayout(layout);
  });

  test("splits a vertical chain into columns", () => {
    const layout = wrapIntoRows({ ...transposeLayout(createChain(8)), direction: "TB" }, 2);
    expect(new Set(layout.states.map(({ x }) => x)).size).toBe(2);
  });

  test("returns undefined if too many edges cross every possible break", () => {
    const chain = createChain(6);
    const longEdge = { ...chain.edges[0], tip: chain.edges.at(-1).tip };
    expect(
      wrapIntoRows({ ...chain, edges: [...chain.edges, ...Array(5).fill(longEdge)] }, 2),
    ).toBeUndefined();
  });
});

test("routeConnector is straight unless a state is in the way", () => {
  const [sourceState, obstacle, targetState] = [0, 150, 300].map((x, id) => createState(id, x));
  const visibleBox = { x: 150, y: 0, halfSize: createPoint(400, 400) };
  const getBends = (states) =>
    routeConnector({ states, edges: [] }, sourceState, targetState, visibleBox).bends;
  expect(getBends([sourceState, targetState])).toEqual([0, 0]);
  const curve = getConnectorCurve(sourceState, targetState, getBends([sourceState, obstacle, targetState]));
  for (let step = 0; step <= 20; step++) {
    expect(getDistance(evaluateSpline(curve, step / 20), obstacle)).toBeGreaterThan(RADIUS);
  }
});

describe("labels", () => {
  const formatEdge = (symbols) => {
    const arcs = symbols.map((symbol) => ({ symbol, weight: 10, probability: 0.1 }));
    const edge = { arcs, omitted_arc_count: 0, weight: 10 * arcs.length, probability: 0.1 * arcs.length };
    const lines = new LabelFormatter({ total_state_count: 10 }, "counts").formatEdgeLines(edge);
    return lines.map((line) => `${line.symbols}|${line.number}`);
  };

  test.each([
    [
      ["a", " "],
      ["a|10", "␣|10"],
    ],
    [["7"], ["7:|10"]],
    [[..."abcdef"], ["a,b,c,d +2|", "|60"]],
    [["Release patient home"], ["Release|", "patient home|10"]],
  ])("an edge with the symbols %j has the lines %j", (symbols, expectedLines) => {
    expect(formatEdge(symbols)).toEqual(expectedLines);
  });

  test("truncateText counts code points", () => {
    expect([truncateText("𝒶𝒷𝒸", 3), truncateText("𝒶𝒷𝒸𝒹", 3)]).toEqual(["𝒶𝒷𝒸", "𝒶𝒷…"]);
  });
});
