import type { JSX } from "preact";
import { formatBits } from "../../lib/format";
import { filterEvents, findLastEvent, type RunEventByType } from "../../lib/runEvents";
import { run } from "../../state";

/** Shows the held-out bits per symbol of each chain of the current run, and of their averaged prediction. */
export function ChainAverage(): JSX.Element | null {
  const events = run.value?.events ?? [];
  const averageEvent = findLastEvent(events, "average");
  if (!averageEvent) return null;
  const chainBits = filterEvents(events, "chain").flatMap(
    ({ sweep, held_out_bits: bits }: RunEventByType<"chain">): number[] =>
      sweep === averageEvent.sweep && bits !== undefined ? [bits] : [],
  );
  return (
    <output>
      On the held-out strings of the plot, the chains need{" "}
      {chainBits.map((bits: number): string => formatBits(bits)).join(", ")} bits per symbol. Their average
      needs {formatBits(averageEvent.held_out_bits)}.
    </output>
  );
}
