import { useEditor } from "../draft/store";
import { useDesign } from "../draft/useDesign";
import { DesignCanvas } from "./DesignCanvas";
import { HostList } from "./HostList";
import { Palette } from "./Palette";
import { PipelineSettings } from "./PipelineSettings";
import { Problems } from "./Problems";
import { StageSettings } from "./StageSettings";
import { Toolbar } from "./Toolbar";

export function DesignPage() {
  const design = useDesign();
  const { rows, pipeline } = design;
  const selected = useEditor((editor) => editor.selected);
  const row = rows.find(({ step }) => step.id === selected);

  return (
    <main className="workspace">
      <aside className="sidebar">
        <Palette />
        <HostList />
      </aside>
      <Toolbar design={design} />
      <DesignCanvas rows={rows} />
      <aside className="inspector">
        {row ? (
          <StageSettings key={row.step.id} row={row} rows={rows} />
        ) : (
          <PipelineSettings pipeline={pipeline} />
        )}
        <Problems design={design} />
      </aside>
    </main>
  );
}
