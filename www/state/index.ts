// The page's state, and the actions that change it.

export { changeRecipe, openExample, openSample } from "./actions";
export { defineField } from "./fields";
export { showModel, startLearning } from "./learning";
export { showError, showMessage } from "./messages";
export { dismissPendingFile, openSampleFile, type PendingFile, pendingFile } from "./pendingFile";
export { defineSecondSample } from "./secondSample";
export * from "./store";
export { isEmbedded, isPresenting, setView, tab, type View, view } from "./view";
