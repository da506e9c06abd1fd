import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Figure, FigureEdge, FigureOptions, FigureState } from "#core";
import { getErrorMessage } from "../../../engine";
import type { FigureRequest } from "../../../state/graphViews";
import type { Pair } from "../highlights";

/** A figure, and a request that gives it without searching for the numbers of states and edges. */
export interface DrawnFigure extends FigureRequest {
  figure: Figure;
}

export interface FigureJob extends FigureRequest {
  /** States and edges that must be visible. The figure changes only if one of them would be hidden. */
  requiredStates: number[];
  requiredEdges: Pair[];
}

interface FigureStatus {
  drawnFigure?: DrawnFigure;
  error?: string;
  /** The job that `drawn` or `error` belongs to. */
  job?: FigureJob;
}

/** Returns the consecutive pairs of states that `edge` represents. */
export function listEdgeSteps({ source, via, target }: FigureEdge): Pair[] {
  if (source === undefined) return [];
  const states = [source, ...via, target];
  return states.slice(1).map((next: number, index: number): Pair => [states[index], next]);
}

async function drawBaseFigure({ model, options }: FigureRequest): Promise<DrawnFigure> {
  const figure = await model.drawFigure(options);
  return { model, figure, options: { ...options, max_states: figure.max_states, coverage: figure.coverage } };
}

async function addRequiredElements(base: DrawnFigure, job: FigureJob): Promise<DrawnFigure> {
  const states = new Set(base.figure.states.map((state: FigureState): number => state.id));
  const steps = new Set(base.figure.edges.flatMap(listEdgeSteps).map(String));
  const missingStates = job.requiredStates.filter((state: number): boolean => !states.has(state));
  const missingEdges = job.requiredEdges.filter((step: Pair): boolean => !steps.has(String(step)));
  if (missingStates.length + missingEdges.length === 0) return base;
  const options: FigureOptions = { ...base.options, required_states: missingStates };
  const figure = await base.model.drawFigure({
    ...options,
    overlay_edges: missingEdges as [number, number][],
  });
  return { ...base, figure, options };
}

const serializeJob = ({ model, ...rest }: Partial<FigureJob>): string => JSON.stringify(rest);

/**
 * Draws `job` whenever its content changes. One figure is drawn at a time and only the newest job is queued, so a
 * fast slider skips intermediate figures. The previous figure is kept until the next one is ready.
 */
export function useFigure(job: FigureJob | undefined): Omit<FigureStatus, "job"> & { pending: boolean } {
  const [status, setStatus] = useState<FigureStatus>({});
  const queue = useRef<{ next?: FigureJob; isProcessing?: boolean; base?: DrawnFigure; baseKey?: string }>(
    {},
  ).current;

  const processQueue = async (): Promise<void> => {
    queue.isProcessing = true;
    for (let currentJob = queue.next; currentJob; currentJob = queue.next) {
      queue.next = undefined;
      try {
        const baseKey = JSON.stringify(currentJob.options);
        if (queue.base?.model !== currentJob.model || queue.baseKey !== baseKey) {
          [queue.base, queue.baseKey] = [await drawBaseFigure(currentJob), baseKey];
        }
        setStatus({ drawnFigure: await addRequiredElements(queue.base, currentJob), job: currentJob });
      } catch (error) {
        if (!queue.next) setStatus({ error: getErrorMessage(error), job: currentJob });
      }
    }
    queue.isProcessing = false;
  };

  const key = serializeJob(job ?? {});
  useLayoutEffect((): (() => void) => {
    queue.next = job;
    if (!queue.isProcessing) void processQueue();
    return (): void => {
      queue.next = undefined;
    };
  }, [job?.model, key]);
  const pending = !status.job || status.job.model !== job?.model || serializeJob(status.job) !== key;
  return { drawnFigure: status.drawnFigure, error: status.error, pending };
}
