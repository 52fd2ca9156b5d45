import { Download, FilePlus2, Play, Redo2, Undo2 } from "lucide-react";
import { useStart } from "../api/runs";
import { load, redo, undo, useEditor } from "../draft/store";
import type { Design } from "../draft/useDesign";
import { saveJson } from "../save";
import { Button } from "../ui/Button";
import { Name } from "../ui/Name";
import { ImportButton } from "./ImportButton";
import { useShortcuts } from "./useShortcuts";

export function Toolbar({ design: { pipeline, problems } }: { design: Design }) {
  const { past, future } = useEditor();
  const start = useStart();
  const name = pipeline.name ?? "pipeline";
  const isEmpty = pipeline.stages.length === 0;
  const canStart = !isEmpty && problems.length === 0 && !start.isPending;
  useShortcuts(() => {
    if (canStart) start.mutate(pipeline);
  });

  return (
    <header className="toolbar">
      <h1>
        <Name>{name}</Name>
      </h1>
      <Button icon={Undo2} tone="quiet" label="Undo" disabled={!past.length} onClick={undo} />
      <Button icon={Redo2} tone="quiet" label="Redo" disabled={!future.length} onClick={redo} />
      <Button icon={FilePlus2} tone="quiet" disabled={isEmpty} onClick={() => load({ stages: [] })}>
        New
      </Button>
      <ImportButton />
      <Button
        icon={Download}
        tone="quiet"
        disabled={isEmpty}
        onClick={() => saveJson(`${name}.json`, pipeline)}
      >
        Export
      </Button>
      <Button
        icon={Play}
        tone="primary"
        disabled={!canStart}
        onClick={() => start.mutate(pipeline)}
      >
        Start
      </Button>
    </header>
  );
}
