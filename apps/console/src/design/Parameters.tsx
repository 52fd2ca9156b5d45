import { X } from "lucide-react";
import type { Value } from "../api/pipeline";
import { changeStage } from "../draft/store";
import type { Row } from "../draft/useDesign";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { ParameterInput } from "./ParameterInput";

export function Parameters({ row: { step, manifest } }: { row: Row }) {
  const declared = manifest?.parameters ?? [];
  const values = new Map(Object.entries(step.stage.parameters ?? {}));
  const undeclared = [...values].filter(([name]) => !declared.some((one) => one.name === name));

  function set(name: string, value: Value | undefined) {
    const changed = new Map(values);
    if (value === undefined) changed.delete(name);
    else changed.set(name, value);
    changeStage(step.id, { parameters: Object.fromEntries(changed) }, `parameter ${name}`);
  }

  if (declared.length + undeclared.length === 0) return null;
  return (
    <>
      <h2>Parameters</h2>
      {declared.map((parameter) => (
        <Field
          key={parameter.name}
          label={parameter.name}
          help={parameter.help}
          isRequired={parameter.default === undefined}
        >
          {(control) => (
            <ParameterInput
              control={control}
              parameter={parameter}
              value={values.get(parameter.name)}
              onChange={(value) => set(parameter.name, value)}
            />
          )}
        </Field>
      ))}
      {undeclared.map(([name, value]) => (
        <p key={name} className="undeclared">
          <code>
            {name}: {JSON.stringify(value)}
          </code>
          <Button
            icon={X}
            tone="quiet"
            label={`Drop ${name}`}
            onClick={() => set(name, undefined)}
          />
        </p>
      ))}
    </>
  );
}
