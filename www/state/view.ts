// The view state, such as the tab, the step and the lesson. It is included in links and in stored work.

import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { importedModel, recipe, run, source } from "./store";

export type View = Readonly<Record<string, string>>;

/** The values may come from a link, so validate them before use. */
export const view = signal<View>({});

/** Sets `key` in the view, or removes it if `value` is undefined. */
export function setView(key: string, value: string | number | undefined): void {
  const { [key]: previousValue, ...rest } = view.peek();
  if (previousValue !== value?.toString())
    view.value = value === undefined ? rest : { ...rest, [key]: String(value) };
}

export const TABS = ["watch", "explore", "use", "compare"] as const;
export type Tab = (typeof TABS)[number];

/** A user's own data opens in Explore, unless the learner was chosen in order to watch it. */
function getDefaultTab(): Tab {
  const isOwnData =
    !source.value.example && source.value.content !== "" && !view.value.lesson && !view.value.target;
  const learner = run.value?.recipe.learner ?? recipe.value.learner;
  return importedModel.value || (isOwnData && (learner === "auto" || learner === "compact"))
    ? "explore"
    : "watch";
}

export const tab: ReadonlySignal<Tab> = computed(
  (): Tab => TABS.find((name: Tab): boolean => name === view.value.tab) ?? getDefaultTab(),
);

/** Present mode uses large text, and hides elements that have the class `hide-when-presenting`. */
export const isPresenting = signal(new URLSearchParams(location.search).has("present"));

/** Embed mode is for an `<iframe>` in another page. The URL parameter `embed` enables it. */
export const isEmbedded: boolean = new URLSearchParams(location.search).has("embed");
