import { Fragment, type JSX, type TargetedEvent } from "preact";
import type { LearnerFamily, LearnerInfo, Preset, Setting } from "#core";
import { Button, Notice, useQuery } from "../../components/controls";
import { SeedInput } from "../../components/SeedInput";
import { core, getWorkerCount } from "../../engine";
import { formatDuration, pluralize } from "../../lib/format";
import {
  changeRecipe,
  findLearner,
  invalidSettingName,
  learners,
  recipe,
  recipeError,
  run,
  sample,
  startLearning,
} from "../../state";
import { changeSetting, isLiveLearningEnabled, selectLearner } from "../../state/actions";
import { SettingField, SettingRow } from "./SettingField";
import { findSliderSetting, Slider } from "./Slider";
import { useChosenSettings } from "./useChosenSettings";
import "./learner.css";

const MIN_DISPLAYED_SECONDS = 2;

const FAMILY_LABELS: Record<LearnerFamily, string> = {
  auto: "Automatic",
  compact: "Small automata",
  merging: "State merging",
  grams: "N-grams",
  sampling: "Sampling",
  fitting: "Fitting",
};

function LearnerSelect(): JSX.Element {
  const groups = Map.groupBy(learners.value, (learner: LearnerInfo): LearnerFamily => learner.family);
  const handleChange = (event: TargetedEvent<HTMLSelectElement>): void =>
    selectLearner(event.currentTarget.value);
  return (
    <select name="learner" aria-label="Learner" value={recipe.value.learner} onChange={handleChange}>
      {[...groups].map(
        ([family, members]: [LearnerFamily, LearnerInfo[]]): JSX.Element => (
          <optgroup key={family} label={FAMILY_LABELS[family]}>
            {members.map(
              ({ name, title }: LearnerInfo): JSX.Element => (
                <option key={name} value={name}>
                  {title}
                </option>
              ),
            )}
          </optgroup>
        ),
      )}
    </select>
  );
}

function areSettingsEqual(
  learner: LearnerInfo,
  left: Record<string, string>,
  right: Record<string, string>,
): boolean {
  return learner.settings.every(
    ({ name, default: defaultValue }: Setting): boolean =>
      (left[name] ?? defaultValue) === (right[name] ?? defaultValue),
  );
}

function PresetButtons({ learner }: { learner: LearnerInfo }): JSX.Element {
  const defaults: Preset = {
    name: "",
    label: "Defaults",
    help: "Resets every setting to its default.",
    settings: [],
  };
  return (
    <div class="row presets">
      {[defaults, ...learner.presets].map(
        (preset: Preset): JSX.Element => (
          <Button
            key={preset.name}
            small
            title={preset.help}
            aria-pressed={areSettingsEqual(
              learner,
              recipe.value.settings,
              Object.fromEntries(preset.settings),
            )}
            onClick={(): void => changeRecipe({ settings: Object.fromEntries(preset.settings) })}
          >
            {preset.label}
          </Button>
        ),
      )}
    </div>
  );
}

function SeedField(): JSX.Element {
  const randomizeSeed = async (): Promise<void> => changeRecipe({ seed: await core.generateSeed() });
  return (
    <SettingRow
      label="Seed"
      help="The seed determines every random choice, such as which strings are held out. The same seed gives the same model on any machine."
    >
      {(id: string, helpId: string): JSX.Element => (
        <span class="seed">
          <SeedInput
            id={id}
            name="seed"
            aria-describedby={helpId}
            value={recipe.value.seed}
            onChange={(seed: number): void => changeRecipe({ seed })}
          />
          <Button icon="shuffle" label="Generate a random value" onClick={randomizeSeed} />
        </span>
      )}
    </SettingRow>
  );
}

function SettingsForm({ learner }: { learner: LearnerInfo }): JSX.Element {
  const chosenValues = useChosenSettings();
  const sliderSetting = findSliderSetting(learner);
  const renderField = (setting: Setting): JSX.Element => (
    <Fragment key={`${learner.name} ${setting.name}`}>
      <SettingField
        setting={setting}
        value={recipe.value.settings[setting.name]}
        chosenValue={chosenValues[setting.name]}
        isInvalid={recipeError.value !== undefined && invalidSettingName.value === setting.name}
        onChange={(text: string | undefined): void => changeSetting(setting.name, text)}
      />
      {setting === sliderSetting && <Slider setting={setting} />}
    </Fragment>
  );
  const { basic = [], advanced = [] } = Object.groupBy(learner.settings, (setting: Setting): string =>
    setting.advanced ? "advanced" : "basic",
  );
  return (
    <>
      <div class="settings">
        {basic.map(renderField)}
        <SeedField />
      </div>
      {advanced.length > 0 && (
        <details class="more-settings">
          <summary>More settings</summary>
          <div class="settings">{advanced.map(renderField)}</div>
        </details>
      )}
    </>
  );
}

/** Whether the form differs from the displayed run. Live learning applies changes itself, so it never counts. */
function hasUnappliedChanges(learner: LearnerInfo | undefined): boolean {
  const [formRecipe, runRecipe] = [recipe.value, run.value?.recipe];
  if (!runRecipe || !learner || isLiveLearningEnabled()) return false;
  return (
    formRecipe.learner !== runRecipe.learner ||
    formRecipe.seed !== runRecipe.seed ||
    !areSettingsEqual(learner, formRecipe.settings, runRecipe.settings)
  );
}

export function LearnerPanel(): JSX.Element {
  const learner = findLearner(recipe.value.learner);
  const [formRecipe, loadedSample] = [recipe.value, sample.value];
  const estimate = useQuery(
    (): Promise<number> | undefined => loadedSample?.handle.estimateSeconds(formRecipe),
    [formRecipe, loadedSample],
  );
  const error = recipeError.value ?? estimate.error;
  const seconds = (estimate.value ?? 0) / getWorkerCount();
  const handleSubmit = (event: Event): void => {
    event.preventDefault();
    void startLearning();
    // On a narrow screen the form is far below the result, so scroll back to the result.
    if (!error && matchMedia("(width < 46rem)").matches)
      document.querySelector(".workspace-header")?.scrollIntoView();
  };
  return (
    <form class="panel learner-panel" aria-label="Learning" onSubmit={handleSubmit}>
      <h2>Learner</h2>
      <LearnerSelect />
      {learner && <p class="hint">{learner.summary}</p>}
      {learner && learner.presets.length > 0 && <PresetButtons learner={learner} />}
      {learner && <SettingsForm learner={learner} />}
      <div class="learn-bar">
        {error && <Notice tone="error">{error}</Notice>}
        {!error && hasUnappliedChanges(learner) && (
          <p class="hint">The displayed model uses different settings. Press Learn to apply these.</p>
        )}
        <Button
          type="submit"
          variant={isLiveLearningEnabled() && run.value ? undefined : "primary"}
          disabled={!loadedSample || estimate.error !== undefined}
        >
          Learn
        </Button>
        {!error && seconds >= MIN_DISPLAYED_SECONDS && (
          <p class="hint">
            This run takes about {formatDuration(Math.round(seconds))} on{" "}
            {pluralize(getWorkerCount(), "core")}.
          </p>
        )}
      </div>
    </form>
  );
}
