import type { Node, NodeProps } from "@xyflow/react";
import { LaneHeader } from "../flow/LaneHeader";

export type RunLaneNode = Node<{ host: string; isSpare: boolean }, "lane">;

export function RunLane({ data: { host, isSpare } }: NodeProps<RunLaneNode>) {
  return (
    <section className={`lane ${isSpare ? "open" : ""}`} aria-label={host || "Any host"}>
      <LaneHeader name={host} tag={isSpare ? "spare" : undefined} />
    </section>
  );
}
