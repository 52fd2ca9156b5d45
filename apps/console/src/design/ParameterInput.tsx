import type { Value } from "../api/pipeline";
import { useDataFiles } from "../api/stages";
import type { Parameter } from "../api/types";
import { bytes } from "../format";
import type { Control } from "../ui/Field";
import { NumberInput, Switch, TextInput } from "../ui/inputs";

interface Props {
  control: Control;
  parameter: Parameter;
  value: Value | undefined;
  onChange: (value: Value | undefined) => void;
}

const textOf = (value?: Value) => (typeof value === "object" ? value.url : value?.toString());

function DownloadInput({ control, parameter, value, onChange }: Props) {
  const files = useDataFiles();
  const url = textOf(value);
  return (
    <>
      <TextInput
        {...control}
        list={`${control.id}-files`}
        placeholder={textOf(parameter.default) ?? "A URL, or a file of the manager's"}
        value={url}
        onChange={onChange}
      />
      <datalist id={`${control.id}-files`}>
        {files.map((file) => (
          <option key={file.url} value={file.url} label={`${file.url}, ${bytes(file.size)}`} />
        ))}
      </datalist>
      {url?.includes("://") && (
        <TextInput
          aria-label={`SHA-256 of ${parameter.name}`}
          placeholder="SHA-256, for hosts to check and keep it"
          value={typeof value === "object" ? value.sha256 : undefined}
          onChange={(sha256) => onChange(sha256 ? { url, sha256 } : url)}
        />
      )}
    </>
  );
}

export function ParameterInput(props: Props) {
  const { control, parameter, value, onChange } = props;
  const common = { ...control, onChange, placeholder: textOf(parameter.default) };
  switch (parameter.type) {
    case "boolean":
      return <Switch {...common} value={(value ?? parameter.default) === true} />;
    case "integer":
    case "number":
      return (
        <NumberInput
          {...common}
          min={parameter.min}
          max={parameter.max}
          step={parameter.type === "integer" ? 1 : "any"}
          value={typeof value === "number" ? value : undefined}
        />
      );
    case "input":
      return <DownloadInput {...props} />;
    case "text":
    case "output":
      return <TextInput {...common} value={textOf(value)} />;
  }
}
