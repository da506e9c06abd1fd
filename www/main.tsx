import "./styles/tokens.css";
import "./styles/base.css";
import "./components/controls/controls.css";
import "./app/app.css";
import { render } from "preact";
import { App } from "./app/App";
import { handleLoadFailures, prepareOfflineUse } from "./app/offline";
import { mountApp } from "./app/openingScene/takeover";
import { startApp } from "./app/start";
import * as engine from "./engine";
import { showError } from "./state";

// index.html changes the id of this element in an unsupported browser.
const root = document.getElementById("app");
if (root) {
  // Expose the engine to benchmarks, tests and the browser console.
  Object.assign(globalThis, { pfalab: engine });
  handleLoadFailures();
  const renderApp = (container: HTMLElement): void => render(<App />, container);
  void mountApp(root, renderApp, startApp().catch(showError)).then(prepareOfflineUse);
}
