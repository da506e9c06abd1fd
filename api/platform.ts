// The differences between Node and browsers. Node's modules are loaded at run time, so bundlers do not resolve them.

import init from "../pkg/pfalab.js";

const nodeProcess: NodeJS.Process | undefined = globalThis.process?.versions?.node ? process : undefined;

/** One end of the message channel between a worker and its parent thread. */
export interface Port<Sent, Received> {
  send(message: Sent): void;
  onMessage(listener: (message: Received) => void): void;
}

export interface PlatformWorker<Sent, Received> extends Port<Sent, Received> {
  onError(listener: (error: Error) => void): void;
  terminate(): void;
}

async function initializeModule(): Promise<WebAssembly.Module> {
  const url = new URL("../pkg/pfalab_bg.wasm", import.meta.url);
  const bytes =
    nodeProcess?.getBuiltinModule("node:fs").readFileSync(url) ?? (await (await fetch(url)).arrayBuffer());
  const module = await WebAssembly.compile(bytes as BufferSource);
  await init({ module_or_path: module });
  return module;
}

let modulePromise: Promise<WebAssembly.Module> | undefined;

/** Compiles and instantiates the WebAssembly module on this thread, once. The next call retries after a failure. */
export function loadModule(): Promise<WebAssembly.Module> {
  modulePromise ??= initializeModule().catch((error: unknown): never => {
    modulePromise = undefined;
    throw error;
  });
  return modulePromise;
}

export function getCoreCount(): number {
  return nodeProcess?.getBuiltinModule("node:os").availableParallelism() ?? navigator.hardwareConcurrency;
}

/** Resolves in a later task. It does not use `setTimeout`, which browsers throttle in background tabs. */
export function yieldToEventLoop(): Promise<void> {
  if (nodeProcess) return nodeProcess.getBuiltinModule("node:timers/promises").setImmediate();
  const { promise, resolve } = Promise.withResolvers<void>();
  const { port1: receiver, port2: sender } = new MessageChannel();
  receiver.onmessage = (): void => {
    receiver.close();
    resolve();
  };
  sender.postMessage(undefined);
  return promise;
}

export function startWorker<Sent, Received>(): PlatformWorker<Sent, Received> {
  if (nodeProcess) {
    const threads = nodeProcess.getBuiltinModule("node:worker_threads");
    // The worker must not inherit flags such as --input-type, which apply only to the main script.
    const worker = new threads.Worker(new URL("./worker.js", import.meta.url), { execArgv: [] });
    return {
      send: (message: Sent): void => worker.postMessage(message),
      onMessage: (listener: (message: Received) => void): void => void worker.on("message", listener),
      onError: (listener: (error: Error) => void): void => void worker.on("error", listener),
      terminate: (): void => void worker.terminate(),
    };
  }
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  return {
    ...createPort(worker),
    onError(listener: (error: Error) => void): void {
      worker.onerror = (event: ErrorEvent): void =>
        listener(new Error(event.message ?? "a worker failed to start"));
    },
    terminate: (): void => worker.terminate(),
  };
}

/** Returns the port to the parent thread. Call it only inside a worker. */
export function connectToParent<Sent, Received>(): Port<Sent, Received> {
  return createPort(
    (nodeProcess?.getBuiltinModule("node:worker_threads").parentPort ?? globalThis) as unknown as Worker,
  );
}

function createPort<Sent, Received>(target: Worker): Port<Sent, Received> {
  return {
    send: (message: Sent): void => target.postMessage(message),
    onMessage(listener: (message: Received) => void): void {
      target.onmessage = (event: MessageEvent<Received>): void => listener(event.data);
    },
  };
}
