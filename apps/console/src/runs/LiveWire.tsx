import type { Edge, EdgeProps } from "@xyflow/react";
import type { LiveLink } from "../api/types";
import { Wire } from "../flow/Wire";
import { bytes, percent, rate } from "../format";
import { Meter } from "../ui/Meter";

export type LiveEdge = Edge<{ link?: LiveLink; isFlowing: boolean; showsFill?: boolean }, "wire">;

export function LiveWire(edge: EdgeProps<LiveEdge>) {
  const { link, isFlowing, showsFill } = edge.data ?? {};
  return (
    <Wire edge={edge} className={isFlowing ? "flowing" : undefined}>
      {link && (
        <>
          <strong>{rate(link.rate)}</strong>
          {link.bytes_per_second > 0 && <span>{bytes(link.bytes_per_second)}/s</span>}
          {showsFill && (
            <>
              <Meter label="Fullness" share={link.fill} />
              <span>{percent(link.fill)} full</span>
            </>
          )}
        </>
      )}
    </Wire>
  );
}
