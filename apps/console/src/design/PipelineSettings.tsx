import type { Pipeline } from "../api/pipeline";
import { changeSetting } from "../draft/store";
import { Field } from "../ui/Field";
import { NumberInput, TextInput } from "../ui/inputs";

const counts = [
  ["spares", "Spares", "Idle hosts to add. Work moves to them when a host falls behind."],
  ["retries", "Retries", "How often to start again, on the remaining hosts, if one is lost."],
] as const;

const keys = {
  Enter: "Add a stage, or open a card",
  "← →": "Move a card to another host",
  Delete: "Remove a card",
  Esc: "Back to the palette",
  "Ctrl Z": "Undo",
  "Ctrl Enter": "Start",
};

export function PipelineSettings({ pipeline }: { pipeline: Pipeline }) {
  return (
    <section className="settings" aria-label="Pipeline">
      <h2>Pipeline</h2>
      <Field label="Name">
        {(control) => (
          <TextInput
            {...control}
            placeholder="pipeline"
            value={pipeline.name}
            onChange={(name) => changeSetting("name", name)}
          />
        )}
      </Field>
      {counts.map(([key, label, help]) => (
        <Field key={key} label={label} help={help}>
          {(control) => (
            <NumberInput
              {...control}
              min={0}
              placeholder="0"
              value={pipeline[key]}
              onChange={(value) => changeSetting(key, value)}
            />
          )}
        </Field>
      ))}
      <h2>Keys</h2>
      <dl className="keys">
        {Object.entries(keys).map(([key, effect]) => (
          <div key={key}>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
