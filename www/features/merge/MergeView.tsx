// The Watch tab for merging learners: the automaton at each step, the step's explanation, and plots of the run.

import type { JSX } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
import type { GraphQuery, GraphResponse, ModelHandle, ModelSummary } from "#core";
import { Button, Card, Notice, useQuery } from "../../components/controls";
import { GraphPanel } from "../../components/graph/GraphPanel";
import { ModelGraph } from "../../components/graph/ModelGraph";
import { ModelCard } from "../../components/ModelCard";
import { SearchCurve } from "../../components/plot/SearchCurve";
import { type Remote, releaseHandle } from "../../engine";
import type { DisplayedRun } from "../../state";
import { DecisionTable } from "./DecisionTable";
import { PlaybackControls } from "./PlaybackControls";
import { Recording } from "./recording";
import { getCursor, getHighlights } from "./replayPosition";
import { StepExplanation } from "./StepExplanation";
import { TestSummary } from "./TestExplanation";
import { TimelinePlots } from "./TimelinePlots";
import { type Player, usePlayer } from "./usePlayer";
import type { LoadedScene } from "./useScene";
import "./figures.css";
import "./merge.css";
import "./stepExplanation.css";

/** Recording a replay repeats the run, so a sample with more symbols than this is replayed only on request. */
const MAX_AUTO_REPLAY_SYMBOLS = 3_000_000;

/** A result with at most this many states stays in the replay's picture. A larger one gets a figure of its own. */
const MAX_REPLAYED_RESULT_STATES = 4;

function ReplayGraph({ scene }: { scene: LoadedScene }): JSX.Element {
  const { recording } = scene;
  const isResult = scene.position.step > recording.timeline.stepCount;
  const cursor = getCursor(scene);
  const source = useCallback(
    (query: GraphQuery): Promise<GraphResponse> =>
      isResult ? recording.model.queryGraph(query) : recording.replay.queryGraph(cursor, query),
    [recording, isResult, cursor.completedStepCount, cursor.foldedPairCount],
  );
  const stateCount =
    useQuery((): Promise<ModelSummary> => recording.model.headline(), [recording.model]).value?.states ?? 0;
  if (isResult && stateCount > MAX_REPLAYED_RESULT_STATES) {
    return <ModelGraph model={recording.model} resetKey={recording.run.sample} labelMode="counts" />;
  }
  return <GraphPanel source={source} resetKey={recording.run.sample} highlights={getHighlights(scene)} />;
}

function Replay({ recording }: { recording: Recording }): JSX.Element {
  const player: Player = usePlayer(recording);
  const { scene } = player;
  return (
    <>
      <div class="figure-layout merge-layout">
        <Card class="merge-graph">
          <TestSummary player={player} />
          {scene ? <ReplayGraph scene={scene} /> : <div class="graph" aria-busy="true" />}
          <PlaybackControls player={player} timeline={recording.timeline} />
        </Card>
        <StepExplanation player={player} />
      </div>
      <div class="columns hide-when-presenting">
        <TimelinePlots player={player} timeline={recording.timeline} />
        <DecisionTable player={player} recording={recording} />
        <SearchCurve run={recording.run} />
      </div>
    </>
  );
}

export function MergeView({ run }: { run: DisplayedRun }): JSX.Element {
  const model: Remote<ModelHandle> | undefined = run.result?.model;
  const [requestedRunId, setRequestedRunId] = useState<number>();
  const shouldRecord = run.sample.reading.symbols <= MAX_AUTO_REPLAY_SYMBOLS || requestedRunId === run.id;
  const { value: recording, error } = useQuery(
    (): Promise<Recording> | undefined => (model && shouldRecord ? Recording.create(run, model) : undefined),
    [model, shouldRecord],
  );
  useEffect((): (() => void) => (): void => releaseHandle(recording?.replay), [recording]);

  if (recording) return <Replay recording={recording} />;
  if (model && shouldRecord && !error) return <p class="empty-state merge-loading">Recording the merges…</p>;
  return (
    <>
      {error && <Notice tone="error">The merges could not be replayed: {error}</Notice>}
      {model && !shouldRecord && (
        <Notice>
          On a sample this large, a replay takes as long as learning did.{" "}
          <Button small icon="play" onClick={(): void => setRequestedRunId(run.id)}>
            Replay the merges
          </Button>
        </Notice>
      )}
      <ModelCard />
      <SearchCurve run={run} />
    </>
  );
}
