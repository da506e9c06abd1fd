import { effect } from "@preact/signals";
import { core } from "../engine";
import { learners, source } from "../state";
import { startNavigation } from "../storage/navigation";
import { initializePresentMode } from "./modes";
import { restoreTheme } from "./theme";

export async function startApp(): Promise<void> {
  restoreTheme();
  initializePresentMode();
  // The title identifies the work in the browser's history menu and on its tab.
  effect((): void => {
    document.title = source.value.name ? `${source.value.name} · PFA Lab` : "PFA Lab";
  });
  learners.value = await core.listLearners();
  await startNavigation();
}
