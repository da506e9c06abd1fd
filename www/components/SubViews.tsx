import type { ComponentType, JSX } from "preact";
import { setView, view } from "../state";
import { SegmentedControl, type SelectOption } from "./controls";
import "./subViews.css";

export interface SubView extends SelectOption<string> {
  View: ComponentType;
}

interface Props {
  /** The key of the view state that stores the selection. */
  name: string;
  /** The accessible name of the control that selects a view. */
  label: string;
  /** The views. The first is the default. */
  views: SubView[];
}

/** Shows the selected view of a tab, below a control that selects it. */
export function SubViews({ name, label, views }: Props): JSX.Element {
  const { value, View } =
    views.find((subView: SubView): boolean => subView.value === view.value[name]) ?? views[0];
  return (
    <>
      <div class="row">
        <SegmentedControl
          label={label}
          value={value}
          options={views}
          onChange={(selectedValue: string): void => setView(name, selectedValue)}
        />
      </div>
      <View />
    </>
  );
}
