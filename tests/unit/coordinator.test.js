import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { MAX_CHECKPOINT_BYTES } from "../../www/engine/checkpointScheduler";
import { RunCoordinator } from "../../www/engine/coordinator";

vi.mock("#core", () => ({ getLastPanic: () => undefined }));

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** A mock `RunHandle` with one job per round. Its model lists the outcomes of the completed rounds. */
function createMockRun(roundCount) {
  const outcomes = [];
  const events = [];
  return {
    serializeWorkspace: () => Uint8Array.of(),
    isFinished: () => outcomes.length === roundCount,
    takeJobs: () => [Uint8Array.of(outcomes.length)],
    completeRound: vi.fn(([outcome]) => {
      outcomes.push(outcome[0]);
      events.push(`round ${outcomes.length}`);
    }),
    progress: () => outcomes.length / roundCount,
    takeEvents: () => events.splice(0),
    serializeModel: () => (outcomes.length > 0 ? Uint8Array.from(outcomes) : undefined),
    recipe: () => ({ stop_after: outcomes.length }),
    setCheckpointsEnabled: vi.fn(),
    takeCheckpointUpdate: () => [Uint8Array.of(), Uint8Array.from(outcomes)],
    replayCheckpoint: (_segments, lastRound) => outcomes.push(...lastRound),
    free: vi.fn(),
  };
}

/** Starts a coordinator with a limit of one worker. The returned functions act as that worker. */
function startCoordinator(startRun, checkpointOptions) {
  const responses = [];
  const coordinator = new RunCoordinator(
    7,
    1,
    startRun,
    (response) => responses.push(response),
    checkpointOptions,
  );
  const getResponses = (type) => responses.filter((response) => response.type === type);
  let port;
  let workerCount = 0;
  const sendJobResponse = (createResponse) => {
    if (workerCount < getResponses("request-worker").length) {
      port = { postMessage: vi.fn(), close: vi.fn() };
      coordinator.addWorker(++workerCount, port);
    }
    port.onmessage({ data: createResponse(port.postMessage.mock.lastCall[0].job) });
  };
  return {
    coordinator,
    getResponses,
    getReports: () => getResponses("report").map(({ report }) => report),
    finishJob: () => sendJobResponse((job) => ({ outcome: Uint8Array.of(job[0] + 100), seconds: 3 })),
    crashJob: () => sendJobResponse(() => ({ crashMessage: "out of memory" })),
  };
}

const TWO_ROUND_RESULT = { serializedModel: Uint8Array.of(100, 101), recipe: { stop_after: 2 } };

test("a finished run reports its events and model, and releases its worker for reuse", () => {
  const { finishJob, getReports, getResponses } = startCoordinator(() => createMockRun(2));
  finishJob();
  finishJob();
  vi.runAllTimers();
  expect(getReports()).toEqual([
    {
      status: "finished",
      progress: 1,
      cpuSeconds: 6,
      events: ["round 1", "round 2"],
      result: TWO_ROUND_RESULT,
    },
  ]);
  expect(getResponses("release-worker")).toEqual([
    { type: "release-worker", runId: 7, workerId: 1, isReusable: true },
  ]);
});

test("model updates are throttled while running, and a pause sends the current model", () => {
  const { coordinator, finishJob, getReports } = startCoordinator(() => createMockRun(3));
  for (let roundIndex = 0; roundIndex < 2; roundIndex++) {
    finishJob();
    vi.advanceTimersByTime(100);
  }
  coordinator.handleCommand("pause");
  expect(getReports().map(({ status, result }) => [status, result?.recipe.stop_after])).toEqual([
    ["running", 1],
    ["running", undefined],
    ["paused", 2],
  ]);
});

test.for(["pause", "stop"])("%s followed by resume gives the result of an uninterrupted run", (command) => {
  const { coordinator, finishJob, getReports } = startCoordinator(() => createMockRun(2));
  finishJob();
  coordinator.handleCommand(command);
  coordinator.handleCommand("resume");
  finishJob();
  const expectedStatus = { pause: "paused", stop: "stopped" }[command];
  expect(getReports().map(({ status }) => status)).toEqual([expectedStatus, "running", "finished"]);
  expect(getReports().at(-1).result).toEqual(TWO_ROUND_RESULT);
});

