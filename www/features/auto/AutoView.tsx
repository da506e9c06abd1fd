// The view of an `auto` run: the displayed automaton, the candidates, and the mixture's fit and weights over time.

import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import * as v from "valibot";
import type { CandidateKindInfo, MemberScore, MemberSummary, ModelHandle } from "#core";
import { Card, Notice, useQuery } from "../../components/controls";
import { Plot } from "../../components/plot/Plot";
import { type ModelPart, ModelPartCard } from "../../components/run/ModelPartCard";
import { PLOT_HEIGHT } from "../../components/run/runPlots";
import { SideCard } from "../../components/run/SideCard";
import { core, type Remote } from "../../engine";
import { formatBits, formatCount, formatIntegerPercent, formatPercent, pluralize } from "../../lib/format";
import { filterEvents, type RunEventByType } from "../../lib/runEvents";
import type { DisplayedRun } from "../../state";
import { defineField } from "../../state/fields";
import { buildFitSeries, buildWeightSeries, type StandingsEvent } from "./mixtureSeries";

/** A smaller relative difference in bits between the displayed member and the mixture is not reported. */
const MIN_REPORTED_EXCESS = 0.0005;

/** The label of the member to draw. If it is undefined, the model's display automaton is drawn. */
const watchedMember: Signal<string | undefined> = defineField<string | undefined>({
  key: "watchedMember",
  scope: "model",
  schema: v.optional(v.pipe(v.string(), v.maxLength(200))),
  initial: undefined,
  link: { description: "the view of the automaton" },
});

/** The model does not store the other candidates, so they cannot be drawn. */
const isInModel = (member: MemberScore): boolean => member.drawn || member.weight > 0;

function createMemberPart({ label }: MemberScore): ModelPart {
  const select = async (fullModel: Remote<ModelHandle>): Promise<Remote<ModelHandle> | undefined> => {
    const index = (await fullModel.listMembers()).findIndex(
      (member: MemberSummary): boolean => member.label === label,
    );
    return index < 0 ? undefined : fullModel.selectMember(index);
  };
  return { title: label, select };
}

interface StandingsProps {
  standings: StandingsEvent;
  /** The member in the picture. */
  displayed: MemberScore;
}

function DisplayedMemberSummary({ standings, displayed }: StandingsProps): JSX.Element {
  const mixtureBits = standings.held_out_bits;
  const excessFraction = displayed.held_out_bits / mixtureBits - 1;
  return (
    <p>
      The picture shows <strong>{displayed.label}</strong>, which has {pluralize(displayed.states, "state")}.
      By itself, it needs {formatBits(displayed.held_out_bits)} bits per held-out symbol
      {excessFraction >= MIN_REPORTED_EXCESS
        ? `, which is ${formatPercent(excessFraction)} more than the mixture's ${formatBits(mixtureBits)}.`
        : ", and the mixture is no more accurate."}
    </p>
  );
}

function CandidateTable({ standings, displayed }: StandingsProps): JSX.Element {
  const selectMember = (member: MemberScore): void => {
    watchedMember.value = member.drawn ? undefined : member.label;
  };
  const rankedMembers = standings.members.toSorted(
    (left: MemberScore, right: MemberScore): number =>
      right.weight - left.weight || left.held_out_bits - right.held_out_bits,
  );
  return (
    <table class="table weight-table">
      <caption class="hint hide-when-presenting">
        The picture shows the automaton in bold. Select another member to draw it.
      </caption>
      <thead>
        <tr>
          <th>
            Candidate <span class="hint">(states)</span>
          </th>
          <th class="number">Bits</th>
          <th class="number">Weight</th>
        </tr>
      </thead>
      <tbody>
        {rankedMembers.map(
          (member: MemberScore): JSX.Element => (
            <tr key={member.label} class={member === displayed ? "current" : undefined}>
              <th scope="row">
                {isInModel(member) ? (
                  <button
                    type="button"
                    class="link"
                    aria-pressed={member === displayed}
                    onClick={(): void => selectMember(member)}
                  >
                    {member.label}
                  </button>
                ) : (
                  member.label
                )}{" "}
                <span class="hint">({formatCount(member.states)})</span>
              </th>
              <td class="number">{formatBits(member.held_out_bits)}</td>
              <td
                class="number weight-bar"
                style={{ "--bar-colour": "var(--accent)", "--bar-width": `${100 * member.weight}%` }}
              >
                {formatIntegerPercent(member.weight)}
              </td>
            </tr>
          ),
        )}
      </tbody>
    </table>
  );
}

export function AutoView({ run }: { run: DisplayedRun }): JSX.Element {
  const { value: kinds, error } = useQuery((): Promise<CandidateKindInfo[]> => core.listCandidateKinds(), []);
  const history = filterEvents(run.events, "standings");
  const latestStandings = history.at(-1);
  const isFinished = run.status === "finished";
  const otherMember = latestStandings?.members.find(
    (member: MemberScore): boolean =>
      member.label === watchedMember.value && isInModel(member) && !member.drawn,
  );
  const displayed =
    otherMember ?? latestStandings?.members.find((member: MemberScore): boolean => member.drawn);
  const xAxis = { label: "% of the work budget", min: 0, max: isFinished ? undefined : 100 };
  return (
    <>
      <div class="figure-layout">
        <ModelPartCard part={otherMember && createMemberPart(otherMember)} />
        <SideCard label="The mixture">
          <h2>The mixture</h2>
          {filterEvents(run.events, "notice").map(
            ({ text }: RunEventByType<"notice">): JSX.Element => (
              <p key={text}>{text}</p>
            ),
          )}
          {/* A finished run has a notice that describes the display automaton. */}
          {latestStandings && displayed && (otherMember || !isFinished) && (
            <DisplayedMemberSummary standings={latestStandings} displayed={displayed} />
          )}
          {latestStandings && displayed && (
            <CandidateTable standings={latestStandings} displayed={displayed} />
          )}
        </SideCard>
      </div>
      {latestStandings && (
        <Card>
          <div class="plot-grid">
            <Plot
              title="Held-out fit"
              x={xAxis}
              y={{ label: "bits per symbol" }}
              series={buildFitSeries(history)}
              height={PLOT_HEIGHT}
            />
            {error && <Notice tone="error">The mixture weights could not be plotted: {error}</Notice>}
            {kinds && (
              <Plot
                title="Mixture weights"
                x={xAxis}
                y={{ label: "weight in the mixture", min: 0, max: 1 }}
                series={buildWeightSeries(history, kinds)}
                height={PLOT_HEIGHT}
              />
            )}
          </div>
        </Card>
      )}
    </>
  );
}
