import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { SegmentedControl, type SelectOption, useQuery } from "../../components/controls";
import { core } from "../../engine";
import { pluralize } from "../../lib/format";

const createOptions = (...values: string[]): SelectOption<string>[] =>
  values.map((value: string): SelectOption<string> => ({ value, label: value }));

/** Shows the sample size that Hoeffding's inequality requires for the selected ε and δ. */
export function SampleSizeCalculator(): JSX.Element {
  const [error, setError] = useState("0.05");
  const [risk, setRisk] = useState("0.01");
  const stringCount = useQuery(
    (): Promise<number> => core.computeHoeffdingSampleSize(Number(error), Number(risk)),
    [error, risk],
  ).value;
  return (
    <div class="row">
      <span class="row">
        ε{" "}
        <SegmentedControl
          label="Error ε"
          value={error}
          options={createOptions("0.1", "0.05", "0.01")}
          onChange={setError}
        />
      </span>
      <span class="row">
        δ{" "}
        <SegmentedControl
          label="Risk δ"
          value={risk}
          options={createOptions("0.05", "0.01", "0.002")}
          onChange={setRisk}
        />
      </span>
      <output>{stringCount !== undefined && `n = ${pluralize(stringCount, "string")}`}</output>
    </div>
  );
}
