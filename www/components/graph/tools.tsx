// The controls that the merge replay's graph and the figure of a finished automaton share.

import type { JSX } from "preact";
import type { LabelMode } from "#core";
import { type DisplayMode, getPanelView, selectedLabelMode, updatePanelView } from "../../state/graphViews";
import { Button, SegmentedControl, type SelectOption } from "../controls";
import { ZOOM_STEP } from "./keyboard";
import type { Zoom } from "./useZoom";

const DISPLAY_MODE_OPTIONS: SelectOption<DisplayMode>[] = [
  { value: "graph", label: "Graph" },
  { value: "matrix", label: "Matrix" },
  { value: "table", label: "Table" },
];
const LABEL_MODE_OPTIONS: SelectOption<LabelMode>[] = [
  { value: "counts", label: "Counts" },
  { value: "probabilities", label: "Probabilities" },
];

/** `labelMode` is undefined if the automaton has no counts. */
export function ModeControls({ panel, labelMode }: { panel: string; labelMode?: LabelMode }): JSX.Element {
  const { displayMode = "graph" } = getPanelView(panel);
  const selectLabelMode = (mode: LabelMode): void => {
    selectedLabelMode.value = mode;
  };
  return (
    <>
      <SegmentedControl
        label="View of the automaton"
        value={displayMode}
        options={DISPLAY_MODE_OPTIONS}
        onChange={(mode: DisplayMode): void => updatePanelView(panel, { displayMode: mode })}
      />
      {displayMode === "graph" && labelMode && (
        <SegmentedControl
          label="Edge labels"
          value={labelMode}
          options={LABEL_MODE_OPTIONS}
          onChange={selectLabelMode}
        />
      )}
    </>
  );
}

export function ZoomButtons({ zoom, onFit }: { zoom: Zoom; onFit: () => void }): JSX.Element {
  return (
    <>
      <Button
        variant="quiet"
        small
        icon="minus"
        label="Zoom out"
        onClick={(): void => zoom.scaleBy(1 / ZOOM_STEP)}
      />
      <Button
        variant="quiet"
        small
        icon="plus"
        label="Zoom in"
        onClick={(): void => zoom.scaleBy(ZOOM_STEP)}
      />
      <Button variant="quiet" small icon="fit" label="Fit the picture" onClick={onFit} />
    </>
  );
}
