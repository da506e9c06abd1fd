// The time to read a million rows in each common form, optionally beside another executable.

import { resolve } from "node:path";
import { startTable, timeCommand, writeTemporaryFile } from "./tools.js";

const ROW_COUNT = 1_000_000;
const REPEAT_COUNT = 5;
const ACTIVITIES = ["register", "check ticket", "decide", "pay", "reject", "notify", "close"];

/** A fixed pseudo-random integer below `bound` for each `index`. */
const hashIndex = (index, bound) => (Math.imul(index + 1, 2654435761) >>> 8) % bound;

function formatRows(formatRow) {
  return Array.from({ length: ROW_COUNT }, (_, row) => `${formatRow(row)}\n`).join("");
}

function createString(row, names, separator) {
  const getName = (_, position) => names[hashIndex(16 * row + position, names.length)];
  return Array.from({ length: 2 + hashIndex(row, 12) }, getName).join(separator);
}

function createEvent(row) {
  const time = new Date(1.7e12 + row * 20_000).toISOString();
  return { id: Math.floor(row / 10), activity: ACTIVITIES[hashIndex(row, 7)], time };
}

function formatEvents(header, formatEvent) {
  return `${header}\n${formatRows((row) => formatEvent(createEvent(row)))}`;
}

function formatXesEvent(row) {
  const { id, activity, time } = createEvent(row);
  const event = `<event><string key="concept:name" value="${activity}"/><date key="time:timestamp" value="${time}"/><string key="product" value="p${id % 9}"/></event>`;
  const start = row % 10 === 0 ? `<trace><string key="concept:name" value="${id}"/>` : "";
  return `${start}${event}${row % 10 === 9 ? "</trace>" : ""}`;
}

export const SAMPLE_FORMS = {
  Characters: () => formatRows((row) => createString(row, "abcd", "")),
  Tokens: () => formatRows((row) => createString(row, ["5", "9", "11", "22"], " ")),
  "Tokens between commas": () => formatRows((row) => createString(row, ["open", "read", "close"], ",")),
  "Sequence table": () =>
    `id,sequence,label\n${formatRows((row) => `${row},${createString(row, "abcd", " ")},${row % 2}`)}`,
  "Event log, ISO times": () =>
    formatEvents("case,activity,time", ({ id, activity, time }) => `${id},${activity},${time}`),
  "Event log, local times": () =>
    formatEvents(
      "case;activity;time",
      ({ id, activity, time }) =>
        `${id};${activity};${time.slice(8, 10)}/${time.slice(5, 7)}/${time.slice(0, 4)} ${time.slice(11, 19)}`,
    ),
  "Event log, quoted, with attributes": () =>
    formatEvents(
      '"case","activity","time","age","ward","resource"',
      ({ id, activity, time }) =>
        `"${id}","${activity}","${time}",${id % 80},"w${id % 7}","r${time.slice(17, 19)}"`,
    ),
  XES: () => `<log version="1">\n${formatRows(formatXesEvent)}</log>`,
};

export async function benchmarkReading({ native, baseline }) {
  const programs = [native.executablePath, ...(baseline ? [resolve(baseline)] : [])];
  const printRow = startTable(
    `Seconds to read a million rows, the best of ${REPEAT_COUNT} runs`,
    "Form",
    ...["This version", "Baseline"].slice(0, programs.length),
  );
  for (const [name, createText] of Object.entries(SAMPLE_FORMS)) {
    const path = writeTemporaryFile("sample", createText());
    const minSeconds = programs.map(() => Number.POSITIVE_INFINITY);
    for (let repeat = 0; repeat < REPEAT_COUNT; repeat++) {
      for (const [index, program] of programs.entries()) {
        minSeconds[index] = Math.min(minSeconds[index], (await timeCommand(program, "info", path)).seconds);
      }
    }
    printRow(name, ...minSeconds);
  }
}
