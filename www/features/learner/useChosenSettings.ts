import type { Settings } from "#core";
import { useModelSummary } from "../../components/useModelSummary";
import { recipe, run } from "../../state";

/** Returns the values that the learner selected in the displayed run, if the form has the same learner. */
export function useChosenSettings(): Settings {
  const settings = useModelSummary()?.settings ?? {};
  const runRecipe = run.value?.recipe;
  if (runRecipe?.learner !== recipe.value.learner) return {};
  return Object.fromEntries(
    Object.entries(settings).filter(([name]: [string, string]): boolean => !(name in runRecipe.settings)),
  );
}
