// Times each answer through the npm API, on the given samples and on a synthetic log of 100,000 cases.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { parseRecipe, startTable } from "./tools.js";

const SYNTHETIC_CASE_COUNT = 100_000;
const REPEAT_COUNT = 3;

/** Returns a table of cases with 16 activities and an age. Most of its sequences are distinct. */
function generateLog() {
  let state = 1;
  const drawRandomNumber = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const rows = Array.from({ length: SYNTHETIC_CASE_COUNT }, (_, index) => {
    const [age, activities] = [20 + Math.floor(70 * drawRandomNumber()), []];
    for (let activity = 0; activity < 16;) {
      activities.push(`a${activity}`);
      const step = [-2, 0, 1, 1, 1, 2, 2, 3][Math.floor(8 * drawRandomNumber())];
      activity = Math.max(0, activity + (age >= 75 && activity === 5 && drawRandomNumber() < 0.2 ? 0 : step));
    }
    return `c${index},${activities.join(" ")},${age}\n`;
  });
  return Buffer.from(`id,sequence,Age\n${rows.join("")}`);
}

/** Returns the smallest wall-clock time and the smallest CPU time of `action`, in milliseconds. */
function measureAction(action) {
  const measurements = Array.from({ length: REPEAT_COUNT }, () => {
    const [startTime, startUsage] = [performance.now(), process.threadCpuUsage()];
    action();
    const { user, system } = process.threadCpuUsage(startUsage);
    return [performance.now() - startTime, (user + system) / 1000];
  });
  return [0, 1].map((index) => Math.min(...measurements.map((measurement) => measurement[index])));
}

export async function benchmarkAnswers({ samples, learners, by = "Age>=75" }) {
  const { learn } = await import("../lib/index.js");
  const files = samples?.split(",").map((path) => [basename(path), readFileSync(path)]) ?? [];
  const printRow = startTable(
    "Answers, each including the parsing of its sample",
    "Sample",
    "Answer",
    "ms",
    "CPU ms",
    "Note",
  );
  for (const [name, sample] of [...files, ["100,000 cases", generateLog()]]) {
    const model = await learn(sample, parseRecipe(learners ?? "auto"));
    const [route] = model.findings(sample).routes;
    const state = route.states[Math.floor(route.states.length / 2)];
    const describeAccuracy = ({ estimate }) =>
      estimate ? `standard error ${estimate.standard_error.toFixed(4)}` : "exact";
    const answers = {
      findings: () => `${model.findings(sample).strings} strings`,
      "cases through a state": () => `${model.cases(sample, { state, limit: 100 }).strings} strings`,
      "outcomes from a state": () => describeAccuracy(model.outcomes("", { state })),
      "outcomes of the full model": () => describeAccuracy(model.outcomes(route.symbols[0])),
      intervals: () => `${model.arcs(sample).arcs.length} arcs`,
      groups: () => `${model.groups(sample, { by }).tests} edges tested`,
      checks: () => `${model.check(sample).tables.length} tables`,
      "batch, top 3": () => `${model.predictBatch(sample, { top: 3 }).length} rows`,
    };
    for (const [answerName, getNote] of Object.entries(answers)) {
      let note;
      try {
        const times = measureAction(() => {
          note = getNote();
        });
        printRow(name, answerName, ...times, note);
      } catch (error) {
        if (error.code !== "condition-column-not-found") throw error;
        printRow(name, answerName, "", "", "the sample lacks the column of --by");
      }
    }
    model.free();
  }
}
