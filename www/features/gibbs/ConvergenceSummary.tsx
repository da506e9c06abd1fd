// The convergence assessment of the chains, with the diagnostics behind it.

import type { JSX } from "preact";
import type { ConvergenceDiagnostic, ConvergenceStatus } from "#core";
import { Notice } from "../../components/controls";
import { formatCount, formatFixed } from "../../lib/format";
import { findLastEvent } from "../../lib/runEvents";
import type { Tone } from "../../lib/tone";
import type { DisplayedRun } from "../../state";

const TONES: Record<ConvergenceStatus, Tone> = {
  converged: "success",
  "not-converged": "warning",
  "cannot-tell": "info",
};

export function ConvergenceSummary({ run }: { run: DisplayedRun }): JSX.Element {
  const [schedule, latest] = [
    findLastEvent(run.events, "schedule"),
    findLastEvent(run.events, "convergence"),
  ];
  if (!schedule || !latest) return <p class="hint">Convergence is assessed once the chains are running.</p>;
  const { sweep, verdict } = latest;
  const isBurningIn = sweep <= schedule.burn_in && sweep < schedule.sweeps;
  return (
    <>
      <p class="hint">
        Sweep {formatCount(sweep)} of {formatCount(schedule.sweeps)}. The first{" "}
        {formatCount(schedule.burn_in)} sweeps are the burn-in, and are discarded. A dashed line in the plots
        marks its end.
      </p>
      <Notice tone={TONES[verdict.status]}>
        {isBurningIn ? "Convergence cannot be assessed until the burn-in has ended." : verdict.text}
      </Notice>
      <table class="table diagnostics">
        <thead>
          <tr>
            <th>Quantity</th>
            <th class="number">R-hat</th>
            <th class="number">Effective draws</th>
          </tr>
        </thead>
        <tbody>
          {verdict.diagnostics.map(
            ({ quantity, r_hat, effective_size }: ConvergenceDiagnostic): JSX.Element => (
              <tr key={quantity}>
                <td>{quantity}</td>
                <td class="number">{r_hat === undefined ? "–" : formatFixed(r_hat, 3)}</td>
                <td class="number">{effective_size === undefined ? "–" : formatCount(effective_size)}</td>
              </tr>
            ),
          )}
        </tbody>
      </table>
      <p class="hint hide-when-presenting">
        R-hat is close to 1 when all chains, and both halves of each chain, have the same distribution. The
        effective draws are the number of independent draws that would be equally informative. State numbers
        are arbitrary, so only quantities that do not depend on them are checked.
      </p>
    </>
  );
}
