import { describe, expect, test, vi } from "vitest";
import { createJobHandler, JobPool } from "../../api/jobPool";

const WORKSPACE = Uint8Array.of(99);
const createJobs = (jobCount) => Array.from({ length: jobCount }, (_, index) => Uint8Array.of(index));
const computeOutcome = (job) => Uint8Array.of(job[0] + 100);

/** Creates a pool with mock workers, which respond only when the test calls `finishJob` or `crashJob`. */
function createPool(maxWorkerCount, { addsWorkersSynchronously = true, coreCount } = {}) {
  const workers = [];
  const addWorker = () => {
    const worker = { requests: [], release: vi.fn(), send: (request) => worker.requests.push(request) };
    workers.push(worker);
    const handleResponse = pool.addWorker(worker);
    worker.finishJob = () =>
      handleResponse({ outcome: computeOutcome(worker.requests.at(-1).job), seconds: 3 });
    worker.crashJob = () => handleResponse({ crashMessage: "out of memory" });
  };
  const callbacks = {
    requestWorker: vi.fn(addsWorkersSynchronously ? addWorker : undefined),
    onRoundComplete: vi.fn(),
    onError: vi.fn(),
  };
  const pool = new JobPool({ workspace: WORKSPACE, maxWorkerCount, coreCount, ...callbacks });
  return { pool, workers, addWorker, ...callbacks };
}

const getJobIndices = (worker) => worker.requests.map(({ job }) => job[0]);

describe("JobPool", () => {
  test("returns outcomes in job order when jobs finish out of order", () => {
    const { pool, workers, onRoundComplete } = createPool(2);
    pool.startRound(createJobs(3));
    workers[1].finishJob();
    workers[1].finishJob();
    expect(onRoundComplete).not.toHaveBeenCalled();
    workers[0].finishJob();
    expect(workers.map(getJobIndices)).toEqual([[0], [1, 2]]);
    expect(onRoundComplete).toHaveBeenCalledExactlyOnceWith(createJobs(3).map(computeOutcome));
    expect(pool.isRoundInProgress).toBe(false);
  });

  test.for([
    { maxWorkerCount: 2, jobCount: 5, expected: 2 },
    { maxWorkerCount: 8, jobCount: 3, expected: 3 },
  ])("requests $expected workers for $jobCount jobs with a limit of $maxWorkerCount", (testCase) => {
    for (const addsWorkersSynchronously of [true, false]) {
      const { pool, requestWorker } = createPool(testCase.maxWorkerCount, { addsWorkersSynchronously });
      pool.startRound(createJobs(testCase.jobCount));
      pool.resume();
      expect(requestWorker).toHaveBeenCalledTimes(testCase.expected);
    }
  });

  test.for([
    { coreCount: 8, jobCount: 1, expected: 3 },
    { coreCount: 8, jobCount: 4, expected: 12 },
    { coreCount: 2, jobCount: 4, expected: 6 },
  ])("counts $expected CPU seconds for $jobCount jobs of 3 seconds on $coreCount cores", (testCase) => {
    const { pool, workers } = createPool(8, { coreCount: testCase.coreCount });
    pool.startRound(createJobs(testCase.jobCount));
    for (const worker of workers) worker.finishJob();
    expect(pool.cpuSeconds).toBe(testCase.expected);
  });

  test("reuses a worker across rounds, and sends it the workspace once", () => {
    const { pool, workers } = createPool(2);
    pool.startRound(createJobs(1));
    workers[0].finishJob();
    pool.startRound(createJobs(1));
    expect(workers).toHaveLength(1);
    expect(workers[0].requests.map(({ workspace }) => workspace)).toEqual([WORKSPACE, undefined]);
  });

  test("retries a crashed job in a new worker, once per round", () => {
    const { pool, workers, onRoundComplete, onError } = createPool(1);
    for (const workerIndex of [0, 1]) {
      pool.startRound(createJobs(1));
      workers[workerIndex].crashJob();
      expect(workers[workerIndex].release).toHaveBeenCalledExactlyOnceWith(false);
      expect(workers[workerIndex + 1].requests).toEqual([{ job: Uint8Array.of(0), workspace: WORKSPACE }]);
      workers[workerIndex + 1].finishJob();
    }
    expect(onRoundComplete.mock.calls).toEqual([[[Uint8Array.of(100)]], [[Uint8Array.of(100)]]]);
    expect(onError).not.toHaveBeenCalled();
  });

  test("reports an error and releases all workers when a job crashes twice", () => {
    const { pool, workers, onError } = createPool(2);
    pool.startRound(createJobs(2));
    workers[0].crashJob();
    workers[2].crashJob();
    expect(onError).toHaveBeenCalledExactlyOnceWith(new Error("out of memory"));
    expect(workers.map(({ release }) => release.mock.calls)).toEqual([[[false]], [[false]], [[false]]]);
  });

  test("records outcomes while paused, and dispatches or completes only on resume", () => {
    const { pool, workers, onRoundComplete } = createPool(1);
    pool.startRound(createJobs(2));
    pool.pause();
    workers[0].finishJob();
    expect(getJobIndices(workers[0])).toEqual([0]);
    pool.resume();
    pool.pause();
    workers[0].finishJob();
    expect(onRoundComplete).not.toHaveBeenCalled();
    pool.resume();
    expect(onRoundComplete).toHaveBeenCalledExactlyOnceWith(createJobs(2).map(computeOutcome));
  });

  test("repeats only the interrupted job after a stop, and ignores a late response", () => {
    const { pool, workers, onRoundComplete } = createPool(2);
    pool.startRound(createJobs(2));
    workers[0].finishJob();
    pool.stop();
    expect(workers.map(({ release }) => release.mock.calls)).toEqual([[[true]], [[false]]]);
    workers[1].finishJob();
    pool.resume();
    expect(onRoundComplete).not.toHaveBeenCalled();
    expect(workers.slice(2).map(getJobIndices)).toEqual([[1]]);
    workers[2].finishJob();
    expect(onRoundComplete).toHaveBeenCalledExactlyOnceWith(createJobs(2).map(computeOutcome));
  });

  test("releases a worker that is added after a stop", () => {
    const { pool, workers, addWorker } = createPool(1, { addsWorkersSynchronously: false });
    pool.startRound(createJobs(1));
    pool.stop();
    addWorker();
    expect(workers[0].requests).toEqual([]);
    expect(workers[0].release).toHaveBeenCalledExactlyOnceWith(true);
  });
});

describe("createJobHandler", () => {
  test("keeps the workspace between jobs, and frees it when a new one arrives", () => {
    const free = vi.fn();
    const createExecutor = (workspace) => ({
      executeJob: (job) => Uint8Array.of(workspace[0] + job[0]),
      free,
    });
    const handleJob = createJobHandler(createExecutor, String);
    const job = Uint8Array.of(1);
    expect(handleJob({ job, workspace: Uint8Array.of(10) })).toMatchObject({ outcome: Uint8Array.of(11) });
    expect(handleJob({ job })).toMatchObject({ outcome: Uint8Array.of(11) });
    expect(free).not.toHaveBeenCalled();
    expect(handleJob({ job, workspace: Uint8Array.of(20) })).toMatchObject({ outcome: Uint8Array.of(21) });
    expect(free).toHaveBeenCalledOnce();
  });

  test("converts a thrown error to a crash response", () => {
    const handleJob = createJobHandler(() => {
      throw new RangeError("allocation failed");
    }, String);
    expect(handleJob({ job: Uint8Array.of(1), workspace: WORKSPACE })).toEqual({
      crashMessage: "RangeError: allocation failed",
    });
  });
});
