import type { JSX, TargetedEvent } from "preact";
import type { LearnerInfo, Setting } from "#core";
import { findLearner, recipe } from "../../state";
import { changeSetting, isLiveLearningEnabled } from "../../state/actions";
import { useChosenSettings } from "./useChosenSettings";

/** Round values from 0.00001 to 70, approximately evenly spaced on a log scale. */
const LOG_SCALE_VALUES: number[] = [-5, -4, -3, -2, -1, 0, 1].flatMap((exponent: number): number[] =>
  [1, 1.5, 2, 3, 5, 7].map((mantissa: number): number => Number(`${mantissa}e${exponent}`)),
);
const MAX_INTEGER_RANGE = 40;

function listSliderValues({ kind }: Setting): number[] {
  if (kind.type === "real")
    return LOG_SCALE_VALUES.filter((value: number): boolean => value >= kind.min && value <= kind.max);
  if (kind.type !== "integer" || kind.max - kind.min > MAX_INTEGER_RANGE) return [];
  return Array.from(
    { length: kind.max - kind.min + 1 },
    (_: unknown, index: number): number => kind.min + index,
  );
}

/** Returns the first basic numeric setting, if the learner is fast enough to rerun while a slider is dragged. */
export function findSliderSetting(learner: LearnerInfo | undefined): Setting | undefined {
  if (!isLiveLearningEnabled()) return undefined;
  return learner?.settings.find(
    (setting: Setting): boolean => !setting.advanced && listSliderValues(setting).length > 1,
  );
}

/** A slider that shows the effective value of a setting, including a value that the learner selected. */
export function Slider({ setting, hasLabels }: { setting: Setting; hasLabels?: boolean }): JSX.Element {
  const chosenValue = useChosenSettings()[setting.name];
  const value = recipe.value.settings[setting.name] ?? setting.default ?? chosenValue;
  const sliderValues = listSliderValues(setting);
  const valueIndex = sliderValues.findLastIndex(
    (sliderValue: number): boolean => sliderValue <= Number(value),
  );
  const handleInput = (event: TargetedEvent<HTMLInputElement>): void =>
    changeSetting(setting.name, String(sliderValues[event.currentTarget.valueAsNumber]));
  return (
    <div class="slider">
      {hasLabels && <span aria-hidden="true">{setting.label}</span>}
      <input
        type="range"
        aria-label={`Slide ${setting.name}`}
        aria-valuetext={value}
        max={sliderValues.length - 1}
        value={Math.max(valueIndex, 0)}
        onInput={handleInput}
      />
      {hasLabels && <span aria-hidden="true">{value}</span>}
    </div>
  );
}

/** The slider in the workspace header. It is visible only when the form is hidden or far down the page. */
export function ToolbarSlider(): JSX.Element | null {
  const setting = findSliderSetting(findLearner(recipe.value.learner));
  return setting ? <Slider setting={setting} hasLabels /> : null;
}
