import type { ModelSummary } from "#core";
import { model } from "../state";
import { useQuery } from "./controls";

/** Returns the summary of the displayed model, or undefined until it has loaded. */
export function useModelSummary(): ModelSummary | undefined {
  const currentModel = model.value;
  return useQuery((): Promise<ModelSummary> | undefined => currentModel?.headline(), [currentModel]).value;
}
