// Inputs whose value is `undefined` while they are empty, which leaves the key out of a pipeline.
import type { ComponentProps } from "react";

interface Props<Value> extends Omit<ComponentProps<"input">, "value" | "onChange"> {
  value: Value | undefined;
  onChange: (value: Value | undefined) => void;
}

export function TextInput({ value, onChange, ...rest }: Props<string>) {
  return (
    <input
      spellCheck={false}
      autoComplete="off"
      value={value ?? ""}
      onChange={({ target }) => onChange(target.value || undefined)}
      {...rest}
    />
  );
}

export function NumberInput({ value, onChange, ...rest }: Props<number>) {
  return (
    <input
      type="number"
      value={value ?? ""}
      onChange={({ target }) => onChange(target.value ? target.valueAsNumber : undefined)}
      {...rest}
    />
  );
}

export function Switch({ value, onChange, ...rest }: Props<boolean>) {
  return (
    <input
      type="checkbox"
      role="switch"
      checked={value ?? false}
      onChange={({ target }) => onChange(target.checked)}
      {...rest}
    />
  );
}
