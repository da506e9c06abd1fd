// The light or dark theme. The page follows the system preference unless the user has selected the other theme.

const STORAGE_KEY = "pfalab-theme";
const root = document.documentElement;

function accessStorage(action: (storage: Storage) => void): void {
  try {
    action(localStorage);
  } catch {
    // Storage is blocked, which autosave reports. The selected theme then lasts until the page is closed.
  }
}

export function restoreTheme(): void {
  accessStorage((storage: Storage): void => {
    root.dataset.theme = storage.getItem(STORAGE_KEY) ?? "";
  });
}

/** Switches to the other theme. If `shouldStore` is false, it lasts until the page is closed. */
export function toggleTheme(shouldStore: boolean): void {
  const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const nextTheme = (root.dataset.theme || systemTheme) === "dark" ? "light" : "dark";
  const themeOverride = nextTheme === systemTheme ? "" : nextTheme;
  root.dataset.theme = themeOverride;
  if (shouldStore) accessStorage((storage: Storage): void => storage.setItem(STORAGE_KEY, themeOverride));
}
