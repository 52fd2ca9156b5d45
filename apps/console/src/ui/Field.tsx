import { useId, type ReactNode } from "react";

export interface Control {
  id: string;
  "aria-describedby": string;
}

interface Props {
  label: string;
  help?: string;
  isRequired?: boolean;
  children: (control: Control) => ReactNode;
}

export function Field({ label, help, isRequired, children }: Props) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {isRequired && <span className="required">required</span>}
      {children({ id, "aria-describedby": `${id}-help` })}
      <small id={`${id}-help`}>{help}</small>
    </div>
  );
}
