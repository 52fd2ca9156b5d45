import type { Run } from "../api/types";
import { Canvas } from "../flow/Canvas";
import { layOut } from "./layout";
import { LiveCard } from "./LiveCard";
import { LiveWire } from "./LiveWire";
import { RunLane } from "./RunLane";
import { ShareCard } from "./ShareCard";

const nodeTypes = { lane: RunLane, stage: LiveCard, share: ShareCard };
const edgeTypes = { wire: LiveWire };

export function RunCanvas({ run }: { run: Run }) {
  return (
    <Canvas
      {...layOut(run)}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      nodesDraggable={false}
      nodesConnectable={false}
    />
  );
}
