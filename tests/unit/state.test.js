import * as v from "valibot";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";

const engine = vi.hoisted(() => ({ core: {}, runs: [], releaseHandle: vi.fn() }));

vi.mock("../../www/engine", async () => ({
  ...(await import("../../www/engine/errors")),
  core: engine.core,
  isRemoteHandle: (value) => value?.runId !== undefined,
  releaseHandle: engine.releaseHandle,
  Run: class {
    snapshot = { status: "running", progress: 0, events: [], seconds: 0 };
    cancel = vi.fn();

    constructor(_sample, recipe, onChange, options) {
      Object.assign(this, { id: engine.runs.push(this), recipe, onChange, options });
    }
  },
}));

const LEARNERS = [
  { name: "auto", family: "auto" },
  { name: "alergia", family: "merging" },
  { name: "gibbs", family: "sampling" },
];

/** The exports of all state modules, which are imported again for each test to reset their signals. */
let state;

beforeEach(async () => {
  vi.resetModules();
  vi.useFakeTimers();
  vi.stubGlobal("location", { search: "" });
  vi.stubGlobal("window", globalThis);
  engine.runs.length = 0;
  engine.releaseHandle.mockClear();
  engine.core.readSample = vi.fn(async () => createSampleHandle(10));
  engine.core.resolveRecipe = vi.fn(async (recipe) => recipe);
  state = {
    ...(await import("../../www/state/actions")),
    ...(await import("../../www/state/appState")),
    ...(await import("../../www/state/attachments")),
    ...(await import("../../www/state/content")),
    ...(await import("../../www/state/fields")),
    ...(await import("../../www/state/linkState")),
    ...(await import("../../www/state/learning")),
    ...(await import("../../www/state/messages")),
    ...(await import("../../www/state/store")),
    ...(await import("../../www/state/view")),
  };
  state.learners.value = LEARNERS;
  state.engineVersion.value = "2.0.0";
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

const createSampleHandle = (symbolCount) => ({ reading: async () => ({ symbols: symbolCount }) });

/** Opens a sample with a recipe, as an example or a link does. */
function openWithRecipe(learner, settings = {}) {
  return state.openSample({ name: "test", content: "ab" }, { recipe: { learner, settings, seed: 1 } });
}

function finishLastRun(seconds) {
  const run = engine.runs.at(-1);
  const result = { model: { runId: run.id }, recipe: run.recipe };
  run.onChange({ status: "finished", progress: 1, events: [], seconds, result });
}

describe("view", () => {
  test("setView stores strings, removes keys, and does not replace an unchanged view", () => {
    state.setView("step", 3);
    const previousView = state.view.value;
    expect(previousView).toEqual({ step: "3" });
    state.setView("step", "3");
    expect(state.view.value).toBe(previousView);
    state.setView("step", undefined);
    expect(state.view.value).toStrictEqual({});
  });

  test("an unknown tab name selects Watch", () => {
    state.setView("tab", "use");
    expect(state.tab.value).toBe("use");
    state.setView("tab", "unknown");
    expect(state.tab.value).toBe("watch");
  });
});

describe("messages", () => {
  test("a message replaces the previous one with the same topic", () => {
    state.showError(new Error("first"));
    state.showMessage({ topic: "link", tone: "info", text: "second" });
    state.showError(new Error("third"));
    expect(state.messages.value.map(({ text }) => text)).toEqual(["second", "third"]);
    state.dismissMessage("link");
    expect(state.messages.value).toEqual([{ topic: "action", tone: "error", text: "third" }]);
  });
});

describe("content", () => {
  test("text is editable up to MAX_EDITABLE_BYTES", async () => {
    const text = "a".repeat(state.MAX_EDITABLE_BYTES);
    expect(state.createTextContent(text)).toBe(text);
    expect(await state.readFileContent(new Blob([text]))).toBe(text);
    expect(state.createTextContent(`${text}a`)).toBeInstanceOf(Blob);
    expect(await state.readFileContent(new Blob([text, "a"]))).toBeInstanceOf(Blob);
  });

  test.for([[[0x61, 0xff]], [[0x61, 0]]])(
    "a file with the bytes %j stays an unchanged blob",
    async ([bytes]) => {
      const content = await state.readFileContent(new Blob([Uint8Array.from(bytes)]));
      expect([...(await content.bytes())]).toEqual(bytes);
    },
  );
});

describe("samples", () => {
  test("a new sample uses the default learner, unless the user selected another", async () => {
    await openWithRecipe("alergia");
    await state.openSample({ name: "second", content: "ab" });
    state.selectLearner("gibbs");
    await state.openSample({ name: "third", content: "ab" });
    expect(state.recipe.value.learner).toBe("gibbs");
    expect(engine.runs.map(({ recipe }) => recipe.learner)).toEqual(["alergia", "auto"]);
  });

  test("edits are debounced", async () => {
    await openWithRecipe("alergia");
    state.editSample({ content: "a" });
    state.editSample({ content: "abc" });
    await vi.advanceTimersByTimeAsync(250);
    expect(engine.core.readSample).toHaveBeenCalledTimes(2);
    expect(state.sample.value.source.content).toBe("abc");
  });

  test("a read that finishes after a newer one is discarded", async () => {
    const slowRead = Promise.withResolvers();
    engine.core.readSample.mockReturnValueOnce(slowRead.promise);
    const firstOpen = state.openSample({ name: "first", content: "a" });
    await state.openSample({ name: "second", content: "b" });
    const staleHandle = createSampleHandle(1);
    slowRead.resolve(staleHandle);
    await firstOpen;
    expect(state.sample.value.source.name).toBe("second");
    expect(engine.releaseHandle).toHaveBeenCalledWith(staleHandle);
  });

  test("a read error is stored with its code, and the source is kept", async () => {
    engine.core.readSample.mockRejectedValue(Object.assign(new Error("line 2"), { code: "invalid-row" }));
    await state.openSample({ name: "test", content: "ab" });
    expect([state.sampleError.value, state.sampleErrorCode.value]).toEqual(["line 2", "invalid-row"]);
    expect(state.source.value.content).toBe("ab");
    expect(engine.runs).toEqual([]);
  });
});

describe("learning", () => {
  test.for([
    { learner: "alergia", symbolCount: 2_000_000, expected: 2 },
    { learner: "alergia", symbolCount: 2_000_001, expected: 1 },
    { learner: "gibbs", symbolCount: 10, expected: 1 },
  ])("$learner on $symbolCount symbols has started $expected runs after a change", async (testCase) => {
    engine.core.readSample.mockResolvedValue(createSampleHandle(testCase.symbolCount));
    await openWithRecipe(testCase.learner);
    state.changeRecipe({ seed: 2 });
    await vi.advanceTimersByTimeAsync(0);
    expect(engine.runs).toHaveLength(testCase.expected);
  });

  test("changing another setting removes the overrules", async () => {
    await openWithRecipe("alergia");
    state.changeSetting("overrule", "3");
    expect(state.recipe.value.settings).toEqual({ overrule: "3" });
    state.changeSetting("alpha", "0.1");
    expect(state.recipe.value.settings).toEqual({ alpha: "0.1" });
  });

  test.for(["alergia", "gibbs"])(
    "an invalid setting of %s is reported until it is corrected",
    async (learner) => {
      await openWithRecipe(learner);
      engine.core.resolveRecipe.mockRejectedValueOnce(
        Object.assign(new Error("too large"), { setting: "alpha" }),
      );
      state.changeSetting("alpha", "7");
      await vi.advanceTimersByTimeAsync(0);
      expect([state.recipeError.value, state.invalidSettingName.value]).toEqual(["too large", "alpha"]);
      state.changeSetting("alpha", undefined);
      await vi.advanceTimersByTimeAsync(0);
      expect([state.recipeError.value, state.invalidSettingName.value]).toEqual([undefined, undefined]);
    },
  );

  test("the previous run stays displayed for 300 ms after a new run starts", async () => {
    await openWithRecipe("gibbs");
    finishLastRun(0.1);
    await state.startLearning();
    vi.advanceTimersByTime(299);
    expect(state.run.value.id).toBe(1);
    vi.advanceTimersByTime(1);
    expect(state.run.value.id).toBe(2);
    expect(engine.releaseHandle).toHaveBeenCalledWith({ runId: 1 });
  });

  test.for([
    { learner: "alergia", seconds: 1.4, expected: false },
    { learner: "alergia", seconds: 1.5, expected: true },
    { learner: "gibbs", seconds: 0.1, expected: true },
  ])(
    "replacing a $learner run of $seconds s forks the work: $expected",
    async ({ learner, seconds, expected }) => {
      await openWithRecipe(learner);
      finishLastRun(seconds);
      const previousWorkId = state.workId.value;
      await state.startLearning();
      const nextWorkId = state.workId.value;
      expect(nextWorkId !== previousWorkId).toBe(expected);
      // The result is still displayed, but another work already keeps it.
      await state.startLearning();
      expect(state.workId.value).toBe(nextWorkId);
    },
  );

  test("an imported model cancels the run and replaces its model", async () => {
    await openWithRecipe("gibbs");
    const handle = {};
    state.showModel("model.json", handle);
    vi.runAllTimers();
    expect(engine.runs[0].cancel).toHaveBeenCalledOnce();
    expect(state.run.value).toBeUndefined();
    expect(state.model.value).toBe(handle);
  });
});

describe("fields", () => {
  const defineNumber = (key, scope, link) =>
    state.defineField({ key, scope, schema: v.number(), initial: 0, link });

  test("each action resets the fields of its scope and of the shorter scopes", async () => {
    const signals = ["session", "work", "sample", "model"].map((scope) => defineNumber(scope, scope));
    await openWithRecipe("alergia");
    finishLastRun(0);
    const applyAction = async (action) => {
      for (const signal of signals) signal.value = 1;
      await action();
      await vi.advanceTimersByTimeAsync(0);
      finishLastRun(0);
      return signals.map((signal) => signal.value);
    };
    expect(await applyAction(() => state.startLearning())).toEqual([1, 1, 1, 1]);
    expect(await applyAction(() => state.changeRecipe({ seed: 2 }))).toEqual([1, 1, 1, 0]);
    expect(await applyAction(() => state.editSample({ options: {} }))).toEqual([1, 1, 0, 0]);
    expect(await applyAction(() => openWithRecipe("alergia"))).toEqual([1, 0, 0, 0]);
  });

  test("an invalid value is reset, and a value is kept until its field is defined", () => {
    const earlyField = defineNumber("early", "work");
    state.setFieldValues({ early: "text", late: 5 });
    expect([earlyField.value, state.getFieldValues()]).toEqual([0, { late: 5 }]);
    expect(defineNumber("late", "work").value).toBe(5);
  });

  test("a link carries infinite numbers and blobs, and cannot set a local field", async () => {
    defineNumber("local", "work");
    const source = { name: "test", content: "ab", options: {} };
    const blobs = [new Blob(["\uFEFFtext"]), new Blob([Uint8Array.of(0xff, 0)])];
    const fields = { distance: Infinity, blobs, local: 1, second: source };
    const sharedView = await state.encodeLinkState({ view: { tab: "use" }, runKind: "none", fields }, source);
    const recordSource = { ...source };
    const decodedState = state.decodeLinkState(sharedView, recordSource);
    expect(decodedState).toMatchObject({
      view: { tab: "use" },
      runKind: "none",
      fields: { distance: Infinity },
    });
    expect(Object.keys(decodedState.fields)).toEqual(["distance", "blobs", "second"]);
    expect(decodedState.fields.second).toBe(recordSource);
    for (const index of [0, 1])
      expect(await decodedState.fields.blobs[index].bytes()).toEqual(await blobs[index].bytes());
  });

  test("an attachment's path cannot reach a prototype", () => {
    const attachments = [{ path: ["__proto__", "polluted"], attachment: new Blob() }];
    expect(state.joinAttachments({ data: {}, attachments })).toEqual({});
    expect({}.polluted).toBeUndefined();
  });
});

describe("restoring", () => {
  const recipe = { learner: "alergia", settings: {}, seed: 1 };
  const result = { model: { runId: 0 }, recipe };
  const restoreRun = (run) =>
    state.restoreAppState({
      id: "work",
      source: { name: "test", content: "ab", options: {} },
      recipe,
      view: {},
      fields: {},
      run: { recipe, status: "finished", progress: 1, seconds: 0.1, engine: "2.0.0", ...run },
    });

  test("another version's model is displayed, and replacing it forks the work", async () => {
    await restoreRun({ result, engine: "1.0.0" });
    expect([engine.runs.length, state.model.value]).toEqual([0, result.model]);
    await state.startLearning();
    expect(state.workId.value).not.toBe("work");
  });

  test("a model stays in the state if its sample can no longer be parsed", async () => {
    engine.core.readSample.mockRejectedValue(new Error("line 1"));
    await restoreRun({ result });
    expect(state.getAppState().run.result).toBe(result);
  });

  test.for([
    { version: "2.0.0", expected: 1 },
    { version: "1.0.0", expected: 0 },
  ])("a checkpoint of version $version is replayed $expected times", async ({ version, expected }) => {
    const checkpoint = { roundCount: 3, events: new state.LargeValue([]) };
    await restoreRun({ status: "running", seconds: 9, checkpoint, engine: version });
    expect(engine.runs.map(({ options }) => options.resumeFrom.startsStopped)).toEqual(
      Array(expected).fill(true),
    );
  });

  test("a result that is learned again by a changed learner is reported", async () => {
    engine.core.hasResultChanged = async (_sample, _recipe, _model, version) => version === "0.1.0";
    await restoreRun({ engine: undefined });
    finishLastRun(0);
    await vi.advanceTimersByTimeAsync(0);
    expect(state.messages.value[0].text).toMatch(/0\.1\.0.*2\.0\.0.*may differ/);
  });
});
