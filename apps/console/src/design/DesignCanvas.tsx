import type { OnConnectEnd, XYPosition } from "@xyflow/react";
import { useState } from "react";
import { useHosts } from "../api/hosts";
import { changeStage, select, wire } from "../draft/store";
import type { Row } from "../draft/useDesign";
import { Canvas } from "../flow/Canvas";
import { anyHost } from "../flow/grid";
import { DraftWire } from "./DraftWire";
import { dataAt, dragOver, endDrag, pointOf } from "./dragging";
import { DropLane } from "./DropLane";
import { layOut } from "./layout";
import { StepCard } from "./StepCard";
import { Welcome } from "./Welcome";

const nodeTypes = { lane: DropLane, step: StepCard };
const edgeTypes = { wire: DraftWire };

/** A wire may be let go anywhere on a card, not only on its handle. */
const wireToCard: OnConnectEnd = (event, { isValid, fromHandle }) => {
  const card = dataAt(pointOf(event), "step");
  if (isValid || !fromHandle || card === undefined) return;
  const [start, end] = [Number(fromHandle.nodeId), Number(card)];
  if (fromHandle.type === "source") wire(start, end);
  else wire(end, start);
};

export function DesignCanvas({ rows }: { rows: Row[] }) {
  const { grid, nodes, edges } = layOut(rows, useHosts());
  const [held, hold] = useState<{ id: string; position: XYPosition }>();

  return (
    <div className="canvas" data-host={anyHost}>
      <Canvas
        grid={grid}
        nodes={nodes.map((node) => (node.id === held?.id ? { ...node, ...held, zIndex: 1 } : node))}
        edges={edges}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        autoPanOnNodeDrag={false}
        nodeClickDistance={4}
        nodeDragThreshold={4}
        onNodeDrag={(event, { id, position }) => {
          hold({ id, position });
          dragOver(pointOf(event));
        }}
        onNodeDragStop={(_event, { id }) => {
          hold(undefined);
          const host = endDrag();
          if (host !== undefined) changeStage(Number(id), { host: host || undefined });
        }}
        onConnect={({ source, target }) => wire(Number(source), Number(target))}
        onConnectEnd={wireToCard}
        onNodeClick={(_event, { type }) => {
          if (type === "lane") select(undefined);
        }}
        onPaneClick={() => select(undefined)}
      />
      {rows.length === 0 && <Welcome />}
    </div>
  );
}
