import { useHosts } from "../api/hosts";
import { changeStage, wire } from "../draft/store";
import type { Row } from "../draft/useDesign";
import { wouldLoop } from "../draft/wiring";
import { anyHost } from "../flow/grid";
import { Field } from "../ui/Field";
import { Switch } from "../ui/inputs";

function HostChoice({ row: { step } }: { row: Row }) {
  const hosts = useHosts();
  const { host = anyHost } = step.stage;
  const isUnknown = host !== anyHost && !hosts.some(({ name }) => name === host);
  return (
    <Field label="Host">
      {(control) => (
        <select
          {...control}
          value={host}
          onChange={({ target }) => changeStage(step.id, { host: target.value || undefined })}
        >
          <option value={anyHost}>Any host</option>
          {isUnknown && <option value={host}>{host} (not in this grid)</option>}
          {hosts.map(({ name, state }) => (
            <option key={name} value={name}>
              {state === "idle" ? name : `${name} (${state})`}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

interface Choice {
  label: string;
  options: Row[];
  value?: number;
  onChange: (id?: number) => void;
}

function StepChoice({ label, options, value, onChange }: Choice) {
  // In the order of their making, so that the list holds still while wiring reorders the route.
  const sorted = [...options].sort((a, b) => a.step.id - b.step.id);
  return (
    <Field label={label}>
      {(control) => (
        <select
          {...control}
          value={value ?? ""}
          onChange={({ target }) => onChange(target.value ? Number(target.value) : undefined)}
        >
          <option value="">Nothing</option>
          {sorted.map(({ step, name }) => (
            <option key={step.id} value={step.id}>
              {name} on {step.stage.host ?? "any host"}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

/** What dragging does on the canvas, as a form. */
export function Placement({ row, rows }: { row: Row; rows: Row[] }) {
  const { id, stage, next } = row.step;
  const kind = row.manifest?.kind;
  const steps = rows.map(({ step }) => step);
  const previous = steps.find((step) => step.next === id)?.id;
  // Arrow keys choose each option that they pass, which must not cut the wires of other stages.
  const senders = rows.filter(
    ({ step, manifest }) =>
      step.id === previous ||
      (step.next === undefined && manifest?.kind !== "sink" && !wouldLoop(steps, step.id, id)),
  );
  const receivers = rows.filter(
    ({ step, manifest }) =>
      step.id === next ||
      (!steps.some((other) => other.next === step.id) &&
        manifest?.kind !== "source" &&
        !wouldLoop(steps, id, step.id)),
  );

  return (
    <>
      <HostChoice row={row} />
      {kind !== "source" && (
        <StepChoice
          label="Reads from"
          options={senders}
          value={previous}
          onChange={(from) => wire(from, id)}
        />
      )}
      {kind !== "sink" && (
        <StepChoice
          label="Sends to"
          options={receivers}
          value={next}
          onChange={(to) => wire(id, to)}
        />
      )}
      {(kind === "map" || kind === "filter" || kind === "scan") && (
        <Field label="May use other hosts" help="Lets its work move to spares">
          {(control) => (
            <Switch
              {...control}
              value={stage.movable ?? stage.host === undefined}
              onChange={(movable) => changeStage(id, { movable })}
            />
          )}
        </Field>
      )}
    </>
  );
}
