import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { StepSummary } from "#core";
import { Card, Menu, MenuItem, useQuery } from "../../components/controls";
import { offloadToWorker } from "../../engine";
import { downloadFile } from "../../lib/download";
import { formatCount } from "../../lib/format";
import { showError } from "../../state";
import type { Recording } from "./recording";
import { StateChip } from "./StateChip";
import type { Player } from "./usePlayer";

const ROWS_PER_PAGE = 6;

/** Lists the page of decisions that contains the current step, with a menu that exports all decisions. */
export function DecisionTable({ player, recording }: { player: Player; recording: Recording }): JSX.Element {
  const { step } = player.position;
  const pageIndex = Math.floor(Math.max(0, Math.min(step, recording.timeline.stepCount) - 1) / ROWS_PER_PAGE);
  const { value: summaries = [] } = useQuery(
    (): Promise<StepSummary[]> =>
      recording.replay.summarizeSteps(pageIndex * ROWS_PER_PAGE + 1, ROWS_PER_PAGE),
    [recording, pageIndex],
  );
  const [isSaving, setIsSaving] = useState(false);
  const saveDecisions = async (method: "exportCsv" | "exportLatex", fileName: string): Promise<void> => {
    setIsSaving(true);
    try {
      downloadFile(fileName, await offloadToWorker(recording.replay)[method](), "text/plain");
    } catch (error) {
      showError(error);
    }
    setIsSaving(false);
  };
  const showStep = (selectedStep: number): void => {
    player.seek({ step: selectedStep, phase: "test" });
    document.querySelector(".merge-layout")?.scrollIntoView({ block: "nearest" });
  };
  const renderRow = (summary: StepSummary): JSX.Element => (
    <tr key={summary.step} aria-current={summary.step === step ? "step" : undefined}>
      <td>
        <button type="button" class="link" onClick={(): void => showStep(summary.step)}>
          Step {formatCount(summary.step)}
        </button>
      </td>
      {player.hidesVerdicts && summary.step >= step ? (
        <td colSpan={2}>?</td>
      ) : (
        <>
          <td>
            <StateChip state={{ label: summary.blue }} kind="blue" />
          </td>
          <td>
            {{ merge: "merged into ", promote: "promoted", withdraw: "withdrawn" }[summary.kind]}
            {summary.red !== undefined && <StateChip state={{ label: summary.red }} kind="red" />}{" "}
            {summary.overruled && <span class="badge tone-warning">overruled</span>}
          </td>
        </>
      )}
    </tr>
  );
  const menu = (
    <Menu small label={isSaving ? "Saving…" : "Save"} disabled={isSaving}>
      <MenuItem onSelect={(): void => void saveDecisions("exportCsv", "decisions.csv")}>
        Decisions as CSV
      </MenuItem>
      <MenuItem onSelect={(): void => void saveDecisions("exportLatex", "decisions.tex")}>
        Decisions as a LaTeX table
      </MenuItem>
    </Menu>
  );
  return (
    <Card title="Decisions" actions={menu} class="decisions">
      <table class="table">
        <thead class="visually-hidden">
          <tr>
            <th>Step</th>
            <th>Blue state</th>
            <th>Decision</th>
          </tr>
        </thead>
        <tbody>{summaries.map(renderRow)}</tbody>
      </table>
    </Card>
  );
}
