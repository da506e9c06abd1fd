// Proxies for the wasm module and its objects. They have the same methods and types, but are asynchronous.

import type * as Core from "#core";
import { RemoteCall, WorkerClient } from "./workerClient";

/** An object in wasm memory. */
interface Handle {
  free(): void;
}

/** Bytes may be passed as a `Blob`, which is read for each call, so that the main thread retains no copy of a file. */
type RemoteArgument<T> = T extends Handle ? Remote<T> : T extends Uint8Array ? T | Blob : T;
type RemoteArguments<A> = { [I in keyof A]: RemoteArgument<A[I]> };
type RemoteResult<T> = T extends Handle ? Remote<T> : T;

/** A proxy for a `T` in a worker. Handles that its methods return stay there, and can be passed to other calls. */
export type Remote<T> = {
  readonly [K in Exclude<keyof T, "free" | symbol>]: T[K] extends (...args: infer A) => infer R
    ? (...args: RemoteArguments<A>) => Promise<RemoteResult<R>>
    : never;
};

/** The client of the worker that holds the sample, the run and the model, and executes short calls. */
export const primaryClient = new WorkerClient();
/** The clients that execute the calls of `offloadToWorker`. */
const backgroundClients: WorkerClient[] = [];
const originCalls = new WeakMap<object, RemoteCall>();

function freeHandleInAllWorkers(id: number): void {
  for (const client of [primaryClient, ...backgroundClients]) client.freeHandle(id);
}

const handleFinalizer = new FinalizationRegistry<number>(freeHandleInAllWorkers);

/** Returns the call that created `value`, or `undefined` if `value` is not a remote handle. */
export function getOriginCall(value: unknown): RemoteCall | undefined {
  return originCalls.get(value as object);
}

export function isRemoteHandle(value: unknown): boolean {
  return getOriginCall(value) !== undefined;
}

function createCall(target: RemoteCall | undefined, method: string, args: unknown[]): RemoteCall {
  return new RemoteCall(
    target,
    method,
    args.map((arg: unknown): unknown => getOriginCall(arg) ?? arg),
  );
}

function createProxy<T>(
  originCall: RemoteCall | undefined,
  selectClient: () => WorkerClient,
  signal?: AbortSignal,
): Remote<T> {
  const invokeMethod = async (method: string, args: unknown[]): Promise<unknown> => {
    const call = createCall(originCall, method, args);
    const client = selectClient();
    const result = await client.executeCall(call, signal);
    return result.type === "handle" ? createRemoteHandle(call, client) : result.value;
  };
  // `await` reads `then` and `JSON.stringify` reads `toJSON`, so neither may resolve to a remote method.
  const getProperty = (target: object, name: string | symbol): unknown =>
    typeof name === "symbol" || name in target || name === "then" || name === "toJSON"
      ? Reflect.get(target, name)
      : (...args: unknown[]): Promise<unknown> => invokeMethod(name, args);
  const proxy = new Proxy({}, { get: getProperty });
  if (originCall) originCalls.set(proxy, originCall);
  return proxy as Remote<T>;
}

/** Returns a proxy for the object that `call` returns. If necessary, the worker creates the object on first use. */
function createRemoteHandle<T>(call: RemoteCall, client: WorkerClient = primaryClient): Remote<T> {
  handleFinalizer.register(call, call.id);
  return createProxy(call, (): WorkerClient => client);
}

type RemoteMethod = (...args: never[]) => Promise<object>;

/** Returns the handle that `target[method](...args)` resolves to. The call is made when the handle is first used. */
export function createLazyHandle<K extends string, T extends Record<K, RemoteMethod>>(
  target: T,
  method: K,
  ...args: Parameters<T[K]>
): Awaited<ReturnType<T[K]>> {
  return createRemoteHandle(createCall(getOriginCall(target), method, args)) as Awaited<ReturnType<T[K]>>;
}

/** The functions of the wasm module, as in `await core.listLearners()`. */
export const core: Remote<typeof Core> = createProxy(undefined, (): WorkerClient => primaryClient);

function acquireBackgroundClient(): WorkerClient {
  const client =
    backgroundClients.find((candidate: WorkerClient): boolean => !candidate.isBusy) ?? new WorkerClient();
  if (!backgroundClients.includes(client)) backgroundClients.push(client);
  return client;
}

/**
 * Wraps `core` or a handle so that each call executes in a separate worker, which aborting `signal` terminates.
 * Use it for any call that may be slow: `await offloadToWorker(model, signal).computeDistances(other)`.
 */
export function offloadToWorker<T extends object>(target: T, signal?: AbortSignal): T {
  return createProxy(getOriginCall(target), acquireBackgroundClient, signal) as T;
}

/** Frees the object's wasm memory without waiting for garbage collection. A later call recreates the object. */
export function releaseHandle(handle: object | undefined): void {
  const originCall = getOriginCall(handle);
  if (originCall) freeHandleInAllWorkers(originCall.id);
}
