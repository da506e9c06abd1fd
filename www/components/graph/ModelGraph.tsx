import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { LabelMode, ModelHandle } from "#core";
import type { Remote } from "../../engine";
import type { GraphSelection } from "../../state/explore";
import { getPanelView, MAX_FIGURE_STATES, updatePanelView } from "../../state/graphViews";
import { MenuItem } from "../controls";
import { FigurePanel, type FigurePanelProps } from "./figure/FigurePanel";
import type { DrawnFigure } from "./figure/useFigure";

const DETAIL_STEP = 1.5;

interface ModelGraphProps extends Pick<FigurePanelProps, "title" | "highlights" | "resetKey"> {
  model: Remote<ModelHandle>;
  labelMode?: LabelMode;
}

/** Shows the display automaton of `model`. The graph without a `title` is that of the current model. */
export function ModelGraph({
  model,
  title,
  labelMode = "probabilities",
  resetKey = model,
  highlights,
}: ModelGraphProps): JSX.Element {
  const panel = title ?? "model";
  const [drawnFigure, setDrawnFigure] = useState<DrawnFigure>();
  const { selection, maxStates, coverage } = getPanelView(panel);
  const figure = drawnFigure?.figure;
  const stateCount = figure?.states.length ?? 1;
  const scaleStates = (factor: number): void =>
    updatePanelView(panel, { maxStates: Math.min(MAX_FIGURE_STATES, Math.ceil(stateCount * factor)) });
  const fullCoverage = figure?.coverage_steps.at(-1);
  return (
    <FigurePanel
      panel={panel}
      model={model}
      title={title}
      highlights={highlights}
      labelMode={labelMode}
      resetKey={resetKey}
      isMain={title === undefined}
      hasStateCard
      selection={selection}
      onSelect={(next: GraphSelection | undefined): void => updatePanelView(panel, { selection: next })}
      onDraw={setDrawnFigure}
      controls={<p class="hint graph-summary">{figure?.caption}</p>}
      viewMenuItems={
        <>
          <MenuItem
            disabled={stateCount >= Math.min(MAX_FIGURE_STATES, figure?.total_state_count ?? 0)}
            onSelect={(): void => scaleStates(DETAIL_STEP)}
          >
            More states
          </MenuItem>
          <MenuItem disabled={stateCount <= 2} onSelect={(): void => scaleStates(1 / DETAIL_STEP)}>
            Fewer states
          </MenuItem>
          <MenuItem
            disabled={figure?.coverage === fullCoverage}
            onSelect={(): void => updatePanelView(panel, { coverage: 1 })}
          >
            Show the rare edges
          </MenuItem>
          <MenuItem
            disabled={maxStates === undefined && coverage === undefined}
            onSelect={(): void => updatePanelView(panel, { maxStates: undefined, coverage: undefined })}
          >
            Reset the picture
          </MenuItem>
        </>
      }
    />
  );
}
