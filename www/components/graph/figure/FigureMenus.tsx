// The menus below a figure: its key, its view, and its downloads.

import type { ComponentChildren, JSX } from "preact";
import type { KeyEntry, KeyIcon, LabelMode } from "#core";
import { showError } from "../../../state";
import { isKeyExported } from "../../../state/graphViews";
import { Checkbox, Menu, MenuItem } from "../../controls";
import { ModeControls } from "../tools";
import { type FigureFileFormat, saveFigure } from "./saveFigure";
import type { DrawnFigure } from "./useFigure";

const FILE_FORMATS: [FigureFileFormat, string][] = [
  ["svg", "SVG"],
  ["png", "PNG"],
  ["tikz", "TikZ"],
];

function KeySymbol({ icon }: { icon: KeyIcon }): JSX.Element {
  const isFinal = icon === "final-state";
  return (
    <svg class="diagram finished" viewBox="0 0 30 18" aria-hidden="true">
      {icon.endsWith("state") ? (
        <g class={isFinal ? "state final" : "state"}>
          <rect class="state-body" x={1} y={1} width={28} height={16} rx={8} />
          {isFinal && <rect class="state-ring" x={3.6} y={3.6} width={22.8} height={10.8} rx={5.4} />}
        </g>
      ) : (
        <g class={`edge ${icon.replace(/-?edge/, "")}`}>
          <path class="edge-line" d="M1 9h21" />
          <polygon class="edge-head" points="29,9 21,5.4 21,12.6" />
        </g>
      )}
    </svg>
  );
}

export function FigureKey({ entries }: { entries: KeyEntry[] }): JSX.Element {
  return (
    <ul class="figure-key" aria-label="Key">
      {entries.map(
        ({ icon, text }: KeyEntry): JSX.Element => (
          <li key={icon}>
            <KeySymbol icon={icon} />
            {text}
          </li>
        ),
      )}
    </ul>
  );
}

interface FigureMenusProps {
  panel: string;
  drawnFigure: DrawnFigure;
  labelMode: LabelMode;
  /** Further items of the View menu. */
  children?: ComponentChildren;
}

export function FigureMenus({ panel, drawnFigure, labelMode, children }: FigureMenusProps): JSX.Element {
  const setKeyExported = (isExported: boolean): void => {
    isKeyExported.value = isExported;
  };
  return (
    <>
      <Menu small label="Key">
        <div class="figure-menu-section">
          <FigureKey entries={drawnFigure.figure.key} />
          <p class="hint">{drawnFigure.figure.caption}</p>
        </div>
      </Menu>
      <Menu small label="View">
        <div class="figure-menu-section">
          <ModeControls panel={panel} labelMode={drawnFigure.figure.has_counts ? labelMode : undefined} />
        </div>
        {children}
      </Menu>
      <Menu small label="Save" class="hide-when-presenting">
        {FILE_FORMATS.map(
          ([format, name]: [FigureFileFormat, string]): JSX.Element => (
            <MenuItem
              key={format}
              onSelect={(): void => void saveFigure(drawnFigure, format).catch(showError)}
            >
              Picture as {name}
            </MenuItem>
          ),
        )}
        <div class="figure-menu-section">
          <Checkbox label="Include the key" checked={isKeyExported.value} onChange={setKeyExported} />
        </div>
      </Menu>
    </>
  );
}
