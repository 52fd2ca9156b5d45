import type { Edge, EdgeProps } from "@xyflow/react";
import { X } from "lucide-react";
import { wire } from "../draft/store";
import type { Row } from "../draft/useDesign";
import { Wire } from "../flow/Wire";
import { shortType } from "../format";
import { Button } from "../ui/Button";
import { Name } from "../ui/Name";

export type DraftEdge = Edge<{ from: Row }, "wire">;

export function DraftWire(edge: EdgeProps<DraftEdge>) {
  const from = edge.data?.from;
  if (!from) return null;
  return (
    <Wire edge={edge}>
      <Name>{shortType(from.manifest?.output ?? "")}</Name>
      <Button
        icon={X}
        tone="quiet"
        label={`Cut the wire from ${from.name}`}
        tabIndex={-1}
        onClick={() => wire(from.step.id, undefined)}
      />
    </Wire>
  );
}
