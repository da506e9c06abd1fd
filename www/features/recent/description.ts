// The text that distinguishes the entries of Recent.

import type { Preset, Recipe, Setting } from "#core";
import { formatIntegerPercent, pluralize } from "../../lib/format";
import { findLearner } from "../../state";
import type { WorkSummary } from "../../storage/summary";

/** Names the learner and its preset, with the settings and the seed that differ from those and from the defaults. */
function describeRecipe({ learner: name, settings, seed }: Recipe): string {
  const learner = findLearner(name);
  const isSettingApplied = ([settingName, value]: [string, string]): boolean =>
    settings[settingName] === value;
  const preset = learner?.presets.find((candidate: Preset): boolean =>
    candidate.settings.every(isSettingApplied),
  );
  const presetValues = new Map(preset?.settings);
  const describeSetting = (setting: Setting): string[] => {
    const value = settings[setting.name];
    if (value === undefined || value === setting.default || presetValues.has(setting.name)) return [];
    return [setting.kind.type === "text" ? `with ${setting.name}` : `${setting.name} ${value}`];
  };
  const changedSettings = learner?.settings.flatMap(describeSetting) ?? [];
  const title = `${learner?.title ?? name}${preset ? ` (${preset.label})` : ""}`;
  return [title, ...changedSettings, ...(seed === 1 ? [] : [`seed ${seed}`])].join(", ");
}

export function describeWork(work: WorkSummary): string {
  const { name, sourceName, preview, stringCount, recipe, run, importedModelName, resultLabels } = work;
  const isUnfinished = run && run.status !== "finished";
  const parts = [
    name && name !== sourceName && sourceName,
    preview && `“${preview.replaceAll(/\s*\n\s*/g, ", ")}”`,
    stringCount !== undefined && pluralize(stringCount, "string"),
    work.group === "unreadable" ? "not readable" : (importedModelName ?? describeRecipe(recipe)),
    isUnfinished && `${formatIntegerPercent(run.progress)} done`,
    resultLabels.length > 0 && `with ${resultLabels.join(", ")}`,
  ];
  return parts.filter(Boolean).join(" · ");
}
