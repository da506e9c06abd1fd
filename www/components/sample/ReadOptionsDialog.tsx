import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import type { ParseReport, ReadChoices, ReadOptions } from "#core";
import type { Source } from "../../state";
import { Button, Dialog, Notice } from "../controls";
import { CandidateReadings } from "./CandidateReadings";
import { ReadOptionsForm } from "./ReadOptionsForm";
import "./sample-parsing.css";

interface Props {
  title: string;
  source: Source;
  /** The result of parsing `source`: a report, or an error with the choices that it offers. */
  report?: ParseReport;
  error?: string;
  choices?: ReadChoices;
  /** The summary of `report`. */
  children?: ComponentChildren;
  onChange: (options: Partial<ReadOptions>) => void;
  onClose: () => void;
}

/** Shows how a sample is read, with the form that changes it. An ambiguous file's candidate readings come first. */
export function ReadOptionsDialog(props: Props): JSX.Element {
  const { title, source, report, error, choices, children, onChange, onClose } = props;
  // While a changed option is being applied there is no result, and the form keeps the columns of the previous one.
  const lastChoices = useRef(choices);
  if (report || error) lastChoices.current = choices;
  const hasCandidates = Boolean(error && choices?.candidates.length);
  const errorNotice = error && (
    <Notice tone="error">
      <p class="read-error">{error}</p>
    </Notice>
  );
  return (
    <Dialog title={title} onClose={onClose}>
      {hasCandidates && errorNotice}
      {hasCandidates && <CandidateReadings choices={choices} options={source.options} onChange={onChange} />}
      {hasCandidates && <h3>Or set the options yourself</h3>}
      <ReadOptionsForm
        options={source.options}
        reading={error ? undefined : report}
        choices={lastChoices.current}
        hasEncoding={source.content instanceof Blob}
        onChange={onChange}
      />
      {error ? !hasCandidates && errorNotice : children}
      <Button variant={error ? undefined : "primary"} onClick={onClose}>
        {error ? "Cancel" : "Done"}
      </Button>
    </Dialog>
  );
}
