// Tests the built npm package in Node and in a browser, and compares its results with the command line.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import sirv from "sirv";
import { projectRoot, runCommand } from "../../scripts/shell.js";
import { formatFlags, generateStrings, runPfalab } from "./native.js";

const sample = generateStrings(300);
const options = { learner: "gibbs", settings: { states: 4, sweeps: 20, "burn-in": 10, chains: 3 }, seed: 5 };
let api;
let expected;

test.beforeAll(async () => {
  runCommand("npx", "tsc", "-p", "api");
  api = await import("pfalab");
  expected = runPfalab(
    ["learn", "-", "--learner", "gibbs", "--seed", "5", ...formatFlags(options.settings)],
    sample,
  );
});

test("Node produces the same model bytes as the command line, with any number of workers", async () => {
  for (const workers of [0, 2]) {
    let progress = 0;
    const model = await api.learn(sample, {
      ...options,
      workers,
      onProgress: (fraction) => (progress = fraction),
    });
    expect([model.export().text.trim(), progress]).toEqual([expected, 1]);
  }
});

test("a browser produces the same model bytes without a bundler", async ({ page }) => {
  const server = createServer(sirv(projectRoot, { dev: true })).listen(0, "localhost");
  await once(server, "listening");
  try {
    await page.goto(`http://localhost:${server.address().port}/lib/index.js`);
    const learnInBrowser = async ([sample, options]) =>
      (await (await import("/lib/index.js")).learn(sample, options)).export().text;
    expect((await page.evaluate(learnInBrowser, [sample, { ...options, workers: 2 }])).trim()).toBe(expected);
  } finally {
    server.close();
    server.closeAllConnections();
  }
});

test("a model scores, predicts, generates and exports", async () => {
  // A unigram of these strings: open 2/6, read 1/6, stop 3/6.
  const symbolLists = [["open", "read"], ["open"], []];
  const learnedModel = await api.learn(symbolLists, {
    learner: "ngram",
    settings: { order: 1, smoothing: "none" },
  });
  const model = await api.loadModel(learnedModel.export("json").text);
  const { rows } = model.score("id,sequence\nx,open\ny,open quit");
  expect(rows[0]).toMatchObject({
    string: "open",
    columns: { id: "x" },
    log2_probability: expect.closeTo(-Math.log2(6), 9),
  });
  expect(rows[1]).toMatchObject({ unknown: ["quit"], log2_probability: -Infinity, anomaly: true });
  expect(model.predict("open").next[0]).toMatchObject({ kind: "stop", probability: 0.5 });
  const generatedStrings = model.generate({ count: 20, prefix: "read", seed: 2 });
  expect(generatedStrings.filter((string) => /^read( (open|read))*$/.test(string))).toHaveLength(20);
  expect(model.export("dot").text).toContain("digraph");
  expect(await api.describeSample(symbolLists)).toMatchObject({ strings: 3, alphabet: ["open", "read"] });
});

test("invalid input and an abort reject with their cause", async () => {
  await expect(api.learn("1 2\n1 3 a b")).rejects.toThrow("line 2: the row declares 3 symbols but has 2");
  await expect(api.learn("ab", { learner: "alergia", settings: { alpha: 9 } })).rejects.toThrow(
    "setting alpha",
  );
  await expect(api.learn("ab", { seed: -1 })).rejects.toThrow("seed");
  const controller = new AbortController();
  const learnPromise = api.learn(sample, { ...options, workers: 1, signal: controller.signal });
  setTimeout(() => controller.abort(new Error("aborted by the test")));
  await expect(learnPromise).rejects.toThrow("aborted by the test");
});

