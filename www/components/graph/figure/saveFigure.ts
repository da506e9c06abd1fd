import type { FigureFormat } from "#core";
import { downloadFile } from "../../../lib/download";
import { showMessage } from "../../../state";
import { type FigureRequest, isKeyExported } from "../../../state/graphViews";
import { dismissMessage } from "../../../state/messages";
import { saveSvgText } from "../../plot/image";

export type FigureFileFormat = FigureFormat | "png";

/** Saves the figure of `request`, without highlights, on a white background. */
export async function saveFigure({ model, options }: FigureRequest, format: FigureFileFormat): Promise<void> {
  const { text, notices } = await model.exportFigure(
    options,
    format === "png" ? "svg" : format,
    isKeyExported.peek(),
  );
  if (format === "svg" || format === "png") await saveSvgText(text, "automaton", format);
  else downloadFile(format === "tikz" ? "automaton.tex" : "automaton.dot", text);
  if (notices.length > 0) showMessage({ topic: "export", tone: "info", text: notices.join(" ") });
  else dismissMessage("export");
}
