import { expect, test } from "vitest";
import { buildWeightSeries } from "../../www/features/auto/mixtureSeries";

const KINDS = [
  { kind: "ngram", title: "n-gram" },
  { kind: "sparse-pfa", title: "Sparse PFA" },
];

test("weights are summed by kind, regardless of the labels", () => {
  const members = [
    { label: "a 1", kind: "sparse-pfa", weight: 0.25 },
    { label: "b", kind: "sparse-pfa", weight: 0.75 },
    { label: "a 2", kind: "ngram", weight: 0 },
  ];
  expect(buildWeightSeries([{ work: 0.5, members }], KINDS)).toEqual([
    { name: "Sparse PFA", points: [[50, 1]] },
  ]);
});

test("stored events without a kind give one series per candidate", () => {
  const members = [
    { label: "Sparse PFA 1", weight: 0.25 },
    { label: "Sparse PFA 2", weight: 0.75 },
  ];
  expect(buildWeightSeries([{ work: 1, members }], KINDS)).toEqual([
    { name: "Sparse PFA 1", points: [[100, 0.25]] },
    { name: "Sparse PFA 2", points: [[100, 0.75]] },
  ]);
});
