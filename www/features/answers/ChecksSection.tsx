// Whether strings that are simulated from the automaton and from the full model resemble the sample.

import type { JSX } from "preact";
import type { CheckCell, CheckReport, CheckTable, Simulation } from "#core";
import { Button, Dialog, Notice, useQuery } from "../../components/controls";
import { saveCsv } from "../../components/plot/csv";
import type { Nouns } from "../../lib/nouns";
import { model, setView, showError, view } from "../../state";
import { CheckPlot, formatCheckTitle, SOURCE_STYLES } from "./CheckPlot";
import type { AnswerContext } from "./context";

const SEED = 1;

function Conclusions({ report }: { report: CheckReport }): JSX.Element {
  const renderConclusion = (text: string, index: number): JSX.Element => (
    <Notice key={text} tone={report.simulations[index].worst ? "warning" : "info"}>
      {text}
    </Notice>
  );
  return <>{report.conclusions.map(renderConclusion)}</>;
}

function saveReport({ tables, simulations }: CheckReport, nouns: Nouns): Promise<void> {
  const listRows = (table: CheckTable): (string | number)[][] =>
    table.cells.map(({ label, observed, simulated }: CheckCell): (string | number)[] => [
      formatCheckTitle(table, nouns),
      label,
      observed,
      ...simulated,
    ]);
  const names = simulations.map(({ source }: Simulation): string => SOURCE_STYLES[source].name);
  return saveCsv("checks", [["Check", "Value", "Sample", ...names], ...tables.flatMap(listRows)]);
}

function CheckDialog({ report, nouns }: { report: CheckReport; nouns: Nouns }): JSX.Element {
  const hasLengthAxis = ({ kind }: CheckTable): boolean => kind === "lengths" || kind === "runs";
  const renderPlot = (table: CheckTable): JSX.Element => (
    <CheckPlot
      key={`${table.kind} ${table.symbol}`}
      table={table}
      simulations={report.simulations}
      nouns={nouns}
    />
  );
  return (
    <Dialog title="Model checks" onClose={(): void => setView("checks", undefined)}>
      <Conclusions report={report} />
      <div class="check-plots">{report.tables.filter(hasLengthAxis).map(renderPlot)}</div>
      <div class="check-plots">
        {report.tables.filter((table: CheckTable): boolean => !hasLengthAxis(table)).map(renderPlot)}
      </div>
      <div class="row">
        <Button icon="download" onClick={(): void => void saveReport(report, nouns).catch(showError)}>
          Save the numbers as CSV
        </Button>
      </div>
    </Dialog>
  );
}

export function ChecksSection({ context }: { context: AnswerContext }): JSX.Element {
  const [{ sample, nouns }, fullModel] = [context, model.value];
  const {
    value: report,
    error,
    pending,
  } = useQuery(
    (): Promise<CheckReport> | undefined =>
      sample && fullModel && context.model.checkModel(fullModel, sample.handle, SEED),
    [context.model, fullModel, sample],
  );
  const worstTable = report?.tables[report.simulations[0].worst?.[0] ?? 0];
  return (
    <section class="answer-section" aria-label="Checks" aria-busy={pending}>
      <p class="hint">
        {sample
          ? `A good model generates ${nouns.strings} like those in the sample. This is the worst mismatch in their lengths, ${nouns.symbols}, runs, pairs and triples.`
          : "To check a model against its sample, learn it here. An imported model has no sample."}
      </p>
      {error && <Notice tone="error">{error}</Notice>}
      {report && worstTable && (
        <>
          <Conclusions report={report} />
          <Button small onClick={(): void => setView("checks", "all")}>
            Show all plots…
          </Button>
          <CheckPlot table={worstTable} simulations={report.simulations} nouns={nouns} />
          {view.value.checks === "all" && <CheckDialog report={report} nouns={nouns} />}
        </>
      )}
    </section>
  );
}
