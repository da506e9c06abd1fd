// Comparisons and transformations of recipes.

import type { Recipe } from "#core";

/** Compares the learner, the settings and the seed, but not `stop_after`. */
export function areRecipesEqual(left: Recipe, right: Recipe): boolean {
  const names = Object.keys({ ...left.settings, ...right.settings });
  return (
    left.learner === right.learner &&
    left.seed === right.seed &&
    names.every((name: string): boolean => left.settings[name] === right.settings[name])
  );
}

/** Overrules refer to decisions by index, so they are invalid after any other change to the sample or recipe. */
export function removeOverrules(original: Recipe): Recipe {
  const { overrule, ...settings } = original.settings;
  return overrule === undefined ? original : { ...original, settings };
}

/** Returns the recipe for the learner form, which has no control for `stop_after`. */
export function toFormRecipe({ learner, settings, seed }: Recipe): Recipe {
  return { learner, settings, seed };
}
