// Distributes the jobs of a run over workers. Both the npm package and the page use this file, so it has no
// imports: the caller supplies the workers and the WebAssembly bindings.

/** A message from the pool to a worker. The first request to each worker includes the run's workspace. */
export interface JobRequest {
  job: Uint8Array;
  workspace?: Uint8Array;
}

/** A worker's response: the job's outcome and duration, or the message of the error that the job threw. */
export type JobResponse = { outcome: Uint8Array; seconds: number } | { crashMessage: string };

/** The pool's connection to one worker. */
export interface PoolWorker {
  send(request: JobRequest): void;
  /** Called when the worker leaves the pool. It is not reusable if it crashed or is still executing a job. */
  release(isReusable: boolean): void;
}

export interface JobPoolOptions {
  workspace: Uint8Array;
  maxWorkerCount: number;
  /** The number of cores that the workers share. By default, each worker is assumed to have its own. */
  coreCount?: number;
  /** Requests one more worker, which the caller passes to `addWorker`, either immediately or later. */
  requestWorker(): void;
  /** Receives the outcomes of a round, in the order of its jobs. */
  onRoundComplete(outcomes: Uint8Array[]): void;
  /** Called when the same job has crashed twice. The pool has then released all its workers. */
  onError(error: Error): void;
}

interface WorkerSlot {
  worker: PoolWorker;
  hasWorkspace: boolean;
  /** The index of the job in progress, or `undefined` if the worker is idle. */
  jobIndex?: number;
}

/** Jobs are retained until their round completes, so that they can be repeated after a stop or a crash. */
interface Round {
  jobs: Uint8Array[];
  outcomes: Uint8Array[];
  queuedIndices: number[];
  retriedIndices: Set<number>;
  unfinishedCount: number;
}

export class JobPool {
  readonly #options: JobPoolOptions;
  readonly #slots = new Set<WorkerSlot>();
  #requestedWorkerCount = 0;
  #round: Round | undefined;
  #isPaused = false;
  #cpuSeconds = 0;

  constructor(options: JobPoolOptions) {
    this.#options = options;
  }

  /** Whether a round has started and its outcomes have not yet been passed to `onRoundComplete`. */
  get isRoundInProgress(): boolean {
    return this.#round !== undefined;
  }

  /** The CPU time of the completed jobs. It excludes idle workers, and jobs that were interrupted or crashed. */
  get cpuSeconds(): number {
    return this.#cpuSeconds;
  }

  startRound(jobs: Uint8Array[]): void {
    this.#round = {
      jobs,
      outcomes: [],
      queuedIndices: [...jobs.keys()],
      retriedIndices: new Set(),
      unfinishedCount: jobs.length,
    };
    this.#advanceRound();
  }

  /** Adds a worker that `requestWorker` asked for. Returns the listener for that worker's responses. */
  addWorker(worker: PoolWorker): (response: JobResponse) => void {
    const slot: WorkerSlot = { worker, hasWorkspace: false };
    this.#requestedWorkerCount--;
    this.#slots.add(slot);
    if (this.#isPaused) this.#releaseSlot(slot);
    else this.#advanceRound();
    return (response: JobResponse): void => this.#handleResponse(slot, response);
  }

  /** Stops dispatching jobs. The outcomes of the jobs in progress are still recorded. */
  pause(): void {
    this.#isPaused = true;
  }

  /** Pauses and releases every worker. The jobs in progress return to the queue. */
  stop(): void {
    this.pause();
    for (const slot of this.#slots) this.#releaseSlot(slot);
  }

  /** Continues the current round after `pause` or `stop`. */
  resume(): void {
    this.#isPaused = false;
    this.#advanceRound();
  }

  #advanceRound(): void {
    const round = this.#round;
    if (!round || this.#isPaused) return;
    if (round.unfinishedCount > 0) {
      this.#dispatchJobs(round);
    } else {
      this.#round = undefined;
      this.#options.onRoundComplete(round.outcomes);
    }
  }

  #dispatchJobs({ jobs, queuedIndices }: Round): void {
    const { workspace, maxWorkerCount } = this.#options;
    for (const slot of this.#slots) {
      if (slot.jobIndex !== undefined || queuedIndices.length === 0) continue;
      slot.jobIndex = queuedIndices.shift() as number;
      slot.worker.send({ job: jobs[slot.jobIndex], workspace: slot.hasWorkspace ? undefined : workspace });
      slot.hasWorkspace = true;
    }
    while (this.#requestedWorkerCount < Math.min(queuedIndices.length, maxWorkerCount - this.#slots.size)) {
      // Increment first, because `requestWorker` may call `addWorker` synchronously.
      this.#requestedWorkerCount++;
      this.#options.requestWorker();
    }
  }

  #handleResponse(slot: WorkerSlot, response: JobResponse): void {
    const [round, jobIndex] = [this.#round, slot.jobIndex];
    if (!round || jobIndex === undefined || !this.#slots.has(slot)) return;
    if ("outcome" in response) {
      // A worker has no CPU clock, and a job's duration includes the time that it waited for a core.
      const workerCount = Math.min(this.#slots.size, round.jobs.length);
      this.#cpuSeconds += response.seconds * Math.min(1, (this.#options.coreCount || Infinity) / workerCount);
      slot.jobIndex = undefined;
      round.outcomes[jobIndex] = response.outcome;
      round.unfinishedCount--;
    } else if (round.retriedIndices.has(jobIndex)) {
      this.stop();
      this.#options.onError(new Error(response.crashMessage));
    } else {
      // A new worker starts with an empty heap, so a job that ran out of memory may succeed there.
      round.retriedIndices.add(jobIndex);
      this.#releaseSlot(slot);
    }
    this.#advanceRound();
  }

  #releaseSlot(slot: WorkerSlot): void {
    if (slot.jobIndex !== undefined) this.#round?.queuedIndices.unshift(slot.jobIndex);
    this.#slots.delete(slot);
    slot.worker.release(slot.jobIndex === undefined);
  }
}

/** The methods of the WebAssembly `WorkspaceHandle` that a worker uses. */
export interface JobExecutor {
  executeJob(job: Uint8Array): Uint8Array;
  free(): void;
}

/** Creates the worker's side of the protocol: a function that executes one request and never throws. */
export function createJobHandler(
  createExecutor: (workspace: Uint8Array) => JobExecutor,
  describeError: (error: unknown) => string,
): (request: JobRequest) => JobResponse {
  let executor: JobExecutor | undefined;
  return ({ job, workspace }: JobRequest): JobResponse => {
    const startTime = performance.now();
    try {
      if (workspace) {
        executor?.free();
        executor = createExecutor(workspace);
      }
      const outcome = (executor as JobExecutor).executeJob(job);
      return { outcome, seconds: (performance.now() - startTime) / 1000 };
    } catch (error) {
      return { crashMessage: describeError(error) };
    }
  };
}