test("a job that crashes once gives the result of an uninterrupted run", () => {
  const { finishJob, crashJob, getReports } = startCoordinator(() => createMockRun(2));
  finishJob();
  crashJob();
  finishJob();
  expect(getReports()).toMatchObject([{ status: "finished", result: TWO_ROUND_RESULT }]);
});

test("a job that crashes twice fails the run, which keeps the model of the last complete round", () => {
  const { coordinator, finishJob, crashJob, getReports } = startCoordinator(() => createMockRun(2));
  finishJob();
  crashJob();
  crashJob();
  coordinator.handleCommand("resume");
  expect(getReports()).toMatchObject([
    { status: "failed", error: "out of memory", result: { serializedModel: Uint8Array.of(100) } },
  ]);
});

test("an error in startRun fails the run", () => {
  const { coordinator, getReports } = startCoordinator(() => {
    throw new Error("the sample is empty");
  });
  coordinator.handleCommand("discard");
  expect(getReports()).toEqual([
    { status: "failed", progress: 0, cpuSeconds: 0, events: [], error: "the sample is empty" },
  ]);
});

test("an error in completeRound fails the run without a model update", () => {
  const run = createMockRun(3);
  const { finishJob, getReports } = startCoordinator(() => run);
  finishJob();
  run.completeRound.mockThrowOnce(new Error("too many states"));
  finishJob();
  expect(getReports()).toMatchObject([{ status: "failed", error: "too many states", result: undefined }]);
});

test("a trap in the coordinator is reported as a crash", () => {
  const run = createMockRun(1);
  run.completeRound.mockThrowOnce(new WebAssembly.RuntimeError("unreachable"));
  const { finishJob, getResponses } = startCoordinator(() => run);
  finishJob();
  expect(getResponses("crash")).toEqual([
    { type: "crash", message: expect.stringContaining("out of memory") },
  ]);
});

test("a discarded run is freed and sends no report", () => {
  const run = createMockRun(2);
  const { coordinator, finishJob, getReports } = startCoordinator(() => run);
  finishJob();
  coordinator.handleCommand("discard");
  vi.runAllTimers();
  expect(run.free).toHaveBeenCalledOnce();
  expect(getReports()).toEqual([]);
});

test("a checkpoint is reported during a long round, and a stopped run resumes from it", () => {
  const initialRun = startCoordinator(() => createMockRun(2), {});
  initialRun.finishJob();
  vi.runAllTimers();
  const updates = initialRun.getReports().map(({ checkpointUpdate }) => checkpointUpdate);
  expect(updates).toMatchObject([undefined, { roundCount: 1 }]);

  const replayedRounds = { segments: [updates[1].segment], lastRound: updates[1].lastRound };
  const resumedRun = startCoordinator(() => createMockRun(2), { replayedRounds, startsStopped: true });
  vi.runAllTimers();
  expect(resumedRun.getReports()).toMatchObject([{ status: "stopped", progress: 0.5 }]);
  expect(resumedRun.getResponses("request-worker")).toEqual([]);
  resumedRun.coordinator.handleCommand("resume");
  resumedRun.finishJob();
  expect(resumedRun.getReports().at(-1)).toMatchObject({ status: "finished", result: TWO_ROUND_RESULT });
});

test("recording stops when the checkpoint exceeds MAX_CHECKPOINT_BYTES", () => {
  const run = createMockRun(3);
  run.takeCheckpointUpdate = () => [{ length: MAX_CHECKPOINT_BYTES }, Uint8Array.of()];
  const { finishJob } = startCoordinator(() => run, {});
  for (const expected of [true, false]) {
    finishJob();
    vi.runAllTimers();
    expect(run.setCheckpointsEnabled).toHaveBeenLastCalledWith(expected);
  }
});
