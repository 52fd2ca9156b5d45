import { Trash2, X } from "lucide-react";
import { nameOf } from "../draft/draft";
import { changeStage, removeStep, select } from "../draft/store";
import type { Row } from "../draft/useDesign";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { TextInput } from "../ui/inputs";
import { KindIcon } from "../ui/KindIcon";
import { Name } from "../ui/Name";
import { focusCard, focusPalette } from "./focus";
import { Parameters } from "./Parameters";
import { Placement } from "./Placement";

function Code({ row: { step, manifest } }: { row: Row }) {
  const { url, sha256 } = step.stage;
  const isTrusted = sha256 ? sha256 === manifest?.sha256 : manifest?.served;
  return (
    <>
      <p className="digest">
        <code>{url}</code>
        {sha256 && <small>SHA-256 {sha256}</small>}
      </p>
      {manifest && !isTrusted && (
        <Button onClick={() => changeStage(step.id, { sha256: manifest.sha256 })}>
          Trust the palette's digest, {manifest.sha256.slice(0, 8)}…
        </Button>
      )}
    </>
  );
}

export function StageSettings({ row, rows }: { row: Row; rows: Row[] }) {
  const { step, name, manifest } = row;
  return (
    <section className="settings" aria-label="Stage">
      <header>
        <KindIcon kind={manifest?.kind} />
        <Name>{name}</Name>
        <Button
          icon={Trash2}
          tone="quiet"
          label="Remove this stage"
          onClick={() => {
            removeStep(step.id);
            focusPalette();
          }}
        />
        <Button
          icon={X}
          tone="quiet"
          label="Back to the pipeline's settings"
          onClick={() => {
            select(undefined);
            focusCard(step.id);
          }}
        />
      </header>
      <p className="soft">{manifest?.description}</p>
      <Placement row={row} rows={rows} />
      <Parameters row={row} />
      <h2>Name and code</h2>
      <Field label="Name" help="For logs and the report">
        {(control) => (
          <TextInput
            {...control}
            placeholder={nameOf({ url: step.stage.url }, manifest)}
            value={step.stage.name}
            onChange={(value) => changeStage(step.id, { name: value }, "name")}
          />
        )}
      </Field>
      <Code row={row} />
    </section>
  );
}
