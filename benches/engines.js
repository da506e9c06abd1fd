// The two builds under test. Each is timed from reading the sample's bytes until the model is finished.

import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { findChromium, getTargetDirectory, projectRoot } from "../scripts/shell.js";
import { getTemporaryPath, timeCommand, writeTemporaryFile } from "./tools.js";

export class NativeEngine {
  name = "native";
  executablePath = process.env.PFALAB ?? join(getTargetDirectory(), "release", "pfalab");

  async learnModel(
    samplePath,
    { learner, settings, seed, stop_after },
    workerCount = availableParallelism(),
  ) {
    const options = {
      learner,
      seed,
      threads: workerCount,
      ...settings,
      ...(stop_after && { "stop-after": stop_after }),
    };
    const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
    const modelPath = getTemporaryPath("native.json");
    return {
      ...(await timeCommand(this.executablePath, "learn", samplePath, ...flags, "-o", modelPath)),
      modelPath,
    };
  }

  /** Runs a subcommand and returns its standard output. */
  async captureOutput(...args) {
    return readFileSync((await timeCommand(this.executablePath, ...args)).outputPath, "utf8");
  }

  /** Runs a subcommand that prints TSV, and returns each row as an object keyed by column name. */
  async captureRows(...args) {
    const [header, ...rows] = (await this.captureOutput(...args))
      .trimEnd()
      .split("\n")
      .map((line) => line.split("\t"));
    return rows.map((row) => Object.fromEntries(header.map((name, columnIndex) => [name, row[columnIndex]])));
  }

  /** Returns the true model's PAutomaC score (`floor`), and this model's difference from it, absolute and in percent. */
  async evaluateModel(modelPath, { test, solution }) {
    const [row] = await this.captureRows("score", modelPath, test, "--solution", solution);
    const [score, floor] = [row.score, row.floor].map((text) => (text === "inf" ? Infinity : Number(text)));
    return { floor, gap: score - floor, excess: (100 * (score - floor)) / floor };
  }
}

/** The built site in Chromium, called through the same engine and workers that the page's controls use. */
export class BrowserEngine {
  name = "browser";

  /** Opens the start page in a new browser context with the given `options`. */
  async openPage(options) {
    this.server ??= await preview({ root: projectRoot, logLevel: "warn" });
    this.chromium ??= await chromium.launch({ executablePath: findChromium() });
    const page = await this.chromium.newPage(options);
    await page.goto(this.server.resolvedUrls.local[0]);
    await page.waitForSelector(".run-bar[data-status=finished]");
    return page;
  }

  async evaluateInPage(callback, argument) {
    this.page ??= await this.openPage();
    return this.page.evaluate(callback, argument);
  }

  async learnModel(samplePath, recipe, workerCount) {
    const learnInPage = async ([text, recipe, workerCount]) => {
      const { core, learnModel, releaseHandle } = globalThis.pfalab;
      const bytes = new Blob([text]);
      const startTime = performance.now();
      const sample = await core.readSample(bytes, {});
      const { model } = await learnModel(sample, recipe, { workers: workerCount });
      const seconds = (performance.now() - startTime) / 1000;
      const file = new TextDecoder().decode(await model.file());
      for (const handle of [model, sample]) releaseHandle(handle);
      return { seconds, file };
    };
    const { seconds, file } = await this.evaluateInPage(learnInPage, [
      readFileSync(samplePath, "utf8"),
      recipe,
      workerCount,
    ]);
    return { seconds, modelPath: writeTemporaryFile("browser.json", file) };
  }

  /** Times reading a model and a sample, and then scoring the sample. */
  async timeScoring(modelPath, samplePath) {
    const scoreInPage = async ([modelText, text]) => {
      const { core, releaseHandle } = globalThis.pfalab;
      const [modelBytes, bytes] = [new Blob([modelText]), new Blob([text])];
      const startTime = performance.now();
      const model = await core.readModel(modelBytes);
      const sample = await model.readSecondSample(bytes, {});
      const readTime = performance.now();
      const scores = await model.startScoring(sample, false);
      while ((await scores.scoreBatch()) < 1);
      const endTime = performance.now();
      for (const handle of [scores, model, sample]) releaseHandle(handle);
      return { readingSeconds: (readTime - startTime) / 1000, scoringSeconds: (endTime - readTime) / 1000 };
    };
    return this.evaluateInPage(
      scoreInPage,
      [modelPath, samplePath].map((path) => readFileSync(path, "utf8")),
    );
  }

  async close() {
    await this.chromium?.close();
    await this.server?.close();
  }
}
