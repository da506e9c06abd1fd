// The inputs of the target dialog, which are kept when it closes.

import * as v from "valibot";
import type { Target } from "#core";
import { defineField } from "../../state";
import { TARGET_PRESETS } from "../../state/targets";

export interface TargetDraft {
  target: Target;
  stringCount: number;
  seed: number;
  /** The typed machine, which is kept while another machine is selected. */
  typedTarget?: Target;
  /** Whether it has changed since a sample was last drawn from it. */
  isUnused?: boolean;
}

/** The core validates the target's parameters. */
const targetSchema = v.custom<Target>((value: unknown): boolean =>
  v.is(v.object({ type: v.picklist(Object.keys(TARGET_PRESETS)) }), value),
);

export const targetDraft = defineField<TargetDraft | undefined>({
  key: "targetDraft",
  scope: "session",
  schema: v.object({
    target: targetSchema,
    stringCount: v.number(),
    seed: v.number(),
    typedTarget: v.optional(targetSchema),
    isUnused: v.optional(v.boolean()),
  }),
  initial: undefined,
});
