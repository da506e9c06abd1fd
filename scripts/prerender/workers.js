// Web workers on Node's threads. Vite starts a worker from a blob URL, which Node's `Worker` does not accept.

import { resolveObjectURL } from "node:buffer";
import { Worker as Thread } from "node:worker_threads";

const WORKER_PRELUDE = `
  const { parentPort } = require("node:worker_threads");
  Object.assign(globalThis, {
    self: globalThis,
    location: new URL("blob:worker"),
    postMessage: (data, options) => parentPort.postMessage(data, options?.transfer ?? options),
    addEventListener: (type, listener) => parentPort.addEventListener(type, listener),
  });
  parentPort.on("message", (data) => globalThis.onmessage?.({ data }));
`;

/** The engine's calls that have no response yet. See www/engine/protocol.ts. */
export const pendingCallIds = new Set();

export class WebWorker extends EventTarget {
  #thread;

  constructor(url) {
    super();
    this.#thread = resolveObjectURL(url)
      .text()
      .then((code) => {
        // The message is delivered as an event, and an error in the thread ends the rendering.
        const thread = new Thread(WORKER_PRELUDE + code, { eval: true });
        return thread.on("message", (data) => {
          pendingCallIds.delete(data.id);
          this.onmessage?.({ data });
          this.dispatchEvent(new MessageEvent("message", { data }));
        });
      });
  }

  postMessage(data, transfer) {
    if (data.type === "call") pendingCallIds.add(data.id);
    this.#thread.then((thread) => thread.postMessage(data, transfer));
  }

  terminate() {
    this.#thread.then((thread) => thread.terminate());
  }
}
