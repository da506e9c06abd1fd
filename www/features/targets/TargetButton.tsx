// The button and dialog for choosing a target automaton and generating a sample from it.

import type { JSX, TargetedEvent } from "preact";
import { useState } from "preact/hooks";
import type { ModelHandle, Target } from "#core";
import {
  Button,
  Dialog,
  Field,
  Notice,
  Select,
  type SelectOption,
  useQuery,
} from "../../components/controls";
import { ModelGraph } from "../../components/graph/ModelGraph";
import { core, getErrorMessage, type Remote } from "../../engine";
import { recipe, sample } from "../../state";
import { removeOverrules } from "../../state/recipes";
import {
  openTarget,
  scrollToTarget,
  TARGET_PRESETS,
  type TargetPreset,
  targetOrigin,
} from "../../state/targets";
import { type TargetDraft, targetDraft } from "./targetDraft";
import "./targets.css";

const TARGET_CHOICES = Object.values(TARGET_PRESETS).map(
  ({ name, target }: TargetPreset): SelectOption<Target["type"]> => ({ value: target.type, label: name }),
);
const PARAMETER_LABELS: Record<string, string> = {
  n: "n",
  states: "States",
  symbols: "Symbols",
  seed: "Variant",
};
const MAX_SEED = 2 ** 32 - 1;

function IntegerField(props: {
  label: string;
  value: number;
  onChange: (value: number) => void;
}): JSX.Element {
  const handleInput = ({ currentTarget: input }: TargetedEvent<HTMLInputElement>): void => {
    if (input.validity.valid) props.onChange(input.valueAsNumber);
  };
  return (
    <Field label={props.label}>
      <input type="number" required min={0} max={MAX_SEED} defaultValue={props.value} onInput={handleInput} />
    </Field>
  );
}

function TargetParameters({
  target,
  onChange,
}: {
  target: Target;
  onChange: (target: Target) => void;
}): JSX.Element {
  if (target.type === "typed") {
    const handleInput = (event: TargetedEvent<HTMLTextAreaElement>): void =>
      onChange({ ...target, text: event.currentTarget.value });
    return (
      <textarea
        class="mono"
        aria-label="Arcs"
        rows={6}
        spellcheck={false}
        value={target.text}
        onInput={handleInput}
      />
    );
  }
  const numericParameters = Object.entries(target).filter(([key]: [string, unknown]): boolean =>
    Object.hasOwn(PARAMETER_LABELS, key),
  );
  return (
    <div class="target-fields">
      {numericParameters.map(
        ([key, value]: [string, unknown]): JSX.Element => (
          <IntegerField
            key={`${target.type} ${key}`}
            label={PARAMETER_LABELS[key]}
            value={Number(value)}
            onChange={(next: number): void => onChange({ ...target, [key]: next })}
          />
        ),
      )}
    </div>
  );
}

/** Returns the first that exists of: an unused draft, the target of the current sample, any draft, the defaults. */
function getInitialDraft(): TargetDraft {
  const origin = targetOrigin.peek();
  const defaults = { target: TARGET_PRESETS["two-state"].target, stringCount: 1000, seed: 1 };
  const stringCount = sample.peek()?.reading.strings ?? defaults.stringCount;
  const draft = targetDraft.peek();
  if (origin && !draft?.isUnused) return { ...draft, ...origin, stringCount };
  return draft ?? defaults;
}

function TargetDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const [draft, setDraft] = useState(getInitialDraft);
  const { target, stringCount, seed } = draft;
  const changeDraft = (change: Partial<TargetDraft>): void => {
    const typedTarget = [change.target, target].find(
      (candidate?: Target): boolean => candidate?.type === "typed",
    );
    targetDraft.value = {
      ...draft,
      ...change,
      typedTarget: typedTarget ?? draft.typedTarget,
      isUnused: true,
    };
    setDraft(targetDraft.value);
  };
  const setTarget = (nextTarget: Target): void => changeDraft({ target: nextTarget });
  const selectMachine = (type: Target["type"]): void =>
    setTarget((type === "typed" && draft.typedTarget) || TARGET_PRESETS[type].target);
  const [generation, setGeneration] = useState<{ busy: boolean; error?: string }>({ busy: false });
  const targetModel = useQuery((): Promise<Remote<ModelHandle>> => core.buildTargetModel(target), [target]);

  const handleSubmit = (event: Event): void => {
    event.preventDefault();
    setGeneration({ busy: true });
    const handleGenerated = (): void => {
      targetDraft.value = { ...draft, isUnused: false };
      onClose();
      scrollToTarget();
    };
    openTarget({ target, seed }, stringCount, { recipe: removeOverrules(recipe.peek()) }).then(
      handleGenerated,
      (error: unknown): void => setGeneration({ busy: false, error: getErrorMessage(error) }),
    );
  };

  return (
    <Dialog title="Draw a sample from a known machine" onClose={onClose}>
      <form class="target-form" onSubmit={handleSubmit}>
        <div class="stack">
          <Select label="Machine" value={target.type} options={TARGET_CHOICES} onChange={selectMachine} />
          <p class="hint">{TARGET_PRESETS[target.type].summary}</p>
          <TargetParameters target={target} onChange={setTarget} />
          <div class="target-fields">
            <IntegerField
              label="Strings"
              value={stringCount}
              onChange={(value: number): void => changeDraft({ stringCount: value })}
            />
            <IntegerField
              label="Seed"
              value={seed}
              onChange={(value: number): void => changeDraft({ seed: value })}
            />
          </div>
          {generation.error && <Notice tone="error">{generation.error}</Notice>}
          <Button type="submit" variant="primary" disabled={generation.busy || !targetModel.value}>
            {generation.busy ? "Drawing…" : "Draw and learn"}
          </Button>
        </div>
        <div class="target-preview">
          {targetModel.value && <ModelGraph model={targetModel.value} title="The target" />}
          {targetModel.error && <Notice tone="error">{targetModel.error}</Notice>}
        </div>
      </form>
    </Dialog>
  );
}

export function TargetButton(): JSX.Element {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <Button
        small
        icon="shuffle"
        title="Draw a sample from a known machine"
        onClick={(): void => setIsOpen(true)}
      >
        From a target
      </Button>
      {isOpen && <TargetDialog onClose={(): void => setIsOpen(false)} />}
    </>
  );
}
