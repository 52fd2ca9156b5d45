import { GripVertical, X } from "lucide-react";
import { createPortal } from "react-dom";
import { useRemoveStage } from "../api/stages";
import type { Manifest } from "../api/types";
import { stageFrom } from "../draft/draft";
import { addStep } from "../draft/store";
import { Button } from "../ui/Button";
import { KindIcon } from "../ui/KindIcon";
import { Name } from "../ui/Name";
import { focusSettings } from "./focus";
import { useCarry } from "./useCarry";

export function PaletteItem({ manifest }: { manifest: Manifest }) {
  const remove = useRemoveStage();
  const { at, handlers } = useCarry(
    (host) => addStep(stageFrom(manifest, host || undefined)),
    () => {
      addStep(stageFrom(manifest));
      focusSettings();
    },
  );
  const face = (
    <>
      <KindIcon kind={manifest.kind} />
      <span className="lines">
        <Name>{manifest.name}</Name>
        <small>{manifest.description}</small>
      </span>
    </>
  );

  return (
    <li className="palette-item">
      <button aria-label={`Add ${manifest.name}`} title={manifest.url} {...handlers}>
        {face}
        {manifest.served && <GripVertical />}
      </button>
      {!manifest.served && (
        <Button
          icon={X}
          tone="quiet"
          label={`Remove ${manifest.name} from the palette`}
          onClick={() => remove.mutate(manifest.url)}
        />
      )}
      {at &&
        createPortal(
          <div className="carried" style={{ left: at.x, top: at.y }}>
            {face}
          </div>,
          document.body,
        )}
    </li>
  );
}
