import { Handle, Position, type Node, type NodeProps } from "@xyflow/react";
import { Flame } from "lucide-react";
import { useManifest } from "../api/stages";
import type { LiveStage } from "../api/types";
import { counted, rate } from "../format";
import { KindIcon } from "../ui/KindIcon";
import { Name } from "../ui/Name";
import { TimeBar } from "./TimeBar";

export type LiveCardNode = Node<
  { name: string; url: string; live?: LiveStage; isBottleneck: boolean },
  "stage"
>;

export function LiveCard({ data: { name, url, live, isBottleneck } }: NodeProps<LiveCardNode>) {
  const manifest = useManifest(url);
  return (
    <article className={`card ${isBottleneck ? "bottleneck" : ""}`} aria-label={name}>
      <div className="card-title">
        <KindIcon kind={live?.kind ?? manifest?.kind} />
        <span className="lines">
          <Name>{name}</Name>
          <small>{live ? `${rate(live.rate)} · ${counted(live.items, "item")}` : "No items"}</small>
        </span>
      </div>
      <TimeBar shares={live ?? { busy: 0, idle: 0, blocked: 0 }} />
      {isBottleneck && (
        <span className="flag bad" title="This stage sets the pace">
          <Flame /> Bottleneck
        </span>
      )}
      <Handle type="target" position={Position.Top} data-unused />
      <Handle type="source" position={Position.Bottom} data-unused />
      <Handle type="source" position={Position.Left} id="left" data-unused />
      <Handle type="source" position={Position.Right} id="right" data-unused />
    </article>
  );
}
