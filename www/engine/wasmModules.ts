// Compiles the wasm module once for all workers.

import moduleUrl from "#core/pfalab_bg.wasm?url";

/** Resolves to retry the download. `isRemoved` means that the server no longer has the file, as after a redeploy. */
type LoadFailureHandler = (error: Error, isRemoved: boolean) => Promise<void>;

let compiledModule: Promise<WebAssembly.Module> | undefined;
let handleLoadFailure: LoadFailureHandler = (error: Error): Promise<void> => Promise.reject(error);

/** Avoids `compileStreaming`, which requires a content type that some static hosts do not send. */
async function compileModule(): Promise<WebAssembly.Module> {
  let response: Response | undefined;
  try {
    response = await fetch(moduleUrl);
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    return await WebAssembly.compile(await response.arrayBuffer());
  } catch (error) {
    // Some hosts answer a request for a missing file with their main page.
    const isHtml = response?.ok === true && /html/.test(response.headers.get("content-type") ?? "");
    await handleLoadFailure(error as Error, response?.status === 404 || isHtml);
    return compileModule();
  }
}

/** Requests to the engine remain queued while `handler` is pending, so a successful retry loses none of them. */
export function setLoadFailureHandler(handler: LoadFailureHandler): void {
  handleLoadFailure = handler;
}

export function getWasmModule(): Promise<WebAssembly.Module> {
  compiledModule ??= compileModule();
  return compiledModule;
}
