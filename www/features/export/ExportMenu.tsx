// The menu that saves the current model in each format, and reports what a format omits.

import type { JSX } from "preact";
import type { ModelFormat } from "#core";
import { Menu, MenuHeading, MenuItem } from "../../components/controls";
import { saveGraph } from "../../components/graph/export";
import { type FigureFileFormat, saveFigure } from "../../components/graph/figure/saveFigure";
import { useModelSummary } from "../../components/useModelSummary";
import { getErrorCode, getErrorMessage, offloadToWorker } from "../../engine";
import { downloadFile } from "../../lib/download";
import { model, showError, showMessage } from "../../state";
import { mainFigure } from "../../state/graphViews";
import { dismissMessage } from "../../state/messages";

interface ExportFormat {
  format: ModelFormat;
  label: string;
  hint: string;
  fileName: string;
}

const NATIVE_FORMAT: ExportFormat = {
  format: "json",
  label: "PFA Lab model",
  hint: "An exact copy that you can open again",
  fileName: "model.json",
};
const AUTOMATON_FORMATS: ExportFormat[] = [
  {
    format: "pautomac",
    label: "PAutomaC",
    hint: "The competition’s model format",
    fileName: "model.pautomac_model.txt",
  },
  { format: "treba", label: "treba", hint: "An .fsm file", fileName: "model.fsm" },
  {
    format: "openfst",
    label: "OpenFst",
    hint: "A text file and its symbol table",
    fileName: "model.fst.txt",
  },
];
const FIGURE_FORMATS: { format: FigureFileFormat; label: string; hint: string }[] = [
  { format: "svg", label: "SVG", hint: "An image for any size" },
  { format: "png", label: "PNG", hint: "An image for slides" },
  { format: "tikz", label: "TikZ", hint: "A LaTeX document" },
  { format: "dot", label: "DOT", hint: "A file for Graphviz" },
];
/** The space for a figure that is not on screen, in layout units. */
const PAGE_VIEWPORT = { x: 760, y: 800 };

async function saveModel(exportFormat: ExportFormat, isUnsmoothed = false): Promise<void> {
  if (!model.value) return;
  const { format, fileName } = exportFormat;
  dismissMessage("export");
  try {
    const handle = format === "json" ? model.value : (mainFigure.value?.model ?? model.value);
    const { text, symbols, notices } = await offloadToWorker(handle).exportModel(format, isUnsmoothed);
    downloadFile(fileName, text);
    const symbolFileName = format === "openfst" ? "model.syms" : `${fileName}.syms`;
    if (symbols) downloadFile(symbolFileName, symbols);
    const savedFiles = symbols ? `${fileName} and its symbol table, ${symbolFileName}` : fileName;
    if (notices.length > 0)
      showMessage({ topic: "export", tone: "info", text: `Saved ${savedFiles}. ${notices.join(" ")}` });
  } catch (error) {
    const canRetry = !isUnsmoothed && getErrorCode(error) === "too-many-exported-arcs";
    const retryAction = {
      label: "Export without smoothing",
      onClick: (): void => void saveModel(exportFormat, true),
    };
    const text = `${fileName} was not saved: ${getErrorMessage(error)}.`;
    showMessage({ topic: "export", tone: "error", text, action: canRetry ? retryAction : undefined });
  }
}

/** Saves the figure on screen, or else the merge replay's graph, or else a figure of the model that fits a page. */
async function exportModelImage(format: FigureFileFormat): Promise<void> {
  if (mainFigure.value) return saveFigure(mainFigure.value, format);
  if ((format === "svg" || format === "png") && saveGraph(format)) return dismissMessage("export");
  if (model.value)
    await saveFigure(
      { model: model.value, options: { viewport: PAGE_VIEWPORT, label_mode: "probabilities" } },
      format,
    );
}

function renderMenuItem(exportFormat: ExportFormat): JSX.Element {
  return (
    <MenuItem
      key={exportFormat.format}
      hint={exportFormat.hint}
      onSelect={(): void => void saveModel(exportFormat)}
    >
      {exportFormat.label}
    </MenuItem>
  );
}

export function ExportMenu(): JSX.Element {
  const isMixture = useModelSummary()?.is_mixture;
  return (
    <Menu label="Export" class="hide-when-presenting" disabled={!model.value}>
      <MenuHeading>Model</MenuHeading>
      {renderMenuItem(NATIVE_FORMAT)}
      {isMixture && <MenuHeading>Only the automaton in the graph</MenuHeading>}
      {AUTOMATON_FORMATS.map(renderMenuItem)}
      <MenuHeading>The picture</MenuHeading>
      {FIGURE_FORMATS.map(
        ({ format, label, hint }: (typeof FIGURE_FORMATS)[number]): JSX.Element => (
          <MenuItem
            key={format}
            hint={hint}
            onSelect={(): void => void exportModelImage(format).catch(showError)}
          >
            {label}
          </MenuItem>
        ),
      )}
    </Menu>
  );
}