test("unknown options and wrong types are rejected, and the engine stays usable", async () => {
  for (const [learnOptions, expectedMessage] of [
    [{ beta: 0.1 }, "unknown option beta of learn"],
    [{ reading: { caseColumn: "id" } }, /unknown option reading\.caseColumn: .*case_column/],
    [{ reading: { recode: { hidden: ["a"] } } }, /reading\.recode.*hidden/],
    [{ reading: { window: "5" } }, "invalid option reading.window"],
    [{ reading: { window: Number.NaN } }, "window in reading must be"],
    [{ reading: new Map() }, "reading must be an object (received Map)"],
    [{ learner: 3 }, "learner must be a string (received number)"],
    [{ settings: { effort: ["quick"] } }, "settings.effort must be a string or a number"],
    [{ signal: new AbortController() }, "signal must be an AbortSignal"],
    ["alergia", "the options of learn must be an object"],
  ]) {
    const learnPromise = api.learn("ab", learnOptions);
    await expect(learnPromise).rejects.toThrow(expectedMessage);
    await expect(learnPromise).rejects.toBeInstanceOf(TypeError);
  }
  await expect(api.learn(5)).rejects.toThrow("sample must be an array of strings, a string");
  await expect(api.loadModel({})).rejects.toThrow("file must be a string");
  await expect(api.describeSample("ab", { Format: "strings" })).rejects.toThrow(
    "unknown option reading.Format",
  );

  const model = await api.learn("ab\nb", { learner: "ngram", preset: undefined, reading: { window: null } });
  expect(() => model.predict(5)).toThrow("prefix must be a string (received number)");
  expect(() => model.score("ab", { falseAlarms: 0.1 })).toThrow("unknown option falseAlarms of score");
  expect(() => model.score("ab", { prefixes: "no" })).toThrow("prefixes must be a boolean");
  expect(() => model.score("ab", { reading: { caseColumn: "id" } })).toThrow("reading.caseColumn");
  expect(() => model.generate(5)).toThrow("the options of generate must be an object");
  expect(() => model.generate({ count: 1e9 })).toThrow("over the limit of 10,000,000");
  expect(() => model.export("json", { smoothed: false })).toThrow("unknown option smoothed of export");
  expect(() => model.export("xml")).toThrow("xml");
  expect(model.generate({ count: 3 })).toHaveLength(3);
  model.free();
  model.free();
  expect(() => model.predict()).toThrow("after free()");
});

test("every kind of binary input gives the result of its text", async () => {
  const [text, ngram] = ["ab\nabb\nλ\n", { learner: "ngram" }];
  const model = await api.learn(text, ngram);
  const createInputs = (content) => {
    const paddedBytes = new TextEncoder().encode(`x${content}`);
    const view = new DataView(paddedBytes.buffer, 1);
    return [
      new Blob([content]),
      new File([content], "name"),
      paddedBytes.buffer.slice(1),
      paddedBytes.subarray(1),
      view,
    ];
  };
  for (const input of createInputs(text)) {
    expect((await api.learn(input, ngram)).export().text).toBe(model.export().text);
    expect(await model.score(input)).toEqual(model.score(text));
    expect((await api.describeSample(input)).strings).toBe(3);
  }
  for (const input of createInputs(model.export().text)) {
    expect((await api.loadModel(input)).summary).toEqual(model.summary);
  }
});

test("a timer aborts a run on the calling thread", async () => {
  const controller = new AbortController();
  let roundCount = 0;
  const onProgress = () => {
    if (++roundCount === 1) setTimeout(() => controller.abort(new Error("aborted by the test")));
  };
  const settings = { ...options.settings, sweeps: 400 };
  const learnPromise = api.learn(sample, {
    ...options,
    settings,
    workers: 0,
    signal: controller.signal,
    onProgress,
  });
  await expect(learnPromise).rejects.toThrow("aborted by the test");
  expect(roundCount).toBeLessThan(10);
});

test("the package's command serves the app", async ({ page }) => {
  // serve.js serves ../dist, so a copy of it in dist-test/lib serves the site under test.
  const libraryDirectory = join(projectRoot, "dist-test", "lib");
  cpSync(join(projectRoot, "lib"), libraryDirectory, { recursive: true });
  const server = spawn(process.execPath, [join(libraryDirectory, "serve.js"), "--port", "0"]);
  try {
    const [line] = await once(server.stdout, "data");
    await page.goto(String(line).match(/http\S+/)[0]);
    await expect(page.locator(".graph [data-state]").first()).toBeVisible();
  } finally {
    server.kill();
  }
});
