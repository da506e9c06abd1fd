// Typed queries on a graph that is held by a worker.

import type { GraphQuery, GraphResponse } from "#core";

/** Runs queries on one graph. Components treat a different function identity as a different graph. */
export type GraphSource = (query: GraphQuery) => Promise<GraphResponse>;

type UnionKeys<T> = T extends unknown ? keyof T : never;
type ValueAt<T, K extends string> = NonNullable<T extends { [P in K]?: infer V } ? V : never>;

/** Runs the query variant `key`, and returns the content of the response variant with the same key. */
export async function queryGraph<K extends UnionKeys<GraphQuery>>(
  source: GraphSource,
  key: K,
  query: ValueAt<GraphQuery, K>,
): Promise<ValueAt<GraphResponse, K>> {
  const response = await source({ [key]: query } as unknown as GraphQuery);
  return (response as unknown as Record<K, ValueAt<GraphResponse, K>>)[key];
}
