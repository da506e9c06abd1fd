// Resolves the user's choices to the automaton that the Explore tab draws.

import type { FigureOptions, MemberSummary, ModelHandle, SeriesSummary, SizeSummary } from "#core";
import { useQuery } from "../../components/controls";
import { isSameState, type StateMatcher } from "../../components/graph/figure/transition";
import { learnModel, type Remote } from "../../engine";
import { importedModel, type LoadedSample, model, run } from "../../state";
import { getPanelView } from "../../state/graphViews";
import { type AutomatonChoice, automatonChoice, EXPLORE_PANEL } from "./exploreState";

type Model = Remote<ModelHandle>;

export interface ResolvedAutomaton {
  /** The current model, from which the rest was derived. */
  fullModel: Model;
  /** A model whose display automaton is the one to draw. */
  model: Model;
  /** Identifies the automaton among all that can be learned from the sample. */
  key: string;
  choice: AutomatonChoice;
  members: MemberSummary[];
  /** Whether `fullModel` has a compact series of its own. */
  hasSeries: boolean;
  /** The series and the index in its `sizes`, if a compact automaton is drawn. */
  series?: SeriesSummary;
  sizeIndex?: number;
}

/** What is known about one model. The handles are reused, so that other features can cache results by handle. */
interface ModelParts {
  series?: SeriesSummary;
  members: MemberSummary[];
  handles: Map<string, Model>;
}

const modelParts = new WeakMap<Model, ModelParts>();
const compactModels = new WeakMap<LoadedSample, Map<number, Model>>();
const seriesPositions = new WeakMap<Model, { series: SeriesSummary; index: number }>();

function hashText(text = ""): number {
  return [...text].reduce(
    (hash: number, character: string): number => (31 * hash + character.charCodeAt(0)) >>> 0,
    0,
  );
}

async function loadParts(handle: Model): Promise<ModelParts> {
  const cachedParts = modelParts.get(handle);
  if (cachedParts) return cachedParts;
  const [series, members] = await Promise.all([handle.listSizes(), handle.listMembers()]);
  const parts = { series, members, handles: new Map() };
  modelParts.set(handle, parts);
  return parts;
}

async function getOrCreate<K>(cache: Map<K, Model>, key: K, create: () => Promise<Model>): Promise<Model> {
  const handle = cache.get(key) ?? (await create());
  cache.set(key, handle);
  return handle;
}

/** Learns the compact series of the displayed run's sample, for a learner that does not provide one. */
function learnCompactModel(signal: AbortSignal): Promise<Model> | undefined {
  const displayedRun = run.peek();
  if (!displayedRun) return undefined;
  const { sample, recipe } = displayedRun;
  const cache = compactModels.get(sample) ?? new Map<number, Model>();
  compactModels.set(sample, cache);
  const compactRecipe = { learner: "compact", settings: {}, seed: recipe.seed };
  return getOrCreate(
    cache,
    recipe.seed,
    async (): Promise<Model> => (await learnModel(sample.handle, compactRecipe, { signal })).model,
  );
}

async function resolveAutomaton(
  fullModel: Model,
  choice: AutomatonChoice | undefined,
  maxStates: number | undefined,
  options: FigureOptions,
  signal: AbortSignal,
): Promise<ResolvedAutomaton> {
  const { series: ownSeries, members, handles } = await loadParts(fullModel);
  const commonFields = { fullModel, members, hasSeries: ownSeries !== undefined };
  const isMember = typeof choice === "number" && choice < members.length;
  const seriesModel = isMember
    ? undefined
    : ownSeries
      ? fullModel
      : choice === "compact" && (await learnCompactModel(signal));
  const parts = seriesModel ? await loadParts(seriesModel) : undefined;
  if (!seriesModel || !parts?.series) {
    const index = isMember
      ? choice
      : members.findIndex((member: MemberSummary): boolean => member.is_displayed);
    const key = `member ${index} of ${hashText(JSON.stringify(importedModel.peek()?.name ?? run.peek()?.recipe))}`;
    const handle = members[index].is_displayed
      ? fullModel
      : await getOrCreate(handles, key, (): Promise<Model> => fullModel.selectMember(index));
    return { ...commonFields, model: handle, key, choice: index };
  }
  const { series } = parts;
  const requestedCount =
    run.peek()?.recipe.learner === "compact" ? Number(run.peek()?.recipe.settings.states) : 0;
  const limit = maxStates ?? (requestedCount || (await seriesModel.chooseFigureSize(options)) || 1);
  const sizeIndex = Math.max(
    0,
    series.sizes.findLastIndex((size: SizeSummary): boolean => size.states <= limit),
  );
  const { states } = series.sizes[sizeIndex];
  // A compact automaton depends only on the sample and the seed.
  const key = `size ${states} of ${hashText(String(importedModel.peek()?.name ?? run.peek()?.recipe.seed))}`;
  const handle = await getOrCreate(parts.handles, key, (): Promise<Model> => seriesModel.selectSize(states));
  seriesPositions.set(handle, { series, index: sizeIndex });
  return { ...commonFields, model: handle, key, choice: "compact", series, sizeIndex };
}

/** `options` are those that fit the panel, from which the default size is chosen. */
export function useExploredAutomaton(options: FigureOptions | undefined): {
  value?: ResolvedAutomaton;
  error?: string;
  pending: boolean;
} {
  const [fullModel, choice, { maxStates }] = [
    model.value,
    automatonChoice.value,
    getPanelView(EXPLORE_PANEL),
  ];
  return useQuery(
    (signal: AbortSignal): Promise<ResolvedAutomaton> | undefined =>
      fullModel &&
      options &&
      resolveAutomaton(fullModel, choice, maxStates, { viewport: options.viewport }, signal),
    [fullModel, choice, maxStates, JSON.stringify(options?.viewport)],
  );
}

/** Matches each state of the larger automaton of a series with the state of the smaller one that it merges into. */
export function createStateMatcher(previous: Model, next: Model): StateMatcher {
  const [from, to] = [seriesPositions.get(previous), seriesPositions.get(next)];
  if (!from || from.series !== to?.series) return isSameState;
  const steps = from.series.sizes.slice(
    Math.min(from.index, to.index) + 1,
    Math.max(from.index, to.index) + 1,
  );
  const findMergedState = (state: number): number =>
    steps.reduceRight((current: number, size: SizeSummary): number => size.smaller_states[current], state);
  return (previousState: number, nextState: number): boolean =>
    from.index > to.index
      ? findMergedState(previousState) === nextState
      : findMergedState(nextState) === previousState;
}
