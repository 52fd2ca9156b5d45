import type { Edge, EdgeProps } from "@xyflow/react";
import type { LiveLink } from "../api/types";
import { Wire } from "../flow/Wire";
import { bytes, rate } from "../format";
import { Meter } from "../ui/Meter";

export type LiveEdge = Edge<{ link?: LiveLink; isRunning: boolean }, "wire">;

export function LiveWire(edge: EdgeProps<LiveEdge>) {
  const { link, isRunning } = edge.data ?? {};
  return (
    <Wire edge={edge} className={isRunning && link?.rate ? "flowing" : undefined}>
      {link && (
        <>
          <strong>{rate(link.rate)}</strong>
          {link.bytes_per_second > 0 && <span>{bytes(link.bytes_per_second)}/s</span>}
          <Meter label="Fullness" share={link.fill} />
        </>
      )}
    </Wire>
  );
}
