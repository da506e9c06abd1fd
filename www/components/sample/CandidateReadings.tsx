import type { JSX } from "preact";
import type { CandidateReading, ReadChoices, ReadOptions } from "#core";
import { Button } from "../controls";
import { SamplePreview } from "./SamplePreview";
import "./sample-parsing.css";

interface Props {
  /** What the error of an ambiguous file offers. */
  choices: ReadChoices | undefined;
  /** The read options with which the error occurred. */
  options: Partial<ReadOptions>;
  maxPreviewRows?: number;
  onChange: (options: Partial<ReadOptions>) => void;
}

/** Shows the plausible readings of a file side by side, each with a preview and a button that selects it. */
export function CandidateReadings({
  choices,
  options,
  maxPreviewRows = 5,
  onChange,
}: Props): JSX.Element | null {
  if (!choices?.candidates.length) return null;
  const renderCandidate = (candidate: CandidateReading): JSX.Element => (
    <li key={JSON.stringify(candidate.options)} class="candidate-reading">
      <strong>{candidate.label}</strong>
      <p class="hint">{candidate.sentence}</p>
      <SamplePreview rows={candidate.preview.slice(0, maxPreviewRows)} />
      <Button small onClick={(): void => onChange({ ...options, ...candidate.options })}>
        Read it this way<span class="visually-hidden">: {candidate.label}</span>
      </Button>
    </li>
  );
  return (
    <ul class="candidate-readings" aria-label="Possible readings">
      {choices.candidates.map(renderCandidate)}
    </ul>
  );
}
