// Selects the events of a run by their type.

import type { RunEvent } from "#core";

export type RunEventByType<T extends RunEvent["type"]> = Extract<RunEvent, { type: T }>;

export function filterEvents<T extends RunEvent["type"]>(
  events: readonly RunEvent[],
  type: T,
): RunEventByType<T>[] {
  return events.filter((event: RunEvent): event is RunEventByType<T> => event.type === type);
}

export function findLastEvent<T extends RunEvent["type"]>(
  events: readonly RunEvent[],
  type: T,
): RunEventByType<T> | undefined {
  return events.findLast((event: RunEvent): event is RunEventByType<T> => event.type === type);
}
