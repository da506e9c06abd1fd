// Builds the plot series of an `auto` run from its standings events.

import type { CandidateKindInfo, MemberScore } from "#core";
import type { DataPoint, Series } from "../../components/plot/series";
import type { RunEventByType } from "../../lib/runEvents";

export type StandingsEvent = RunEventByType<"standings">;

/** Returns one point per event, with the percentage of the work budget spent as x. */
function buildPoints(history: StandingsEvent[], getValue: (event: StandingsEvent) => number): DataPoint[] {
  return history.map((event: StandingsEvent): DataPoint => [100 * event.work, getValue(event)]);
}

/** Returns the held-out bits per symbol of the mixture and of its best single candidate. */
export function buildFitSeries(history: StandingsEvent[]): Series[] {
  const getMixtureBits = (event: StandingsEvent): number => event.held_out_bits;
  const getMinMemberBits = ({ members }: StandingsEvent): number =>
    Math.min(...members.map((member: MemberScore): number => member.held_out_bits));
  return [
    { name: "Mixture", bold: true, points: buildPoints(history, getMixtureBits) },
    { name: "Best candidate", dashed: true, paletteIndex: 7, points: buildPoints(history, getMinMemberBits) },
  ];
}

/** Returns the total weight of each kind of candidate that has had a positive weight. */
export function buildWeightSeries(history: StandingsEvent[], kinds: CandidateKindInfo[]): Series[] {
  // Stored runs can have events without `kind`. Each of their candidates then gets its own series.
  const getSeriesName = (member: MemberScore): string =>
    kinds.find(({ kind }: CandidateKindInfo): boolean => kind === member.kind)?.title ?? member.label;
  const sumWeights = (name: string, { members }: StandingsEvent): number =>
    members
      .filter((member: MemberScore): boolean => getSeriesName(member) === name)
      .reduce((sum: number, member: MemberScore): number => sum + member.weight, 0);
  const names = history
    .flatMap(({ members }: StandingsEvent): MemberScore[] => members)
    .filter(({ weight }: MemberScore): boolean => weight > 0)
    .map(getSeriesName);
  return [...new Set(names)].map(
    (name: string): Series => ({
      name,
      points: buildPoints(history, (event: StandingsEvent): number => sumWeights(name, event)),
    }),
  );
}
