import type { Node, NodeProps } from "@xyflow/react";
import { anyHost } from "../flow/grid";
import { LaneHeader } from "../flow/LaneHeader";
import { useDropTarget } from "./dragging";

export type DropLaneNode = Node<{ host: string; isEmpty: boolean }, "lane">;

export function DropLane({ data: { host, isEmpty } }: NodeProps<DropLaneNode>) {
  return (
    <section
      className={`lane ${host === anyHost ? "open" : ""}`}
      aria-label={host || "Any host"}
      {...useDropTarget(host)}
    >
      <LaneHeader name={host} />
      {isEmpty && <p className="slot">Drop a stage here</p>}
    </section>
  );
}
