// The view of a Gibbs run: the current automaton, with the chains, the hidden states or the cross-validation.

import type { JSX } from "preact";
import * as v from "valibot";
import type { HiddenPosition } from "#core";
import { Card, SegmentedControl, type SelectOption } from "../../components/controls";
import { ModelCard } from "../../components/ModelCard";
import { SideCard } from "../../components/run/SideCard";
import { formatCount } from "../../lib/format";
import { findLastEvent } from "../../lib/runEvents";
import { type DisplayedRun, defineField, setView, tab, view } from "../../state";
import { ChainPlots } from "./ChainPlots";
import { ConvergenceSummary } from "./ConvergenceSummary";
import { findLatestSearches, SearchPlots, SearchSummary } from "./CrossValidation";
import { HiddenStrings, ResamplingStep, type Site } from "./HiddenStates";

type Topic = "chains" | "hidden" | "search";

const TOPICS: SelectOption<Topic>[] = [
  { value: "chains", label: "Chains" },
  { value: "hidden", label: "States" },
  { value: "search", label: "N and β" },
];

const TOPIC_HEADINGS: Record<Topic, string> = {
  chains: "Convergence",
  hidden: "One resampling step",
  search: "Cross-validation",
};

const indexSchema = v.pipe(v.number(), v.integer(), v.minValue(0));

const hiddenStateSelection = defineField<Site>({
  key: "selectedHiddenState",
  scope: "model",
  schema: v.object({ string: indexSchema, position: indexSchema }),
  initial: { string: 0, position: 0 },
  link: { description: "the selected hidden state", isDisplayed: (): boolean => tab.value === "watch" },
});

function setSelectedSite(site: Site): void {
  hiddenStateSelection.value = site;
}

export function GibbsView({ run }: { run: DisplayedRun }): JSX.Element {
  const selectedSite = hiddenStateSelection.value;
  const [searches, hidden, notice] = [
    findLatestSearches(run.events),
    findLastEvent(run.events, "hidden"),
    findLastEvent(run.events, "notice"),
  ];
  const isSearching = run.recipe.settings.search !== "none" && !findLastEvent(run.events, "schedule");
  const isAvailable: Record<Topic, boolean> = {
    chains: !isSearching,
    hidden: !!hidden?.strings.length,
    search: isSearching || searches.length > 0,
  };
  const topics = TOPICS.filter(({ value }: SelectOption<Topic>): boolean => isAvailable[value]);
  const topic = (
    topics.find(({ value }: SelectOption<Topic>): boolean => value === view.value.sampler) ?? topics[0]
  ).value;

  const site = hidden?.strings[selectedSite.string]?.positions[selectedSite.position]
    ? selectedSite
    : { string: 0, position: 0 };
  const string = topic === "hidden" ? hidden?.strings[site.string] : undefined;
  const path = [0, ...(string?.positions ?? []).map(({ state }: HiddenPosition): number => state)];

  return (
    <>
      <div class="figure-layout">
        <ModelCard
          highlights={
            string && {
              path: path.slice(site.position, site.position + 3),
              intensities: [[path[site.position + 1], 1]],
            }
          }
        />
        <SideCard label="The sampler">
          {topics.length > 1 && (
            <SegmentedControl
              label="About the sampler"
              value={topic}
              options={topics}
              onChange={(next: Topic): void => setView("sampler", next)}
            />
          )}
          <h2>{TOPIC_HEADINGS[topic]}</h2>
          {topic === "chains" && <ConvergenceSummary run={run} />}
          {string && <ResamplingStep string={string} position={site.position} />}
          {topic === "search" && <SearchSummary searches={searches} />}
          {isSearching && <p class="hint">{notice?.text}</p>}
          {run.result && (
            <p class="hint hide-when-presenting">
              The picture shows one sample from chain 1. Predictions average over all the kept samples.
            </p>
          )}
        </SideCard>
      </div>
      {topic === "hidden" && hidden && (
        <Card
          title="Hidden states of example strings"
          actions={
            <span class="hint">
              Chain 1, sweep {formatCount(hidden.sweep)}. Select a state to see how it is resampled.
            </span>
          }
        >
          <HiddenStrings strings={hidden.strings} site={site} onSelect={setSelectedSite} />
        </Card>
      )}
      {topic === "chains" && (
        <Card>
          <ChainPlots events={run.events} />
        </Card>
      )}
      {topic === "search" && searches.length > 0 && (
        <Card>
          <SearchPlots searches={searches} />
        </Card>
      )}
    </>
  );
}
