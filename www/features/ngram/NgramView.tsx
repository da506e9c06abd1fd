// The view of an n-gram learner's run: the context tree with its pruned contexts, and the resulting
// automaton.

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { ContextBox, ContextDetail, ContextTreeHandle, ModelHandle } from "#core";
import { Card, Notice, useQuery } from "../../components/controls";
import { ModelCard } from "../../components/ModelCard";
import { type DataPoint, Plot, type Series } from "../../components/plot/Plot";
import { SearchCurve } from "../../components/plot/SearchCurve";
import { core, type Remote, releaseHandle } from "../../engine";
import { formatCount, pluralize } from "../../lib/format";
import { type DisplayedRun, setView, view } from "../../state";
import { ContextCard } from "./ContextCard";
import { ContextBreadcrumbs, Icicle } from "./Icicle";
import "./ngram.css";

const LEVEL_COUNT = 6;

type ContextCounts = [kept: number, pruned: number];

interface LoadedTree {
  handle: Remote<ContextTreeHandle>;
  countsByLength: ContextCounts[];
}

async function loadContextTree(run: DisplayedRun, model: Remote<ModelHandle>): Promise<LoadedTree> {
  const handle = await core.buildContextTree(
    run.sample.handle,
    run.learner.name,
    (await model.headline()).settings,
    run.recipe.seed,
  );
  return { handle, countsByLength: await handle.countContexts() };
}

function ContextCountPlot({ countsByLength }: { countsByLength: ContextCounts[] }): JSX.Element {
  const buildSeries = (name: string, index: 0 | 1): Series => ({
    name,
    style: "both",
    dashed: index === 1,
    points: countsByLength
      .map((counts: ContextCounts, length: number): DataPoint => [length, counts[index]])
      .filter(([, count]: DataPoint): boolean => count > 0),
  });
  const nonEmptySeries = [buildSeries("Kept", 0), buildSeries("Pruned", 1)].filter(
    ({ points }: Series): boolean => points.length > 0,
  );
  return (
    <Card>
      <Plot
        title="Contexts by length"
        x={{ label: "Context length" }}
        y={{ label: "Contexts", log: true }}
        series={nonEmptySeries}
      />
    </Card>
  );
}

function ContextTreeExplorer({ tree: { handle, countsByLength } }: { tree: LoadedTree }): JSX.Element {
  const focusedContext = Number(view.value.context) || 0;
  const { value } = useQuery(
    (): Promise<[ContextBox[], ContextDetail]> =>
      Promise.all([handle.layoutBoxes(focusedContext, LEVEL_COUNT), handle.describeContext(focusedContext)]),
    [handle, focusedContext],
  );
  const focusContext = (id: number): void => setView("context", id || undefined);
  const sumCounts = (index: 0 | 1): number =>
    countsByLength.reduce((sum: number, counts: ContextCounts): number => sum + counts[index], 0);
  return (
    <div class="figure-layout ngram-layout">
      <Card
        title="Context tree"
        actions={value && <ContextBreadcrumbs path={value[1].path} onOpen={focusContext} />}
      >
        {value && <Icicle boxes={value[0]} onOpen={focusContext} />}
        <p class="row hint ngram-legend">
          <span class="kept">{pluralize(sumCounts(0), "context")} kept</span>
          {sumCounts(1) > 0 && <span class="pruned">{formatCount(sumCounts(1))} pruned</span>}
          Click a context to zoom in. Each column adds one earlier symbol. The height of a box shows its
          frequency, and ▸ marks the start of a string.
        </p>
      </Card>
      {value && <ContextCard detail={value[1]} onOpen={focusContext} />}
    </div>
  );
}

export function NgramView({ run }: { run: DisplayedRun }): JSX.Element {
  const model = run.result?.model;
  const { value: tree, error } = useQuery(
    (): Promise<LoadedTree> | undefined => model && loadContextTree(run, model),
    [model],
  );
  useEffect((): (() => void) => (): void => releaseHandle(tree?.handle), [tree]);
  return (
    <>
      {error && <Notice tone="error">The context tree could not be drawn: {error}</Notice>}
      {tree ? (
        <ContextTreeExplorer tree={tree} />
      ) : (
        model && !error && <p class="empty-state ngram-layout">Drawing the context tree…</p>
      )}
      <ModelCard />
      <div class="columns hide-when-presenting">
        {tree && <ContextCountPlot countsByLength={tree.countsByLength} />}
        <SearchCurve run={run} />
      </div>
    </>
  );
}
