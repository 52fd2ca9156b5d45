import { Handle, Position, type Node, type NodeProps } from "@xyflow/react";
import { TriangleAlert } from "lucide-react";
import { useEffect, type KeyboardEvent } from "react";
import type { Stage } from "../api/pipeline";
import { changeStage, removeStep, select, useEditor } from "../draft/store";
import type { Row } from "../draft/useDesign";
import { useReveal } from "../flow/useReveal";
import { counted } from "../format";
import { KindIcon } from "../ui/KindIcon";
import { Name } from "../ui/Name";
import { focusPalette, focusSettings } from "./focus";

/** `left` and `right` are the hosts of the neighbouring columns. */
export type StepNode = Node<{ row: Row; left?: string; right?: string }, "step">;

const summary = ({ parameters = {} }: Stage) =>
  Object.entries(parameters)
    .map(([name, value]) => `${name}: ${typeof value === "object" ? value.url : String(value)}`)
    .join(", ");

export function StepCard(node: NodeProps<StepNode>) {
  const { row, left, right } = node.data;
  const { step, name, manifest, problems } = row;
  const isSelected = useEditor(({ selected }) => selected === step.id);
  const reveal = useReveal(node);
  const isFollowed = isSelected && !node.dragging;
  useEffect(() => {
    if (!isFollowed) return undefined;
    // After the canvas has fitted itself to the same edit.
    const frame = requestAnimationFrame(reveal);
    return () => cancelAnimationFrame(frame);
  }, [isFollowed, reveal]);

  function onKeyDown({ key }: KeyboardEvent) {
    const neighbour = { ArrowLeft: left, ArrowRight: right }[key];
    if (neighbour !== undefined) changeStage(step.id, { host: neighbour || undefined });
    if (key === "Delete" || key === "Backspace") {
      removeStep(step.id);
      focusPalette();
    }
  }

  return (
    <>
      <button
        className={`card ${problems.length > 0 ? "incomplete" : ""}`}
        data-step={step.id}
        aria-label={`${name} on ${step.stage.host ?? "any host"}`}
        aria-description={problems.join(". ")}
        aria-pressed={isSelected}
        onKeyDown={onKeyDown}
        onKeyUp={reveal}
        onClick={({ detail: clicks }) => {
          select(step.id);
          if (clicks === 0) focusSettings();
        }}
      >
        <span className="card-title">
          <KindIcon kind={manifest?.kind} />
          <span className="lines">
            <Name>{name}</Name>
            <small>{summary(step.stage) || manifest?.kind}</small>
          </span>
        </span>
        {problems.length > 0 && (
          <span className="flag warning" title={problems.join("\n")}>
            <TriangleAlert /> {counted(problems.length, "problem")}
          </span>
        )}
      </button>
      <Handle type="target" position={Position.Top} data-unused={manifest?.kind === "source"} />
      <Handle type="source" position={Position.Bottom} data-unused={manifest?.kind === "sink"} />
    </>
  );
}
