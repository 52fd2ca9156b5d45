import { Handle, Position, type Node, type NodeProps } from "@xyflow/react";
import { CornerUpRight, Split } from "lucide-react";
import type { HostShare, Move } from "../api/types";
import { duration, percent, rate } from "../format";
import { Meter } from "../ui/Meter";
import { Name } from "../ui/Name";

export type ShareNode = Node<{ name: string; share?: HostShare; departure?: Move }, "share">;

/** A stage on a host other than its own: the share done there, or the trace that it left. */
export function ShareCard({ data: { name, share, departure } }: NodeProps<ShareNode>) {
  return (
    <article className={`card share ${share ? "" : "gone"}`} aria-label={`Share of ${name}`}>
      <div className="card-title">
        {share ? <Split /> : <CornerUpRight />}
        <Name>{name}</Name>
      </div>
      {share ? (
        <>
          <small>
            {rate(share.rate)} here · {percent(share.busy)} busy
          </small>
          <Meter label="Busy" share={share.busy} />
        </>
      ) : (
        departure && (
          <small>
            {departure.to ? `Went to ${departure.to}` : "Left"} at {duration(departure.time)}
          </small>
        )
      )}
      <Handle type="target" position={Position.Left} id="left" data-unused />
      <Handle type="target" position={Position.Right} id="right" data-unused />
    </article>
  );
}
