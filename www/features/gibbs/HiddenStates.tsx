// Shows the first chain's hidden states for a few strings, and the weights of one resampling step.

import type { JSX } from "preact";
import type { HiddenPosition, HiddenString, StateWeight } from "#core";
import { formatSymbol } from "../../components/graph/labels";
import { getPaletteColour } from "../../components/plot/series";
import { formatDecimal, formatProbability } from "../../lib/format";
import "./gibbs.css";

/** The index of a string, and of a position within it. */
export interface Site {
  string: number;
  position: number;
}

const START_STATE = 0;

function StateName({ state }: { state: number }): JSX.Element {
  return <i class="math">q{state}</i>;
}

interface HiddenStringsProps {
  strings: HiddenString[];
  site: Site;
  onSelect: (site: Site) => void;
}

export function HiddenStrings({ strings, site, onSelect }: HiddenStringsProps): JSX.Element {
  const renderPath = ({ positions, cut }: HiddenString, string: number): JSX.Element => (
    <li key={string}>
      <span class="hidden-state">
        <StateName state={START_STATE} />
      </span>
      {positions.map(
        ({ symbol, state }: HiddenPosition, position: number): JSX.Element => (
          <span key={position} class="hidden-step">
            <span class="hidden-symbol">{formatSymbol(symbol)}</span>
            <button
              type="button"
              class="hidden-state"
              style={{ "--state-colour": getPaletteColour(state) }}
              aria-pressed={site.string === string && site.position === position}
              aria-label={`q${state}, after symbol ${position + 1} of string ${string + 1}`}
              onClick={(): void => onSelect({ string, position })}
            >
              <StateName state={state} />
            </button>
          </span>
        ),
      )}
      <span class="hint">{cut ? "…" : "stop"}</span>
    </li>
  );
  return <ol class="hidden-strings">{strings.map(renderPath)}</ol>;
}

const formatFactor = (value: number): string => formatDecimal(value, value < 100 ? 2 : 0);

/** Shows the weights g_k with which the state at `position` would be resampled. */
export function ResamplingStep({
  string,
  position,
}: {
  string: HiddenString;
  position: number;
}): JSX.Element {
  const { symbol, state, candidates } = string.positions[position];
  const nextPosition: HiddenPosition | undefined = string.positions[position + 1];
  const renderRow = (candidate: StateWeight): JSX.Element => (
    <tr key={candidate.state} class={candidate.state === state ? "current" : undefined}>
      <th scope="row">
        <StateName state={candidate.state} />
      </th>
      {[candidate.arc_in, candidate.arc_out, candidate.total].map(
        (value: number, column: number): JSX.Element => (
          <td key={column} class="number">
            {formatFactor(value)}
          </td>
        ),
      )}
      <td
        class="number weight-bar"
        style={{
          "--bar-colour": getPaletteColour(candidate.state),
          "--bar-width": `${100 * candidate.probability}%`,
        }}
      >
        {formatProbability(candidate.probability)}
      </td>
    </tr>
  );
  return (
    <>
      <p class="resampling-path">
        <span class="hidden-state">
          <StateName state={string.positions[position - 1]?.state ?? START_STATE} />
        </span>
        <span class="hidden-symbol">{formatSymbol(symbol)}</span>
        <i class="hidden-state unknown math">k</i>
        {nextPosition ? (
          <>
            <span class="hidden-symbol">{formatSymbol(nextPosition.symbol)}</span>
            <span class="hidden-state">
              <StateName state={nextPosition.state} />
            </span>
          </>
        ) : (
          <span class="hint">{string.cut ? "…" : "stop"}</span>
        )}
      </p>
      <p class="hint">
        The sampler removes the current state, <StateName state={state} />, and draws <i>k</i> in proportion
        to <i>g</i>
        <sub>k</sub> = in × out ÷ visits. These are the counts of the transition into <i>k</i>, the transition
        out of it, and its visits in the rest of the sample, each plus the prior.
      </p>
      <table class="table weight-table">
        <thead>
          <tr>
            <th>k</th>
            <th class="number">In</th>
            <th class="number">Out</th>
            <th class="number">Visits</th>
            <th class="number">Pr(k)</th>
          </tr>
        </thead>
        <tbody>{candidates.map(renderRow)}</tbody>
      </table>
    </>
  );
}
