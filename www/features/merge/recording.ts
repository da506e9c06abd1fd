// A finished merging run, repeated in the worker so that its steps can be inspected.

import type { ModelHandle, ReplayHandle, StepReport, Timeline } from "#core";
import { core, type Remote } from "../../engine";
import { type DisplayedRun, startLearning } from "../../state";

export class Recording {
  private cachedReport?: { step: number; report: Promise<StepReport> };

  private constructor(
    readonly run: DisplayedRun,
    readonly model: Remote<ModelHandle>,
    readonly replay: Remote<ReplayHandle>,
    readonly timeline: Timeline,
  ) {}

  static async create(run: DisplayedRun, model: Remote<ModelHandle>): Promise<Recording> {
    const { settings } = await model.headline();
    const replay = await core.replayMerges(run.sample.handle, run.learner.name, settings);
    return new Recording(run, model, replay, await replay.buildTimeline());
  }

  /** Returns the report of `step`, or undefined for the prefix tree (step 0) and the result. */
  async getReport(step: number): Promise<StepReport | undefined> {
    if (step < 1 || step > this.timeline.stepCount) return undefined;
    if (this.cachedReport?.step !== step) this.cachedReport = { step, report: this.replay.reportStep(step) };
    return this.cachedReport.report;
  }

  /** Starts a new run with the given value of the `overrule` setting. */
  async relearn(overrule: string | Promise<string>): Promise<void> {
    const { recipe } = this.run;
    await startLearning({ ...recipe, settings: { ...recipe.settings, overrule: await overrule } });
  }
}
